package experiments_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/certify"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

var pin = flag.Bool("pin", false, "pin the trials whose identity is new")

// Each point is near its threshold, where any change of a sample or an estimator shows in the values.
const pinnedSweep = `
trials = 1
measure = ["percolation", "sdpi", "overlap", "structure", "pairwise", "gbg", "flow", "distinguish"]
estimators = ["multiscale", "gbg", "propagate", "blockmodel"]
[sweep]
d = 2
[distinguish]
g = { shape = "disk", p = 0.45, radius = 1 }
[[connection]]
name = "disks"
lambda = 3
n = 300
location_noise = [0, 0.2]
f_in = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
[[connection]]
name = "tails"
lambda = 0.7
d = 3
n = 500
boundary = "box"
f_in = { shape = "powerlaw", p = 1, scale = 0.7, exponent = 6 }
f_out = { shape = "gaussian", p = 0.3, scale = 0.7 }
[[connection]]
name = "dense"
lambda = 110
n = 9
f_in = { shape = "disk", p = 0.85, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
`

const pinnedCommunities = `
trials = 1
measure = ["overlap"]
[sweep]
d = 2
n = 100
[[connection]]
name = "four"
lambda = 8
communities = 4
f_in = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
[[connection]]
name = "unequal"
lambda = 3
shares = [0.6, 0.3, 0.1]
f_in = { shape = "gaussian", p = 0.2, scale = 1 }
f_out = { shape = "gaussian", p = 0.7, scale = 1 }
f_1_2 = { shape = "disk", p = 0.9, radius = 1 }
[[connection]]
name = "unlocated"
lambda = 4.5
location_noise = inf
f_in = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
`

const pinnedBounds = `
[sweep]
d = 2
[[connection]]
f_in = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
[[connection]]
f_in = { shape = "powerlaw", p = 0.9, scale = 1, exponent = 4 }
f_out = { shape = "gaussian", p = 0.2, scale = 1 }
`

// Stored trials are reused by their identity, so one identity must give the same values for ever.
func TestValuesChangeOnlyWithTheirRevision(t *testing.T) {
	none := []string{"none"}
	sweep, err := experiments.Parse("pinned", []byte(pinnedSweep), experiments.Options{})
	if err != nil {
		t.Fatal(err)
	}
	swept, err := sweep.Run(t.Context(), t.TempDir(), experiments.RunOptions{Formats: none})
	if err != nil {
		t.Fatal(err)
	}
	checkPins(t, "", swept)
	for _, m := range measure.All {
		if !slices.Contains(sweep.Config.Measures, m.Name) {
			t.Errorf("add the measure %s to pinnedSweep", m.Name)
		}
	}
	for _, e := range detect.Estimators {
		if !slices.Contains(sweep.Config.Estimators, e.Name) {
			t.Errorf("add the estimator %s to pinnedSweep", e.Name)
		}
	}

	models, err := experiments.Parse("pinned", []byte(pinnedBounds), experiments.Options{Without: config.NeedAll})
	if err != nil {
		t.Fatal(err)
	}
	options := experiments.BoundsOptions{Precision: 0.3, Formats: none, Certify: experiments.SkipCertify}
	sought, err := models.Bounds(t.Context(), t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	checkPins(t, "", sought)
}

func TestOtherModelsChangeOnlyWithTheirRevision(t *testing.T) {
	sweep, err := experiments.Parse("pinned", []byte(pinnedCommunities), experiments.Options{})
	if err != nil {
		t.Fatal(err)
	}
	swept, err := sweep.Run(t.Context(), t.TempDir(), experiments.RunOptions{Formats: []string{"none"}})
	if err != nil {
		t.Fatal(err)
	}
	checkPins(t, "other_", swept)
}

func TestCertifiedTrialsChangeOnlyWithTheirRevision(t *testing.T) {
	models, err := experiments.Parse("pinned", []byte(pinnedBounds), experiments.Options{
		Set: []string{"location_noise=[0,0.2]"}, Without: config.NeedAll,
	})
	if err != nil {
		t.Fatal(err)
	}
	var trials []pinnedTrial
	for _, p := range models.Points {
		// The intensity is near the threshold, where some votes are too close to decide.
		design := certify.Design{Lambda: 5 * p.Model.Lambda0(), Side: 8, Effort: 0.25}
		batch, hash := certify.Batch{Design: design, Stream: "pinned"}, sha256.New()
		trial := certify.NewTrial(certify.NewModel(p.D, p.Model.Functions, p.LocationNoise), design)
		for number := range 8 {
			outcome := trial.Run(t.Context(), batch.Key(p.LocationNoise, p.Seed, number))
			fmt.Fprintf(hash, "%t %.9g ", outcome.Bad, outcome.Overlap)
		}
		version := fmt.Sprint(certify.Version(p.LocationNoise), " sampler=", p.Model.SamplerRevision())
		trials = append(trials, pinnedTrial{
			identity: fmt.Sprintf("%s %s location_noise=%v", version, experiments.Signature(p), p.LocationNoise),
			digest:   fmt.Sprintf("%.8x", hash.Sum(nil)),
		})
	}
	checkPinFile(t, filepath.Join("testdata", "pinned", "bad_pair.txt"), trials)
}

// checkPins compares the first trial of each cell with testdata/pinned, which has a file for each kind of cell.
func checkPins(t *testing.T, filePrefix string, report *experiments.Report) {
	t.Helper()
	results, err := report.PerTrial(func(harness.Cell) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]pinnedTrial{}
	for i, cell := range results.Plan.Cells {
		kind, _, _ := strings.Cut(cell.Metrics[0].Name, "_at_")
		path := filepath.Join("testdata", "pinned", filePrefix+kind+".txt")
		files[path] = append(files[path], pinnedTrial{
			identity: fmt.Sprint(cell.Identity, " lambda=", cell.Lambdas),
			digest:   digest(results.Series(i)[0], len(cell.Metrics)),
		})
	}
	for path, trials := range files {
		checkPinFile(t, path, trials)
	}
}

type pinnedTrial struct{ identity, digest string }

// digest keeps nine digits, which every processor agrees on.
func digest(series *harness.Series, metrics int) string {
	hash := sha256.New()
	for metric := range metrics {
		fmt.Fprintf(hash, "%.9g ", series.Values(metric)[0])
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func checkPinFile(t *testing.T, path string, trials []pinnedTrial) {
	t.Helper()
	stored, _ := os.ReadFile(path) // a new kind of cell has no file yet
	pinned := map[string]string{}
	for line := range strings.Lines(string(stored)) {
		digest, identity, _ := strings.Cut(strings.TrimSpace(line), " ")
		pinned[identity] = digest
	}
	var text strings.Builder
	for _, trial := range trials {
		want, known := pinned[trial.identity]
		if known && want != trial.digest {
			t.Errorf("the values of %q have changed: raise its revision", trial.identity)
			return
		}
		if !known && !*pin {
			t.Errorf("%q is new: pin it with `go test ./experiments -run Revision -pin`", trial.identity)
		}
		fmt.Fprintln(&text, trial.digest, trial.identity)
	}
	if !*pin {
		return
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
}
