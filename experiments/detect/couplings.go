package detect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect/internal/ising"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// coupling returns half the log-likelihood ratio of an outcome that has the given probabilities for equal and
// for different labels. An outcome that is impossible either way says nothing.
func coupling(equal, different float64) float64 {
	if equal == different {
		return 0
	}
	return math.Log(equal/different) / 2
}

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
	// The ends of a bin are read just inside it, since a function may jump there.
	const inset = 1e-9
	for k := range t.bins {
		from, to := (float64(k)+inset)/t.perLength, (float64(k+1)-inset)/t.perLength
		first, middle, last := exact(from), exact((from+to)/2), exact(to)
		broken := slices.ContainsFunc(breaks, func(r float64) bool { return from < r && r < to })
		t.bins[k] = couplingBin{first, last - first}
		if broken || !(math.Abs((first+last)/2-middle) < 2*couplingStep) {
			t.bins[k].start = math.NaN()
		}
	}
	return t
}

// lookUp returns the couplings at some squared distances, in a buffer that the next call reuses.
func (t *couplingTable) lookUp(r2 []float64) []float32 {
	// Adding this leaves no binary places below couplingStep.
	const shifter = (3 << 51) * couplingStep
	t.found = space.Resize(t.found, len(r2))
	found, bins, perLength := t.found, t.bins, t.perLength
	for k := range found {
		j, r := math.NaN(), math.Sqrt(r2[k])
		if x := r * perLength; x < float64(len(bins)) {
			bin := int(x)
			j = bins[bin].start + bins[bin].rise*(x-float64(bin))
		}
		if math.IsNaN(j) {
			j = t.exact(r)
		}
		found[k] = float32(j + shifter - shifter)
	}
	return found
}

// posterior returns the Ising model whose law is that of the labels given the graph.
func posterior(ctx context.Context, g model.Graph, f connect.Pair, h horizon, workers int) (*ising.Graph, error) {
	if err := checkRoom(ctx, g, h.radius); err != nil {
		return nil, err
	}
	edges, near := ising.NewCouplings(g.Len()), ising.NewCouplings(g.Len())
	var helper sync.WaitGroup
	var edgeError error
	listEdges := func() { edgeError = coupleEdges(ctx, edges, g, f, h) }
	if workers > 1 {
		helper.Go(listEdges)
	} else {
		listEdges()
	}
	err := coupleNearPairs(ctx, near, g, f, h)
	helper.Wait()
	if err := cmp.Or(err, edgeError); err != nil {
		return nil, err
	}
	return ising.NewGraph(g.Len(), h.balance(g.Cloud), workers, edges, near), nil
}

// leastBytesPerPair is what the finest graph and its schedule take.
const leastBytesPerPair = 24

// checkRoom refuses a graph whose couplings exceed the memory limit. It counts the near pairs only if a sample of
// them says that they might.
func checkRoom(ctx context.Context, g model.Graph, radius float64) error {
	pairs := float64(len(g.Edges))
	if crowding(g.Cloud, radius, max(1, memoryLimit()/leastBytesPerPair-pairs)/2) > 0 {
		err := visitPairs(ctx, "multiscale", g.Cloud, radius, func(near []space.Pair, _ []float64) {
			pairs += float64(len(near))
		})
		if err != nil {
			return err
		}
	}
	return checkMemory("multiscale", leastBytesPerPair*pairs)
}

func breaksOf(f connect.Pair) []float64 { return slices.Concat(f.In.Breaks(), f.Out.Breaks()) }

// coupleEdges lists the couplings of all edges.
func coupleEdges(ctx context.Context, list *ising.Couplings, g model.Graph, f connect.Pair, h horizon) error {
	exact := func(r float64) float64 {
		in, out := f.At(r)
		if r > h.radius && h.pull > 0 && in < 1 { // the balance counts this pair as a non-edge
			return coupling(in, out) - coupling(1-in, 1-out)
		}
		return coupling(in, out)
	}
	// Most edges are within twice the horizon, if there is one.
	end := 2 * h.radius
	if end == 0 {
		end = min(f.Range(), g.Window.Diameter())
	}
	table := newCouplingTable(exact, end, append(breaksOf(f), h.radius))
	const batch = 1024 // edges between two looks at the context
	r2 := make([]float64, batch)
	for edges := range slices.Chunk(g.Edges, batch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		g.Distances2(edges, r2)
		list.Add(edges, table.lookUp(r2[:len(edges)]))
	}
	return nil
}

// coupleNearPairs lists the couplings that the pairs within the horizon have if they are not edges.
func coupleNearPairs(ctx context.Context, list *ising.Couplings, g model.Graph, f connect.Pair, h horizon) error {
	table := newCouplingTable(func(r float64) float64 {
		in, out := f.At(r)
		return coupling(1-in, 1-out)
	}, h.radius, breaksOf(f))
	return visitPairs(ctx, "multiscale", g.Cloud, h.radius, func(pairs []space.Pair, r2 []float64) {
		list.Add(pairs, table.lookUp(r2))
	})
}
