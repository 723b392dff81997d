//go:build unix

package program

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// The programs of these tests are shell scripts.
const (
	answer = `echo '{"labels":[1,1,-1]}'`
	loop   = `while read -r request; do ` + answer + `; done`
)

var path = detect.Input{
	Graph: model.Graph{
		Cloud: space.Cloud{Window: space.Window{D: 1, Side: 3}, X: []float64{2, 1, 0}},
		Edges: []space.Pair{{I: 0, J: 1}, {I: 1, J: 2}},
	},
	Functions: noisyDisk,
}

// shell returns the estimator of a script, and moves to an empty folder.
func shell(t *testing.T, script string, timeout time.Duration) detect.Estimator {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, "script", script)
	set, err := NewSet([]Program{{Name: "mine", Command: []string{"sh", "script"}, Timeout: timeout}})
	if err != nil {
		t.Fatal(err)
	}
	return set.Estimators()[0]
}

func keep(t *testing.T) context.Context {
	ctx, end := Keep(t.Context())
	t.Cleanup(end)
	return ctx
}

func mustLabel(ctx context.Context, t *testing.T, e detect.Estimator) {
	t.Helper()
	if got, err := e.Estimate(ctx, path); err != nil || !slices.Equal(got.Labels, []int8{-1, 1, 1}) {
		t.Fatalf("got %v, %v", got.Labels, err)
	}
}

func TestOneProcessServesAllGraphsAndThenEndsByItself(t *testing.T) {
	e := shell(t, "echo started >>log; "+loop+"; echo ended >>log", 0)
	ctx, end := Keep(t.Context())
	for range 5 {
		mustLabel(ctx, t, e)
	}
	end()
	mustLabel(t.Context(), t, e)
	if log, _ := os.ReadFile("log"); string(log) != "started\nended\nstarted\nended\n" {
		t.Errorf("the log is %q", log)
	}
}

func TestAFaultFailsOneRequest(t *testing.T) {
	for _, c := range []struct{ fault, want string }{
		{"exit 3", "ended (exit status 3) without a reply"},
		{"kill -KILL $$", "ended (signal: killed) without a reply"},
		{"sleep 100 & exit 4", "ended (exit status 4) without a reply"},
		{"echo debugging; " + answer, "wrote `debugging`"},
		{`printf '{"labels":[1,1,-1]}\ndone\n'`, "and then `done`"},
		{`printf '{"labels":[1,'; exit`, "with no line end"},
		{`echo '{"labels":[0,1,1]}'`, "the label 0"},
		{"yes", "wrote `y`"},
		{"yes | tr -d '\n'", "a reply of more than"},
		{"sleep 100", "no answer within 500ms"},
	} {
		t.Run(c.want, func(t *testing.T) {
			timeout := time.Minute
			if strings.HasPrefix(c.want, "no answer") {
				timeout = 500 * time.Millisecond
			}
			once := "if [ ! -e failed ]; then read -r request; : >failed; echo last words >&2; " + c.fault + "; fi; "
			e := shell(t, once+loop, timeout)
			ctx := keep(t)
			_, err := e.Estimate(ctx, path)
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasSuffix(err.Error(), "last words") {
				t.Errorf("got %v, want %q and the program's standard error", err, c.want)
			}
			mustLabel(ctx, t, e)
		})
	}
}

// A second reply would be taken for that of the next graph.
func TestALateReplyIsNotTheNextOne(t *testing.T) {
	e := shell(t, "read -r request; "+answer+"; read -r nothing <go; "+answer+"; echo >done; "+loop, 0)
	for _, name := range []string{"go", "done"} {
		if err := syscall.Mkfifo(name, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ctx := keep(t)
	mustLabel(ctx, t, e)
	write(t, "go", "\n")
	if _, err := os.ReadFile("done"); err != nil {
		t.Fatal(err)
	}
	if _, err := e.Estimate(ctx, path); err == nil || !strings.Contains(err.Error(), "after its last reply") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheEndOfStandardErrorIsKept(t *testing.T) {
	e := shell(t, `read -r request; yes noise | head -n 100000 >&2; printf '\033[31mthe cause\377' >&2`, 0)
	_, err := e.Estimate(t.Context(), path)
	if err == nil || !strings.HasSuffix(err.Error(), "noise\n[31mthe cause\uFFFD") || len(err.Error()) > 2*tailBytes {
		t.Errorf("got %.3000q", err)
	}
}

func TestAHopelessProgramEndsTheContext(t *testing.T) {
	for _, c := range []struct {
		script, want string
		calls        int
	}{
		{"echo no module numpy >&2; exit 1", "before it read a request; its standard error ends:\nno module numpy", 3},
		{"echo Welcome; sleep 100", "wrote `Welcome` before it read a request", 3},
		{"read -r request; exit 1", "failed on each of its first 10 graphs", 10},
	} {
		e := shell(t, c.script, 0)
		ctx := keep(t)
		calls := 0
		for ; ctx.Err() == nil && calls < 100; calls++ {
			_, _ = e.Estimate(ctx, path)
		}
		if cause := context.Cause(ctx); calls != c.calls || !strings.Contains(cause.Error(), c.want) {
			t.Errorf("%s: %v after %d calls", c.script, cause, calls)
		}
	}
}

func TestAProgramThatHasAnsweredIsNotHopeless(t *testing.T) {
	e := shell(t, "if [ -e broken ]; then read -r request; exit 1; fi; : >broken; read -r request; "+answer, 0)
	ctx := keep(t)
	mustLabel(ctx, t, e)
	for range 2 * mostFailures {
		if _, err := e.Estimate(ctx, path); err == nil || ctx.Err() != nil {
			t.Fatalf("got %v, and the context has %v", err, context.Cause(ctx))
		}
	}
}

func TestSlowFailuresStopSooner(t *testing.T) {
	var h health
	for failure := 1; failure <= fewestFailures; failure++ {
		if reason := h.failed(h.begin(false), time.Minute); (reason != "") != (failure == fewestFailures) {
			t.Errorf("failure %d gives %q", failure, reason)
		}
	}
}

func TestQuickFailuresWaitForASlowAnswer(t *testing.T) {
	var h health
	slow := h.begin(false)
	for range 2 * mostFailures {
		if reason := h.failed(h.begin(false), time.Millisecond); reason != "" {
			t.Fatal(reason)
		}
	}
	if h.failed(slow, time.Second) == "" {
		t.Error("all have failed, and the run goes on")
	}
}

func TestAnEditDuringARunStopsItAtTheNextStart(t *testing.T) {
	e := shell(t, loop, 0)
	write(t, "script", loop+" # edited")
	ctx := keep(t)
	_, err := e.Estimate(ctx, path)
	if err == nil || ctx.Err() == nil || !strings.Contains(err.Error(), "script changed during the run") {
		t.Errorf("got %v", err)
	}
}

func TestAStartedProgramTakesTheFirstGraph(t *testing.T) {
	t.Chdir(t.TempDir())
	set, err := NewSet([]Program{{Name: "mine", Command: []string{"sh", "-c", "echo started >>log; " + loop}}})
	if err != nil {
		t.Fatal(err)
	}
	ctx := keep(t)
	if err := set.Start(ctx); err != nil {
		t.Fatal(err)
	}
	started, _ := os.ReadFile("log")
	mustLabel(ctx, t, set.Estimators()[0])
	if log, _ := os.ReadFile("log"); string(started) != "started\n" || string(log) != "started\n" {
		t.Errorf("the log is %q, and then %q", started, log)
	}
}

func TestTheEndOfTheContextEndsARequest(t *testing.T) {
	for _, script := range []string{"sleep 1000", "read -r request; sleep 1000"} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := shell(t, script, 0).Estimate(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", script, err)
		}
		cancel()
	}
}
