package certify

import (
	"fmt"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// Model is the random graph in all of space, apart from its intensity. The theorem needs D ≥ 2, and functions that
// fall with distance.
type Model struct {
	D         int
	Functions connect.Pair
	Noise     float64 // the standard deviation of the error in each observed coordinate

	eta, upper connect.Profile // η, and the greater of f_in and f_out
	// Half of ∫η, the information in a node's pairs, lies within bulk. The estimator couples about the pairs within
	// horizon, and those within reach vote on the relative sign.
	bulk, horizon, reach float64
}

// The shares of ∫η within a model's horizon, which was fitted to timings, and within its reach.
const (
	horizonShare = 0.9
	reachShare   = 0.95
)

// NewModel prepares a model whose functions differ.
func NewModel(d int, functions connect.Pair, noise float64) Model {
	eta := functions.Eta()
	return Model{
		D:         d,
		Functions: functions,
		Noise:     noise,
		eta:       eta,
		upper:     functions.Derive(math.Max),
		bulk:      eta.Radius(d, 0, 0.5),
		horizon:   eta.Radius(d, 0, horizonShare),
		reach:     eta.Radius(d, 0, reachShare),
	}
}

// Design is the choices that a trial depends on.
type Design struct {
	Lambda float64 `json:"lambda"`
	Side   float64 `json:"side"`   // of a block
	Effort float64 `json:"effort"` // of the estimator
}

func (d Design) String() string {
	return fmt.Sprintf("lambda=%v side=%v effort=%v", d.Lambda, d.Side, d.Effort)
}

// nodes returns the mean number of nodes in a block.
func (m Model) nodes(d Design) float64 { return d.Lambda * math.Pow(d.Side, float64(m.D)) }

// block returns the model in one block.
func (m Model) block(d Design) model.Model {
	return model.Model{Window: space.Window{D: m.D, Side: d.Side}, Functions: m.Functions}
}

// Bytes returns the memory that a trial needs, or the reason why the estimator would refuse its blocks.
func (m Model) Bytes(d Design) (float64, error) {
	multiscale, block := detect.Estimators[0], m.block(d)
	estimator, err := multiscale.Bytes(block, d.Lambda, m.Noise)
	const copies = 4 // of a sample: itself as it grows, a view, and the view's sorting
	return 2 * (estimator + copies*block.SampleBytes(d.Lambda)), err
}

// The seconds that one core of an AMD EPYC takes for each node of a trial, for each pair that the estimator couples,
// and for each pair whose mark is under the greater function.
const (
	nodeWork    = 0.85e-6
	coupledWork = 0.16e-6
	sampledWork = 0.044e-6
)

// noiseFactor returns the estimator's work with the model's noise over that with exact locations. It was fitted to
// timings, which it matches within a factor of 2.
func (m Model) noiseFactor() float64 {
	const slope, most = 100, 25
	return min(1+slope*m.Noise/m.horizon, most)
}

// Work returns the counted work of a trial, in seconds of one core.
func (m Model) Work(d Design) float64 {
	nodes := m.nodes(d)
	near := d.Lambda * connect.VolumeWithin(m.D, m.horizon+m.Noise)
	coupled := near * nodes / (near + nodes) / 2 // for each node; a small block has fewer
	estimating := (nodeWork + coupledWork*coupled) * math.Sqrt(d.Effort/leastEffort) * m.noiseFactor()
	sampling := sampledWork * m.block(d).MeanPairs(m.upper, d.Lambda)
	return 2 * (nodes*estimating + sampling)
}

// sideFor returns the side at which a trial takes the given work.
func (m Model) sideFor(lambda, effort, work float64) float64 {
	side := func(nodes float64) float64 { return math.Pow(nodes/lambda, 1/float64(m.D)) }
	few, many := 1.0, work/nodeWork
	for many > 1.001*few {
		middle := math.Sqrt(few * many)
		if m.Work(Design{Lambda: lambda, Side: side(middle), Effort: effort}) < work {
			few = middle
		} else {
			many = middle
		}
	}
	return side(few)
}
