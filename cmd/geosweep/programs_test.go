//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
)

func shellProgram(script string) string { return "mine=" + shellquote.Join("sh", "-c", script) }

// A program and its child ignore every signal that they can, and hold a named pipe open. Its end shows that both have
// gone.
func TestNoChildOutlivesARun(t *testing.T) {
	for _, c := range []struct {
		name, child string
		signal      syscall.Signal
		flags       []string
	}{
		{name: "Ctrl-C", signal: syscall.SIGINT},
		{name: "SIGTERM", signal: syscall.SIGTERM},
		{name: "SIGKILL", signal: syscall.SIGKILL},
		{name: "for", flags: []string{"--for", "2s"}},
		{name: "timeout", flags: []string{"--program-timeout", "1s", "--set", "trials=1", "--set", "lambda=1"}},
		{name: "own session", child: "setsid", signal: syscall.SIGINT},
		{name: "own group", child: "timeout 1000", signal: syscall.SIGINT},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.child != "" && runtime.GOOS != "linux" {
				t.Skip("only Linux can trace such a child")
			}
			t.Parallel()
			dir := t.TempDir()
			pipe := filepath.Join(dir, "alive")
			if err := syscall.Mkfifo(pipe, 0o600); err != nil {
				t.Fatal(err)
			}
			script := "trap '' HUP INT TERM; exec 3>" + shellquote.Join(pipe) + "; read -r request; " +
				c.child + " sh -c 'echo >&3; exec sleep 300' & sleep 300"
			args := runCurve(dir, "--workers", "1", "--set", "measure=overlap", "--set", "estimators=mine")
			command := start(t, append(append(args, "--program", shellProgram(script)), c.flags...)...)
			alive, err := os.Open(pipe)
			if err != nil {
				t.Fatal(err)
			}
			began := time.Now()
			if _, err := alive.Read(make([]byte, 1)); err != nil && c.signal != 0 {
				t.Fatal(err)
			}
			if c.signal != 0 {
				if err := command.Process.Signal(c.signal); err != nil {
					t.Fatal(err)
				}
			}
			_ = command.Wait() // its status depends on the case
			_, err = io.ReadAll(alive)
			if err := errors.Join(err, alive.Close()); err != nil || time.Since(began) > 290*time.Second {
				t.Errorf("a child slept to its end: %v", err)
			}
			if c.name != "timeout" && fileExists(filepath.Join(dir, "failures.csv")) {
				t.Error("the stop failed a trial")
			}
		})
	}
}

func TestTimingsLeaveOutAProgramsStartUp(t *testing.T) {
	t.Parallel()
	const startUp = 3 // seconds
	// It gives every node of a line the label 1.
	script := "sleep " + strconv.Itoa(startUp) + `; head -n 1 | sed 's/.*"x":\[//; s/\].*//; s/[^,]*/1/g; ` +
		`s/.*/{"labels":[&]}/'`
	dir := t.TempDir()
	args := runCurve(dir, "--program", shellProgram(script))
	for _, set := range []string{"measure=overlap", "estimators=mine", "trials=1", "lambda=1", "d=1", "n=50"} {
		args = append(args, "--set", set)
	}
	geosweep(t, args...)
	timings := strings.TrimSpace(readFile(t, filepath.Join(dir, "timings.csv")))
	seconds, err := strconv.ParseFloat(timings[strings.LastIndex(timings, ",")+1:], 64)
	if err != nil || seconds <= 0 || seconds >= startUp {
		t.Errorf("%v:\n%s", err, timings)
	}
}
