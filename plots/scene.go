package plots

import (
	"errors"
	"math"
	"slices"
)

// Scene is the picture of a graph with locations: cells, then links, then nodes.
// A line (d = 1) is spread out vertically. From d = 3 on, a central slab is projected on the first two axes.
// Scenes with the same locations, MaxNodes and Depth show the same part of the window.
type Scene struct {
	Dim   int
	Side  float64 // of the window, a cube
	Torus bool
	X     []float64 // node i stands at X[i·Dim : (i+1)·Dim], each coordinate from 0 to Side

	Cells    []Cells
	Links    []Links
	Nodes    []Nodes
	MaxNodes int     // more are cropped around the centre; 0 means 2000
	Depth    float64 // the slab's thickness; it grows until it holds enough nodes to see
}

// Nodes is a set of nodes in one ink.
type Nodes struct {
	Label   string
	Ink     Ink
	Members []int32
}

// Pair is two nodes.
type Pair struct{ I, J int32 }

// Links is a set of pairs in one ink. On a torus each takes the short way.
type Links struct {
	Label string
	Ink   Ink
	Pairs []Pair
}

// Cells is a set of cubes in one ink. From d = 3 on, those that the slab's middle cuts are drawn.
type Cells struct {
	Label   string
	Ink     Ink
	Side    float64
	Corners []float64 // the lowest corner of each cube, d numbers each
}

func (s *Scene) validate() error {
	if s.Dim < 1 || len(s.X)%s.Dim != 0 {
		return errors.New("a scene needs a Dim of 1 or more, and that many coordinates for each node")
	}
	return nil
}

func (s *Scene) count() int { return len(s.X) / s.Dim }

func (s *Scene) coordinates(node int) []float64 { return s.X[node*s.Dim:][:s.Dim] }

// location is where a node stands, in the axes' units.
func (s *Scene) location(node int32) point {
	const margin = 0.05
	x := s.coordinates(int(node))
	if s.Dim == 1 { // multiples of the golden ratio fill the height evenly
		_, spread := math.Modf(float64(node) * math.Phi)
		return point{x[0], margin + (1-2*margin)*spread}
	}
	return point{x[0], x[1]}
}

// segments returns the line of a pair, or its two halves if it wraps around the torus.
func (s *Scene) segments(pair Pair) [][2]point {
	p, q := s.location(pair.I), s.location(pair.J)
	var shift point
	if s.Torus {
		shift.x = s.Side * math.Round((q.x-p.x)/s.Side)
	}
	if s.Torus && s.Dim > 1 {
		shift.y = s.Side * math.Round((q.y-p.y)/s.Side)
	}
	if shift == (point{}) {
		return [][2]point{{p, q}}
	}
	return [][2]point{{p, {q.x - shift.x, q.y - shift.y}}, {q, {p.x + shift.x, p.y + shift.y}}}
}

// scene draws a scene, and returns its legend entries.
func (d *drawing) scene(a axes, s *Scene, v view) []entry {
	const (
		cellOpacity             = 0.4
		radiusShare             = 0.2 // of the mean spacing of the nodes
		leastRadius, mostRadius = 0.45, 2.2
		linkShare               = 0.3 // of the nodes' radius
	)
	var cellEntries, nodeEntries []entry
	for _, cells := range s.Cells {
		shade := faded(cells.Ink.colour(), cellOpacity)
		d.fill(shade, s.cellOutlines(a, cells)...)
		cellEntries = append(cellEntries, entry{label: cells.Label, patch: shade})
	}
	spacing := math.Sqrt(a.frame.width() * a.frame.height() / float64(v.nodes+1))
	radius := min(max(radiusShare*spacing, leastRadius), mostRadius)
	linkEntries := d.links(a, s, v, linkShare*radius)
	for _, nodes := range s.Nodes {
		look := style{pen: pen{colour: nodes.Ink.colour()}, marker: circle}
		if nodes.Ink == Vermilion { // the usual partner of Blue also differs in shape, for print in grey
			look.marker = square
		}
		for _, node := range nodes.Members {
			if v.inSight[node] {
				p := s.location(node)
				d.marker(look, a.at(p.x, p.y), radius)
			}
		}
		nodeEntries = append(nodeEntries, entry{label: nodes.Label, style: look})
	}
	return slices.Concat(nodeEntries, linkEntries, cellEntries)
}

// links draws the pairs whose nodes are both in sight, more thinly if they would otherwise black out the frame.
func (d *drawing) links(a axes, s *Scene, v view, width float64) []entry {
	const (
		mostInk  = 0.5 // over the frame's area
		thinnest = 0.05
		opacity  = 0.85
	)
	lines := make([][][]point, len(s.Links))
	length := 0.0
	for k, links := range s.Links {
		for _, pair := range links.Pairs {
			if !v.inSight[pair.I] || !v.inSight[pair.J] {
				continue
			}
			for _, ends := range s.segments(pair) {
				from, to, visible := a.frame.clip(a.at(ends[0].x, ends[0].y), a.at(ends[1].x, ends[1].y))
				if visible {
					lines[k] = append(lines[k], []point{from, to})
					length += from.distance(to)
				}
			}
		}
	}
	width = min(width, max(thinnest, mostInk*a.frame.width()*a.frame.height()/length))
	var entries []entry
	for k, links := range s.Links {
		colour := faded(links.Ink.colour(), opacity)
		d.stroke(pen{colour: colour, width: width}, lines[k]...)
		entries = append(entries, entry{label: links.Label, style: style{pen: pen{colour: colour, width: curveWidth}}})
	}
	return entries
}

func (s *Scene) cellOutlines(a axes, cells Cells) [][]point {
	missesMiddle := func(low float64) bool { return low > s.Side/2 || low+cells.Side <= s.Side/2 }
	var outlines [][]point
	for corner := range slices.Chunk(cells.Corners, s.Dim) {
		b := a.strip(corner[0], corner[0]+cells.Side)
		if s.Dim > 1 {
			b.top = max(b.top, a.pageY(corner[1]+cells.Side))
			b.bottom = min(b.bottom, a.pageY(corner[1]))
		}
		if b.width() > 0 && b.height() > 0 && !slices.ContainsFunc(corner[s.shownAxes():], missesMiddle) {
			outlines = append(outlines, b.outline())
		}
	}
	return outlines
}
