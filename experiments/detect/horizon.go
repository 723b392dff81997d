package detect

import (
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect/internal/ising"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// horizon divides the non-edges. Those within radius get couplings of their own. The rest repel each node
// with the total coupling pull, which is spread over a group of nearby nodes. A negative pull attracts.
type horizon struct {
	radius    float64
	pull      float64
	groupSize float64
}

const (
	// lostInformation is the share of the pairs' χ² information that may lie in non-edges beyond the horizon.
	lostInformation = 0.005
	// harmlessPull is too weak to matter: without it, the far edges cannot make all labels equal.
	harmlessPull = 0.3
	// fewNeighbours is a number of couplings for each node that is not worth saving.
	fewNeighbours = 32
	// cheapWidening is the factor on the couplings that is worth paying to do without the balance.
	cheapWidening = 1.5
)

// information returns an outcome's share of a pair's χ² information.
func information(equal, different float64) float64 {
	if equal == different {
		return 0
	}
	return (equal - different) * (equal - different) / (2 * (equal + different))
}

func newHorizon(m model.Model, lambda, nodes float64) horizon {
	f, w := m.Functions, m.Window
	d, volume := w.D, w.Volume()
	edge := connect.BallRadius(d, volume)
	neighbours := func(radius float64) float64 {
		return min(nodes, lambda*connect.VolumeWithin(d, radius))
	}
	support := horizon{radius: min(f.Info().Range(), w.Diameter())}
	if !(neighbours(support.radius) > fewNeighbours) {
		return support
	}
	if in, out := f.At(0); isFlat(f) && max(in, out) < 1 { // one group is then exact
		return horizon{pull: -nonEdgeCoupling(in, out) * nodes, groupSize: math.Inf(1)}
	}

	ofEdges := f.Derive(information)
	ofNonEdges := f.Derive(func(in, out float64) float64 { return information(1-in, 1-out) })
	strength := f.Derive(func(in, out float64) float64 { return min(math.Abs(nonEdgeCoupling(in, out)), 1) })
	attraction := f.Derive(func(in, out float64) float64 { return min(max(nonEdgeCoupling(in, out), 0), 1) })
	beyond := func(g connect.Profile, radius float64) float64 {
		return lambda * (g.IntegralTo(d, edge) - g.IntegralTo(d, min(radius, edge)))
	}
	leaving := func(g connect.Profile, amount float64) float64 { // the radius beyond which that amount lies
		if beyond(g, 0) <= amount {
			return 0
		}
		return g.Radius(d, volume, (beyond(g, 0)-amount)/(lambda*g.Integral(d, volume)))
	}
	radius := leaving(ofNonEdges, lostInformation*(beyond(ofEdges, 0)+beyond(ofNonEdges, 0)))
	affordable := cheapWidening * max(neighbours(radius), fewNeighbours)
	if neighbours(support.radius) <= affordable {
		return support
	}
	if wider := leaving(strength, harmlessPull); neighbours(wider) <= affordable {
		return horizon{radius: max(radius, wider)}
	}
	// The far couplings are spread over about pull²/ΣJ² nodes. Groups are smaller than that, or else the two
	// halves of one could take opposite signs unopposed.
	pull := beyond(strength, radius) - 2*beyond(attraction, radius)
	spread := pull * pull / beyond(ofNonEdges, radius)
	// That may be nearly the whole window. And small groups that attract would each take a sign of their own.
	if spread > 0.8*nodes || pull < 0 {
		return horizon{radius, pull, math.Inf(1)}
	}
	return horizon{radius, pull, max(spread/4, fewNeighbours)}
}

// balance cuts the window into groups by halving it along each axis in turn.
func (h horizon) balance(c space.Cloud) ising.Balance {
	if h.pull == 0 || c.Len() == 0 {
		return ising.Balance{}
	}
	cuts := int(max(0, math.Round(math.Log2(float64(c.Len())/h.groupSize))))
	b := ising.Balance{Groups: 1 << cuts, Group: make([]int32, c.Len())}
	sizes, mates := make([]int32, b.Groups), 0.0
	for i := range b.Group {
		for axis, x := range c.At(i) {
			cutsAlong := (cuts + c.Window.D - 1 - axis) / c.Window.D
			slices := int32(1) << cutsAlong
			slice := min(int32(x/c.Window.Side*float64(slices)), slices-1)
			b.Group[i] = b.Group[i]*slices + slice
		}
		mates += float64(2*sizes[b.Group[i]] + 1) // which adds up to the squares of the sizes
		sizes[b.Group[i]]++
	}
	b.Strength = float32(h.pull / (mates / float64(c.Len())))
	return b
}
