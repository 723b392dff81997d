package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// Placed is a graph whose coordinates have been moved into a window.
type Placed struct {
	model.Graph
	// Map is the graph's own cloud, unless the nodes lie so far apart on the Earth that a map would distort their
	// distances. The graph then has three dimensions, and Map is an equal-area map with two.
	Map space.Cloud
	// Volume is that of the region which the nodes fill, whatever its shape. Where they are not uniform, it is
	// their number over the mean density around a node. On a torus it is the window's.
	Volume float64
	// Filled is the share of their bounding box that the nodes fill: 1, unless they are plainly not uniform in it.
	Filled float64
	// Unit is the graph's unit of length in the file's units: 1, or a power of ten where the file's lengths
	// are beyond what a config accepts.
	Unit float64
	// Origin is where the map's lowest corner lies in the file's coordinates, or in km from the nodes' centre.
	Origin []float64

	data      *Data
	low, high []float64 // the nodes' bounding box, on the map
	rounding  float64   // how far the file's digits may have moved a distance
}

// Intensity returns λ, the number of nodes for each unit of volume.
func (p *Placed) Intensity() float64 { return float64(p.Len()) / p.Volume }

// Place moves the nodes into a window. Where the window's D or Side is 0, it is taken from the nodes.
// An axis along which all nodes are level is dropped, unless D counts it. Geographic lengths are in km.
// Nodes without coordinates need the whole window to be given, and get a graph that is not [model.Graph.Located].
func (d *Data) Place(w space.Window) (*Placed, error) {
	if d.D == 0 && (w.D == 0 || w.Side == 0) {
		return nil, fault(d.nodesFile, 0, "the nodes have no coordinates, so their window must be given")
	}
	if d.D == 0 {
		g := model.Graph{Cloud: space.Cloud{Window: w}, Edges: d.Edges, Nodes: len(d.IDs)}
		return &Placed{Graph: g, Map: g.Cloud, Volume: w.Volume(), Filled: 1, Unit: 1, data: d}, nil
	}
	if !d.Geographic {
		return d.place(d.X, w)
	}
	if w.Torus {
		return nil, fault(d.nodesFile, 0, "longitude and latitude do not lie on a torus: use --boundary box")
	}
	globe := d.globe()
	p, err := d.place(globe.projected(), w)
	if err != nil {
		return nil, err
	}
	p.rounding *= earthRadius * degree
	if !globe.isFlat() {
		p.Cloud = globe.cloud()
	}
	return p, nil
}

// span is the stretch of one axis that the nodes cover.
type span struct {
	axis      int
	low, high float64
}

func (s span) length() float64 { return s.high - s.low }

// The lengths that a config accepts, with a margin for the functions' scales.
const shortestSpacing, longestSide = 1e-10, 1e11

func (d *Data) place(x []float64, w space.Window) (*Placed, error) {
	spans, err := d.spans(x, w.D)
	if err != nil {
		return nil, err
	}
	p := &Placed{Unit: 1, data: d, rounding: d.rounding()}
	p.Edges = d.Edges
	extents := lo.Map(spans, func(s span, _ int) float64 { return s.length() })
	widest := slices.Max(extents)
	spacing := widest / math.Pow(float64(len(d.IDs)), 1/float64(len(spans)))
	noLengthGiven := w.D == 0 && w.Side == 0
	if noLengthGiven && (spacing < shortestSpacing || widest > longestSide) {
		p.Unit = math.Pow(10, math.Floor(math.Log10(spacing)))
	}
	w.D = len(spans)
	floats.Scale(1/p.Unit, extents)
	p.Window = space.Window{D: w.D, Side: slices.Max(extents)}
	p.move(x, spans)
	p.Filled = filledShare(p.Cloud, extents)
	if !w.Torus {
		p.measureBox(w, extents)
	} else if err := p.measureTorus(w, extents); err != nil {
		return nil, err
	}
	if !(p.Volume > 0) || math.IsInf(p.Window.Volume(), 1) {
		return nil, fault(d.nodesFile, 0, "the nodes fill a volume of %g, which is out of range: "+
			"use another unit of length", p.Volume)
	}
	p.move(x, spans)
	p.Map = p.Cloud
	p.low, p.high = p.Bounds()
	return p, nil
}

// spans returns the axes that are kept, for a model of the given dimension or of any if that is 0.
func (d *Data) spans(x []float64, dimension int) ([]span, error) {
	low, high := space.Cloud{Window: space.Window{D: d.D}, X: x}.Bounds()
	widest := floats.Distance(high, low, math.Inf(1))
	var spans []span
	for axis := range d.D {
		// A difference in the last digits, as between 0.3 and 0.1 + 0.2, is no extent.
		const negligible = 1e-3 // of the widest axis
		if high[axis]-low[axis] < min(single*max(math.Abs(low[axis]), widest), negligible*widest) {
			high[axis] = low[axis]
		}
		if high[axis] > low[axis] || dimension == d.D {
			spans = append(spans, span{axis, low[axis], high[axis]})
		}
	}
	switch {
	case dimension != 0 && dimension != len(spans):
		return nil, fault(d.nodesFile, 0, "the nodes have %[1]d coordinates, but the model has d = %[2]d: "+
			"use --set d=%[1]d, or check the columns", d.D, dimension)
	case len(spans) == 0:
		return nil, fault(d.nodesFile, 0, "all nodes are at one place: check the columns of coordinates")
	case len(spans) < d.D:
		d.note("%s: all nodes are level along %d of the %d axes, so d = %d",
			d.nodesFile, d.D-len(spans), d.D, len(spans))
	}
	return spans, nil
}

// move centres the nodes in the window. Along an axis where they are in place already it leaves them, so that no
// digit is lost.
func (p *Placed) move(x []float64, spans []span) {
	d, side := p.data, p.Window.Side
	p.X = space.Resize(p.X, len(d.IDs)*len(spans))
	p.Origin = make([]float64, len(spans))
	for k, s := range spans {
		from, margin := s.low, (side-s.length()/p.Unit)/2
		inPlace := p.Unit == 1 && s.low >= 0 && s.high <= side && s.length() > side/2
		if inPlace {
			from, margin = 0, 0
		}
		p.Origin[k] = from - margin*p.Unit
		for node := range d.IDs {
			moved := (x[node*d.D+s.axis]-from)/p.Unit + margin
			p.X[node*len(spans)+k] = min(max(moved, 0), side)
		}
	}
}

// emptyShare returns the most of an axis that uniform nodes leave empty. For N of them, more than 30/N has a
// probability under 10⁻¹¹. A thousandth more allows for rounded coordinates.
func (p *Placed) emptyShare() float64 { return 30/float64(len(p.data.IDs)) + 1e-3 }

// measureTorus sets the window and the volume, from the nodes' extents and what is known of the window.
func (p *Placed) measureTorus(w space.Window, extents []float64) error {
	widest, narrowest := slices.Max(extents), slices.Min(extents)
	slack := w.Side*1e-6 + min(p.rounding, w.Side/100) // for the digits of n, and of the coordinates
	switch {
	case w.Side == 0 && narrowest < widest*(1-p.emptyShare()):
		return fault(p.data.nodesFile, 0, "the nodes span %.6g along one axis and %.6g along another, "+
			"but a torus must be a cube: if it is one, give its side with --side", narrowest, widest)
	case w.Side == 0:
		w.Side = widest
	case widest > w.Side+slack:
		return fault(p.data.nodesFile, 0, "the nodes span %.6g, more than the side %.6g of the torus: "+
			"check the unit of length, and n, which is the side to the power d", widest, w.Side)
	}
	p.Window, p.Volume = w, w.Volume()
	return nil
}

// measureBox does the same for nodes that are in the smallest cube around them.
func (p *Placed) measureBox(w space.Window, extents []float64) {
	const tolerated = 0.05 // difference from the given volume
	nodes := float64(p.Len())
	p.Volume = p.Filled
	for _, extent := range extents {
		p.Volume *= extent * (nodes + 1) / max(nodes-1, 1) // the unbiased estimate of a side
	}
	if w.Side == 0 {
		return
	}
	given := w.Volume()
	tooMuch := p.Volume > given*(1+tolerated+p.emptyShare())
	tooLittle := p.Volume < given*(1-tolerated-float64(w.D)*p.emptyShare())
	if p.Volume > 0 && (tooMuch || tooLittle) {
		p.data.note("%s: the nodes fill a volume of %.4g, not n = %.4g, so the intensity is taken from theirs; "+
			"check the unit of length", p.data.nodesFile, p.Volume, given)
		return
	}
	p.Volume = given
	p.Window.Side = max(p.Window.Side, w.Side)
}

// single is the relative error of single precision. Writers do not declare it, so it is always allowed for.
const single = 0x1p-23

// rounding bounds the error of a distance that comes from the last digit of the coordinates. The coarsest quarter
// of the digits are passed over, since one value in ten ends in a 0 that does not show.
func (d *Data) rounding() float64 {
	const sampled = 1000
	var places []int
	for i := 0; i < len(d.X); i += 1 + len(d.X)/sampled {
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(d.X[i]), 'e', -1, 64), "e")
		_, fraction, _ := strings.Cut(mantissa, ".")
		exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
		places = append(places, exponent-len(fraction))
	}
	slices.Sort(places)
	largest := floats.Norm(d.X, math.Inf(1))
	return math.Sqrt(float64(d.D)) * (math.Pow10(places[len(places)*3/4]) + largest*single)
}
