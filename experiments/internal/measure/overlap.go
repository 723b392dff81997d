package measure

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

// Overlap runs each estimator on the same graphs.
var Overlap = Measure{Name: "overlap", Doc: "how well each estimator recovers the labels", units: overlapUnits}

// OverlapMetric names an estimator's overlap.
func OverlapMetric(estimator string) string { return "overlap_" + estimator }

// DifferenceMetric is an estimator's overlap less that of the config's first on the same graph. A report derives it.
func DifferenceMetric(estimator, first string) harness.Metric {
	name := OverlapMetric(estimator + "_minus_" + first)
	return harness.Metric{Name: name, Label: "difference in overlap", Kind: stats.Difference}
}

// OverlapColumn is the place of the overlap among the metrics of an estimator's cell.
const OverlapColumn = 0

// EstimatorOf returns the estimator of a cell of [Overlap], and "" for any other cell.
func EstimatorOf(cell harness.Cell) string {
	if cell.Measure != Overlap.Name {
		return ""
	}
	return strings.TrimPrefix(cell.Metrics[OverlapColumn].Name, OverlapMetric(""))
}

// overlapVariant matches the estimator and its revision in the identity of a cell of [Overlap].
var overlapVariant = regexp.MustCompile(`( overlap=\d+ (\S+)=)(-?\d+)`)

// OwnRevision returns the estimator and revision whose overlap a cell holds, if that is one of the user's, or else "".
func OwnRevision(cell harness.Cell) (estimator string, revision int) {
	estimator, isOverlap := strings.CutPrefix(cell.Metrics[OverlapColumn].Name, OverlapMetric(""))
	if _, isBuiltIn := point.FindEstimator(detect.Estimators, estimator); isBuiltIn || !isOverlap {
		return "", 0
	}
	match := overlapVariant.FindStringSubmatch(cell.Identity)
	if match == nil {
		return "", 0
	}
	revision, _ = strconv.Atoi(match[3]) // it was written from an int
	return estimator, revision
}

// WithRevision returns a cell of [Overlap] that names the trials of another revision of its estimator.
func WithRevision(cell harness.Cell, revision int) harness.Cell {
	cell.Identity = overlapVariant.ReplaceAllString(cell.Identity, "${1}"+strconv.Itoa(revision))
	return cell
}

// ExactMetric names the event that an estimator gets every label right.
func ExactMetric(estimator string) string { return "exact_" + estimator }

// overlapUnits makes each estimator a unit of its own, so that adding one reuses the others' trials. Each stores
// the chance level, which needs the sample's size; the one whose name sorts first reports it.
func overlapUnits(p point.Resolved) ([]unit, error) {
	names := point.EstimatorNames(p.Estimators)
	if err := checkNames(names); err != nil {
		return nil, err
	}
	first := slices.Min(names)
	var units []unit
	for _, e := range p.Estimators {
		u, err := estimatorUnit(p, e)
		if err != nil {
			return nil, err
		}
		u.revision = 1
		u.metrics = []harness.Metric{
			{Name: OverlapMetric(e.Name), Label: "overlap", Kind: orderKind(p)},
			{Name: ExactMetric(e.Name), Label: "probability of exact recovery", Kind: stats.Proportion},
			{Name: "chance", Label: "overlap of guessing", Kind: stats.Fraction, Hidden: e.Name != first},
		}
		seen := p
		if e.IgnoresLocations { // their order would still show them, and would change with the noise
			seen.LocationNoise = math.Inf(1)
			u.variant += " shuffled"
		}
		u.start = eachSample(p, overlapTrial(seen, e))
		units = append(units, u)
	}
	return units, nil
}

// checkNames refuses an estimator whose overlap would have the name of a difference.
func checkNames(estimators []string) error {
	for _, name := range estimators {
		for _, other := range estimators[1:] {
			if OverlapMetric(name) == DifferenceMetric(other, estimators[0]).Name {
				return fmt.Errorf("%s is the name of a difference between two estimators: choose another", name)
			}
		}
	}
	return nil
}

func overlapTrial(p point.Resolved, e detect.Estimator) sampleTrial {
	c := p.Model.Communities
	isWrong := func(label int8) bool { return !c.Has(label) }
	return func(ctx context.Context, s *model.Sample, trial int, lambda float64, values []float64) error {
		p.Blur(s, trial, lambda)
		in := p.Input(s.Graph, trial, lambda)
		in.Params = p.ParamsFor(e.Name)
		result, err := e.Estimate(ctx, in)
		if err != nil {
			return err
		}
		if len(result.Labels) != len(s.Labels) || slices.ContainsFunc(result.Labels, isWrong) {
			return fmt.Errorf("estimator %s must give each of the %d nodes one of the labels %s",
				e.Name, len(s.Labels), c.LabelNames())
		}
		overlap := c.Overlap(result.Labels, s.Labels)
		copy(values, []float64{overlap, indicator(overlap == 1), guess(c, s.Labels, p.Key(trial).WithFloat(lambda))})
		return nil
	}
}

// estimatorUnit starts a unit whose values depend on an estimator.
func estimatorUnit(p point.Resolved, e detect.Estimator) (unit, error) {
	bytes, err := p.EstimatorBytes(e)
	return unit{
		variant: fmt.Sprintf("%s=%d%s", e.Name, e.RevisionAt(p.LocationNoise), p.ParamsIdentity(e.Name)),
		ignores: point.Ignored{Effort: e.IgnoresEffort, LocationNoise: e.IgnoresLocations},
		bytes:   bytes,
	}, err
}

// builtIn returns one of [detect.Estimators].
func builtIn(name string) detect.Estimator {
	e, _ := point.FindEstimator(detect.Estimators, name)
	return e
}

// guess returns the overlap of giving each node one of the largest communities at random. For two equal ones it
// returns the expected value.
func guess(c model.Communities, truth []int8, key random.Key) float64 {
	if len(c.Shares) == 0 {
		return Chance(len(truth))
	}
	var largest []int8
	for a, share := range c.Shares {
		if share == c.LargestShare() {
			largest = append(largest, c.Label(a))
		}
	}
	labels, dice := make([]int8, len(truth)), key.WithText("guess").Rand()
	for node := range labels {
		labels[node] = largest[dice.IntN(len(largest))]
	}
	return c.Overlap(labels, truth)
}

// Chance is the expected overlap of guessing N labels: C(2m, m)/4^m with m = ⌊N/2⌋, close to √(2/πN).
func Chance(nodes int) float64 {
	if nodes < 2 {
		return float64(nodes)
	}
	m := float64(nodes / 2)
	top, _ := math.Lgamma(m + 0.5)
	bottom, _ := math.Lgamma(m + 1)
	return math.Exp(top-bottom) / math.SqrtPi
}
