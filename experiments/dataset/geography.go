package dataset

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/geosweep/geosweep/experiments/space"
)

const (
	earthRadius = 6371.0088 // km: the IUGG's mean radius
	degree      = math.Pi / 180
	// flatEnough is the share by which a map may stretch distances. It holds within 400 km of the centre.
	flatEnough = 5e-4
	// flattening is the share by which a distance on the Earth may differ from that on the sphere.
	flattening = 6e-3
)

func direction(longitude, latitude float64) r3.Vec {
	sinLongitude, cosLongitude := math.Sincos(longitude)
	sinLatitude, cosLatitude := math.Sincos(latitude)
	return r3.Vec{X: cosLatitude * cosLongitude, Y: cosLatitude * sinLongitude, Z: sinLatitude}
}

// globe holds each node's direction from the centre of the Earth. At the nodes' centre, X is east, Y north and Z up.
type globe []r3.Vec

func (d *Data) globe() globe {
	g := make(globe, len(d.IDs))
	var sum r3.Vec
	for node := range g {
		g[node] = direction(d.X[2*node]*degree, d.X[2*node+1]*degree)
		sum = r3.Add(sum, g[node])
	}
	longitude, latitude := math.Atan2(sum.Y, sum.X), math.Atan2(sum.Z, math.Hypot(sum.X, sum.Y))
	up := direction(longitude, latitude)
	east := direction(longitude+math.Pi/2, 0)
	north := r3.Cross(up, east)
	for node, v := range g {
		g[node] = r3.Vec{X: r3.Dot(v, east), Y: r3.Dot(v, north), Z: r3.Dot(v, up)}
	}
	return g
}

// mapScale is the factor by which Lambert's azimuthal equal-area projection stretches the circles around its centre,
// and shrinks the lines through it.
func mapScale(v r3.Vec) float64 {
	const tiny = 1e-15 // keeps the antipode finite
	return math.Sqrt(2 / max(1+v.Z, tiny))
}

// projected returns the coordinates on that map, in km. It keeps areas, and so the intensity.
func (g globe) projected() []float64 {
	x := make([]float64, 0, 2*len(g))
	for _, v := range g {
		scale := earthRadius * mapScale(v)
		x = append(x, scale*v.X, scale*v.Y)
	}
	return x
}

func (g globe) isFlat() bool {
	return all(g, func(v r3.Vec) bool { return mapScale(v) <= 1+flatEnough })
}

// cloud returns the nodes in three dimensions, in km, where a distance is the chord.
func (g globe) cloud() space.Cloud {
	c := space.Cloud{Window: space.Window{D: 3}, X: make([]float64, 0, 3*len(g))}
	for _, v := range g {
		c.X = append(c.X, earthRadius*v.X, earthRadius*v.Y, earthRadius*v.Z)
	}
	low, _ := c.Bounds()
	for node := range g {
		floats.Sub(c.At(node), low)
	}
	c.Window.Side = slices.Max(c.X)
	return c
}

// SeemsGeographic reports whether plain coordinates are probably longitude and latitude, in either order.
func (d *Data) SeemsGeographic() bool {
	return !d.Geographic && d.D == 2 && (d.seemsLatitude(0) || d.seemsLatitude(1))
}

// seemsLatitude reports whether the edges are stretched along the other axis as degrees of longitude would be. Those
// are shorter by the cosine of the latitude.
func (d *Data) seemsLatitude(axis int) bool {
	var east, corrected, north float64 // sums of squared steps
	for _, e := range d.Edges {
		from, to := d.X[2*e.I:], d.X[2*e.J:]
		if math.Abs(from[axis]) > 90 || math.Abs(from[1-axis]) > 360 {
			return false
		}
		dx, dy := to[1-axis]-from[1-axis], to[axis]-from[axis]
		cos := math.Cos(from[axis] * degree)
		east += dx * dx
		corrected += dx * dx * cos * cos
		north += dy * dy
	}
	const visible = 1.1
	return east > visible*corrected && math.Abs(math.Log(corrected/north)) < math.Log(east/north)/2
}
