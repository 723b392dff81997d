package plots

import (
	"cmp"
	"fmt"
	"math"

	"github.com/geosweep/geosweep/harness/number"
)

const (
	defaultMaxNodes = 2000
	fewestInSlab    = 300
)

// view is the part of a window that a scene shows.
type view struct {
	from, to float64 // along the axes on the page
	inSight  []bool  // for each node: in the slab, and not cropped
	nodes    int     // how many are in sight
	remarks  []string
}

// shownAxes is how many coordinates place a node on the page.
func (s *Scene) shownAxes() int { return min(s.Dim, 2) }

// offCentre is the largest distance of some coordinates from the middle of the window.
func (s *Scene) offCentre(coordinates []float64) float64 {
	farthest := 0.0
	for _, x := range coordinates {
		farthest = max(farthest, math.Abs(x-s.Side/2))
	}
	return farthest
}

func (s *Scene) offset(node int) float64 { return s.offCentre(s.coordinates(node)[:s.shownAxes()]) }
func (s *Scene) depth(node int) float64  { return s.offCentre(s.coordinates(node)[s.shownAxes():]) }

// halfDepth is half the thickness of the slab.
func (s *Scene) halfDepth() float64 {
	if s.Dim <= 2 || s.count() <= fewestInSlab {
		return s.Side / 2
	}
	depths := make([]float64, s.count())
	for node := range depths {
		depths[node] = s.depth(node)
	}
	return min(s.Side/2, max(s.Depth/2, number.Select(depths, fewestInSlab-1)))
}

func (s *Scene) view() view {
	halfDepth := s.halfDepth()
	offsets := make([]float64, 0, s.count())
	for node := range s.count() {
		if s.depth(node) <= halfDepth {
			offsets = append(offsets, s.offset(node))
		}
	}
	half := s.Side / 2
	if limit := cmp.Or(s.MaxNodes, defaultMaxNodes); len(offsets) > limit {
		half = cmp.Or(number.Select(offsets, limit-1), half)
	}
	v := view{from: s.Side/2 - half, to: s.Side/2 + half, inSight: make([]bool, s.count())}
	for node := range v.inSight {
		if s.depth(node) <= halfDepth && s.offset(node) <= half {
			v.inSight[node] = true
			v.nodes++
		}
	}
	if v.nodes < s.count() {
		v.remarks = append(v.remarks, fmt.Sprintf("The central %d of %d nodes.", v.nodes, s.count()))
	}
	if halfDepth < s.Side/2 {
		v.remarks = append(v.remarks, fmt.Sprintf("Slab of thickness %s, projected.", Rounded(2*halfDepth, 2)))
	} else if s.Dim > 2 {
		v.remarks = append(v.remarks, fmt.Sprintf("Projected from d = %d.", s.Dim))
	}
	return v
}

func (v view) axes(dim int) (x, y Axis) {
	x = Axis{Label: "x₁", Min: v.from, Max: v.to}
	if dim == 1 {
		return x, Axis{Label: "spread out to be seen", Max: 1, Ticks: []Tick{}}
	}
	return x, Axis{Label: "x₂", Min: v.from, Max: v.to}
}
