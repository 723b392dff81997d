package detect

import (
	"math"

	"github.com/geosweep/geosweep/experiments/space"
)

// couplingTable gives a coupling as a function of distance. It interpolates where the function is straight, and
// calls it elsewhere.
type couplingTable struct {
	exact     func(r float64) float64
	perLength float64
	bins      []couplingBin
	found     []float32
}

// couplingBin is a straight line over one bin. Its start is NaN if the function is not straight there.
type couplingBin struct{ start, rise float64 }

const (
	// couplingBins makes a table cost less than the pairs of a hundred nodes.
	couplingBins = 128
	// binInset is the share of a bin that its line leaves out at each end, since a function may jump there.
	binInset = 1e-9
	// couplingStep is the multiple to which couplings are rounded. That hides the last bits of exponentials and
	// logarithms, on which processors differ, and is far below what a sweep resolves.
	couplingStep = 0x1p-14
)

// newCouplingTable covers the distances up to end. The function is smooth between the breaks.
func newCouplingTable(exact func(r float64) float64, end float64, breaks []float64) couplingTable {
	t := couplingTable{exact: exact}
	if !(end > 0) {
		return t
	}
	t.perLength, t.bins = couplingBins/end, make([]couplingBin, couplingBins)
	for k := range t.bins {
		from, to := (float64(k)+binInset)/t.perLength, (float64(k+1)-binInset)/t.perLength
		first := exact(from)
		t.bins[k] = couplingBin{first, exact(to) - first}
		t.checkAt((from + to) / 2)
	}
	// A formula has thousands of breaks, at most of which it hardly bends. A step is a break that repeats.
	for k, r := range breaks {
		if k > 0 && r == breaks[k-1] {
			r = math.Nextafter(r, math.Inf(1))
		}
		t.checkAt(r)
	}
	return t
}

// checkAt gives up the line of a bin if the function leaves it at the given distance.
func (t *couplingTable) checkAt(r float64) {
	bin, along, inside := t.locate(r)
	if inside && !(math.Abs(bin.start+bin.rise*along-t.exact(r)) < 2*couplingStep) {
		bin.start = math.NaN()
	}
}

// locate returns the bin whose line covers a distance, if one does, and how far along it that is.
func (t *couplingTable) locate(r float64) (bin *couplingBin, along float64, inside bool) {
	x := r * t.perLength
	if !(x < float64(len(t.bins))) {
		return nil, 0, false
	}
	k := int(x)
	along = x - float64(k)
	return &t.bins[k], along, along > binInset && along < 1-binInset
}

// lookUp returns the couplings at some squared distances, in a buffer that the next call reuses.
func (t *couplingTable) lookUp(r2 []float64) []float32 {
	// Adding this leaves no binary places below couplingStep.
	const shifter = (3 << 51) * couplingStep
	t.found = space.Resize(t.found, len(r2))
	found := t.found
	lastR, lastJ := -1.0, 0.0
	for k := range found {
		j, r := math.NaN(), math.Sqrt(r2[k])
		if bin, along, inside := t.locate(r); inside {
			j = bin.start + bin.rise*along
		}
		if math.IsNaN(j) {
			if r != lastR { // on a lattice, or without locations, distances repeat
				lastR, lastJ = r, t.exact(r)
			}
			j = lastJ
		}
		found[k] = float32(j + shifter - shifter)
	}
	return found
}
