package point

import (
	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/model"
)

// Traits describes the point's model, with what only its config can tell.
func (p Resolved) Traits() model.Traits {
	traits := p.Model.Traits(p.LocationNoise)
	traits.ChangesWithN = p.UsesN && !p.sparseBlockModel()
	return traits
}

// sparseBlockModel reports whether all functions are constants c/n. The mean degrees are then the same for every n,
// and so are the thresholds.
func (p Resolved) sparseBlockModel() bool {
	for a := range p.Model.Communities.Count() {
		for b := range a + 1 {
			f, shape := p.Model.F(a, b), p.Function(spec.PairKey(a, b))
			_, constant := f.(connect.Constant)
			if f.Range() > 0 && (!constant || !p.growsBy(1/p.N, shape.Numbers["p"], shape.Text["p"])) {
				return false
			}
		}
	}
	return !p.SharesUseN
}
