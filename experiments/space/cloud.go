package space

import (
	"context"
	"math"
)

// Cloud is points in a window. Point i is X[i·D : (i+1)·D], each coordinate in [0, Side].
type Cloud struct {
	Window Window
	X      []float64
}

// Len returns the number of points.
func (c Cloud) Len() int { return len(c.X) / max(c.Window.D, 1) }

// At returns the coordinates of point i.
func (c Cloud) At(i int) []float64 { return c.X[i*c.Window.D:][:c.Window.D] }

// All returns the indices of all points, in ascending order.
func (c Cloud) All() []int32 {
	points := make([]int32, c.Len())
	for i := range points {
		points[i] = int32(i)
	}
	return points
}

// Select returns the cloud whose point k is points[k] of c.
func (c Cloud) Select(points []int32) Cloud {
	d := c.Window.D
	x := make([]float64, len(points)*d)
	for k, point := range points {
		for axis := range d { // faster than a copy of so few numbers
			x[k*d+axis] = c.X[int(point)*d+axis]
		}
	}
	return Cloud{Window: c.Window, X: x}
}

// Distance2 returns the squared distance between points i and j.
func (c Cloud) Distance2(i, j int) float64 {
	d := c.Window.D // each call of At would copy the cloud
	return c.Window.Distance2(c.X[i*d:(i+1)*d], c.X[j*d:(j+1)*d])
}

// Distances2 writes the squared distance of each pair to r2. It gives the values of [Cloud.Distance2], but
// faster.
func (c Cloud) Distances2(pairs []Pair, r2 []float64) {
	d, period := c.Window.D, math.Inf(1)
	if c.Window.Torus {
		period = c.Window.Side
	}
	r2 = r2[:len(pairs)]
	clear(r2)
	for axis := range min(d, len(c.X)) {
		x := c.X[axis:]
		for k, p := range pairs {
			gap := math.Abs(x[int(p.I)*d] - x[int(p.J)*d])
			if around := period - gap; around < gap {
				gap = around
			}
			r2[k] += float64(gap * gap) // the conversion forbids a fused multiply-add
		}
	}
}

// SpatialOrder returns the points' indices in an order that keeps neighbours close.
func (c Cloud) SpatialOrder() []int32 {
	var grid Grid
	source := c.fold(math.Inf(1))
	spacing := source.window.Side / math.Pow(float64(c.Len()+1), 1/float64(c.Window.D))
	_ = grid.Sort(context.Background(), source.window, source, spacing) // fails only when cancelled
	order := make([]int32, c.Len())
	for place, id := range grid.IDs() {
		order[place] = int32(id)
	}
	return order
}

// InSpatialOrder returns some points in their [Cloud.SpatialOrder]. Those that share a cell keep their order.
func (c Cloud) InSpatialOrder(points []int32) []int32 {
	order := c.Select(points).SpatialOrder()
	for place, k := range order {
		order[place] = points[k]
	}
	return order
}

// foldedCloud is a cloud wound around a smaller torus, which brings no pair farther apart.
type foldedCloud struct {
	Cloud
	window Window
}

// fold winds a window that has far more cells of the given size than points. Otherwise the cells would
// have to grow, and one distant outlier would put all other points into one of them.
func (c Cloud) fold(radius float64) foldedCloud {
	w := c.Window
	const cellsPerPoint = 16 // so few strangers come to share a cell
	enough := radius * max(leastCells, math.Pow(cellsPerPoint*float64(c.Len()), 1/float64(w.D)))
	if turns := math.Floor(w.Side / enough); turns >= 2 && radius > 0 {
		w.Side /= min(turns, maxTurns)
		w.Torus = true
	}
	if w.Side == 0 { // all points coincide
		w.Side = 1
	}
	return foldedCloud{c, w}
}

// maxTurns keeps a folded coordinate's rounding error below one lattice step.
const maxTurns = 1 << 19

// Identify implements [Source]. A point's identity is its index.
func (Cloud) Identify(first int, ids []uint32) {
	for k := range ids {
		ids[k] = uint32(first + k)
	}
}

// Lattice implements [Source].
func (c Cloud) Lattice(ids []uint32, axes [][]uint32) { foldedCloud{c, c.Window}.Lattice(ids, axes) }

// Lattice implements [Source].
func (f foldedCloud) Lattice(ids []uint32, axes [][]uint32) {
	d, torus, perLength := f.Window.D, f.window.Torus, 1/f.window.LatticeUnit()
	for axis, steps := range axes {
		x, steps := f.X[axis:], steps[:len(ids)]
		for k, id := range ids {
			step := int64(x[int(id)*d] * perLength)
			if !torus {
				step = min(max(step, 0), math.MaxInt32)
			}
			steps[k] = uint32(step)
		}
	}
}
