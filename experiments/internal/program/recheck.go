package program

import (
	"cmp"
	"context"
	"errors"
	"log"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
)

// A program's files cannot tell all its versions apart, since it may import others. So it labels some stored graphs
// again, and each version that answers differently gets the next revision after the one that the files give.
const (
	fewGraphs  = 8  // which show that nothing has changed
	manyGraphs = 32 // which tell a change from a program's own randomness
	// mostErrors bounds the standardised shift in overlap. Chance exceeds it about once in 3,000 times.
	mostErrors   = 3.5
	mostVersions = 1 << 20 // far less than the gap between two hashes
)

// Versions returns the revisions that a folder has used for the files with this one, the latest first. The history
// has all that it has used under the program's name, the latest last.
func Versions(ofFiles int, history []int) []int {
	var versions []int
	for _, revision := range slices.Backward(append([]int{ofFiles}, history...)) {
		if revision >= ofFiles && revision-ofFiles < mostVersions && !slices.Contains(versions, revision) {
			versions = append(versions, revision)
		}
	}
	return versions
}

// Recheck finds which of a folder's trials a program would still give.
type Recheck struct {
	Dir string
	// Points are those at which the folder may have trials, each with a window and intensities.
	Points []point.Resolved
	harness.Options
}

// verdict is how a program's answers compare with those stored under one revision.
type verdict int

const (
	nothingStored verdict = iota
	same
	alike // but for the program's own randomness
	different
)

// Revision returns the one of the versions whose trials the program gives, or else one that has no trials.
func (c Recheck) Revision(ctx context.Context, e detect.Estimator, versions []int) (int, error) {
	chosen, changed := versions[0], false
	for _, revision := range versions {
		e.Revision = revision
		found, err := c.compare(ctx, e)
		if found == alike {
			log.Printf("program %s does not repeat its answers, so only a large change would show, and its trials are "+
				"reused: take all randomness from seed, or give a new --program-revision after each change", e.Name)
		}
		if err != nil || found == same || found == alike {
			return revision, err
		}
		changed = changed || found == different && revision == chosen
	}
	if changed {
		log.Printf("program %s now answers stored graphs differently, so its earlier trials are not reused", e.Name)
		return slices.Max(versions) + 1, nil
	}
	return chosen, nil
}

func (c Recheck) compare(ctx context.Context, e detect.Estimator) (verdict, error) {
	var cells []harness.Cell
	for _, p := range c.Points {
		p.Estimators = []detect.Estimator{e}
		own, err := measure.Overlap.Cells(p)
		if err == nil { // otherwise the point has no trials
			cells = append(cells, own...)
		}
	}
	trials, err := harness.Sample(cells, c.Dir, manyGraphs)
	if err != nil || len(trials) == 0 {
		return nothingStored, err
	}
	stored := make([]float64, len(trials))
	for i, t := range trials {
		stored[i] = t.Values[measure.OverlapColumn]
	}
	found := judge(stored, func(from, to int) []float64 { return c.overlaps(ctx, trials[from:to]) })
	return found, context.Cause(ctx)
}

// judge compares stored overlaps with those that ask gives for the graphs from one index up to another.
func judge(stored []float64, ask func(from, to int) []float64) verdict {
	few, all := min(fewGraphs, len(stored)), len(stored)
	first := ask(0, few)
	changes := mismatches(stored, first)
	if changes == 0 {
		return same
	}
	repeatable := mismatches(ask(0, few), first) == 0
	if repeatable && 2*changes >= few {
		return different
	}
	// A program whose randomness seldom matters needs more graphs to show it.
	first = append(first, ask(few, all)...)
	repeatable = repeatable && mismatches(ask(few, all), first[few:]) == 0
	// Or it may matter on a few graphs only, which are then likely to be those that have changed.
	changed := 0
	for first[changed] == stored[changed] {
		changed++
	}
	for range fewGraphs {
		repeatable = repeatable && ask(changed, changed+1)[0] == first[changed]
	}
	if repeatable {
		return different
	}
	// If nothing has changed, each shift is as likely to have either sign, so Σ shift / √Σ shift² is about normal.
	var sum, squares float64
	for i := range stored {
		shift := max(first[i], 0) - stored[i]
		sum += shift
		squares += shift * shift
	}
	if math.Abs(sum) > mostErrors*math.Sqrt(squares) {
		return different
	}
	return alike
}

// mismatches compares as many overlaps as the second list has.
func mismatches(x, y []float64) (count int) {
	for i := range y {
		if x[i] != y[i] {
			count++
		}
	}
	return count
}

// noAnswer stands for the overlap in a trial that fails.
const noAnswer = -1

// overlaps runs stored trials again, as many at a time as the options allow.
func (c Recheck) overlaps(ctx context.Context, trials []harness.Stored) []float64 {
	together := float64(cmp.Or(c.Workers, runtime.GOMAXPROCS(0)))
	for _, t := range trials {
		together = min(together, cmp.Or(c.Memory, harness.MemoryBudget())/t.Cell.Bytes)
	}
	var group errgroup.Group
	group.SetLimit(max(int(together), 1))
	overlaps := make([]float64, len(trials))
	for i, t := range trials {
		group.Go(func() error {
			overlaps[i] = overlapOf(ctx, t)
			return nil
		})
	}
	_ = group.Wait() // none returns an error
	return overlaps
}

func overlapOf(ctx context.Context, t harness.Stored) float64 {
	const tries = 2 // so that a passing fault is not taken for a change
	values := slices.Clone(t.Values)
	for range tries {
		run, err := t.Cell.Experiment()
		if err == nil {
			err = run(ctx, t.Trial, t.Lambdas, values)
		}
		// A timeout tells of the limit and the machine, and leaves the stored value standing.
		if err == nil || errors.Is(err, errTimeout) {
			return values[measure.OverlapColumn]
		}
	}
	return noAnswer
}
