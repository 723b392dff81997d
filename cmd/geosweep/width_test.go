package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOutputFits100ColumnsAndLeadsWithTheAnswer(t *testing.T) {
	t.Setenv(widthVariable, "0")
	t.Chdir(t.TempDir())
	const small = " --format none --set n=16 --set trials=2 "
	const rough = " --format none --precision 0.3 --certify 0 --for 200ms"
	type step struct{ line, start string }
	steps := []step{
		{"check quick --set n=16", "preset quick is valid"},
		{"check paper/ladder", "preset paper/ladder is valid"},
		{"run quick" + small + "--set estimators=multiscale,gbg,propagate,blockmodel",
			`noisy-disk, d = 2, torus, n = 16\nlambda +overlap_multiscale `},
		{"run quick --out clusters" + small + "--set measure=percolation", `.*\nlambda +giant_fraction\n`},
		{"run phase" + small + "--set n=50 --set a=[0.5,1] --set b=[0,0.5]", "log-degree"},
		{"status results/quick", `\d+ of \d+ trials done`},
		{"report results/quick --format none", "noisy-disk"},
		{"bounds quick" + rough, `the threshold lies between [\d.]+ and 52.1 for `},
		{"bounds quick --out line --set d=1" + rough, "the threshold is infinite"},
		{"bounds ladder --set d=1" + rough, "the threshold is infinite.* in each of the 12 models"},
		{"bounds estimators" + rough, "the threshold "},
		{"table results/estimators", "connection "},
		{"table results/quick --y overlap_multiscale,overlap_gbg,seconds", "lambda "},
		{"plot results/quick --y seconds --out seconds.svg", "wrote "},
		{"plot results/quick --y nothing --out none.svg", "geosweep: unknown metric"},
		{"run quick --set nothing=1", "geosweep: "},
		{"sample quick --out graph --set lambda=4" + small, "trial 0"},
		{"detect --nodes graph/nodes.csv --edges graph/edges.csv --boundary torus --format none", "communities "},
		{"presets", ""}, {"example", ""}, {"help", ""}, {"help completion bash", ""},
	}
	for _, newCommand := range commands {
		steps = append(steps, step{"help " + newCommand().Name(), ""})
	}
	for _, s := range steps {
		printed, err := exec.Command("geosweep", strings.Fields(s.line)...).CombinedOutput()
		if (err != nil) != strings.HasPrefix(s.start, "geosweep: ") || !regexp.MustCompile("^"+s.start).Match(printed) {
			t.Errorf("%s: %v\n%s", s.line, err, printed)
		}
		if strings.HasPrefix(s.line, "run") && strings.Contains(string(printed), "no value") {
			t.Errorf("%s prints what was neither asked for nor found:\n%s", s.line, printed)
		}
		for line := range strings.SplitSeq(string(printed), "\n") {
			if utf8.RuneCountInString(line) > 100 {
				t.Errorf("%s prints %q", s.line, line)
			}
		}
	}
}
