package space

import "context"

// Pairs hands every pair within radius to visit, once and with I < J, along with its squared distance.
// The batch is valid during the call.
func (c Cloud) Pairs(ctx context.Context, radius float64, visit func(pairs []Pair, r2 []float64)) error {
	search, err := c.Search(ctx, radius)
	if err != nil {
		return err
	}
	return search.Pairs(ctx, Share{Index: 0, Of: 1}, visit)
}

// Search is a cloud that is ready to list the pairs within a radius, on any number of goroutines.
type Search struct {
	cloud Cloud
	grid  Grid
}

// Search sorts the cloud for listing the pairs within radius.
func (c Cloud) Search(ctx context.Context, radius float64) (*Search, error) {
	radius = min(radius, c.Window.Diameter())
	source := c.fold(radius)
	s := &Search{cloud: c}
	return s, s.grid.Sort(ctx, source.window, source, radius)
}

// Share is one of some nearly equal, consecutive pieces of a list. Index counts from 0.
type Share struct{ Index, Of int }

// Bounds returns where the share starts and ends in a list of the given length.
func (s Share) Bounds(length int) (from, to int) {
	start := func(index int) int { return int(int64(length) * int64(index) / int64(s.Of)) }
	return start(s.Index), start(s.Index + 1)
}

// Pairs is [Cloud.Pairs] for a share of the points. The shares in turn give the same pairs in the same order.
func (s *Search) Pairs(ctx context.Context, share Share, visit func(pairs []Pair, r2 []float64)) error {
	grid := s.grid // a copy, which gets a buffer of its own
	var pairs []Pair
	var r2 []float64
	const rounding = 1e-15 // of a squared distance; it keeps the pairs at exactly the radius
	limit := grid.radius * grid.radius * (1 + rounding)
	return grid.scan(ctx, ByNode, share, func(found Candidates) {
		pairs, r2 = Resize(pairs, len(found.I)), Resize(r2, len(found.I))
		found.identify(grid.ids, pairs)
		s.cloud.Distances2(pairs, r2)
		kept := keepWithin(limit, pairs, r2)
		visit(pairs[:kept], r2[:kept])
	})
}

// identify writes the candidates as pairs of points.
func (c Candidates) identify(ids []uint32, pairs []Pair) {
	first, second := c.I[:len(pairs)], c.J[:len(pairs)]
	for k := range pairs {
		pairs[k] = Ordered(int32(ids[first[k]]), int32(ids[second[k]]))
	}
}

// keepWithin moves the pairs whose squared distance is within the limit to the front, and returns their number.
func keepWithin(limit float64, pairs []Pair, r2 []float64) (kept int) {
	for kept < len(r2) && r2[kept] <= limit { // nearly always, that is all of them
		kept++
	}
	for k := kept; k < len(r2); k++ {
		if r2[k] <= limit {
			pairs[kept], r2[kept] = pairs[k], r2[k]
			kept++
		}
	}
	return kept
}
