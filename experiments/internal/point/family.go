package point

import (
	"cmp"
	"slices"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
)

// Family is the points that differ only in their window, and so share their thresholds.
type Family struct {
	Place  harness.Point // with n only if the connection functions depend on it
	Points []Resolved    // by rising volume
}

// FamilyPlace returns the place of the point's family.
func (p Resolved) FamilyPlace() harness.Point {
	place := p.Place()
	place.Boundary = ""
	if !p.UsesN {
		place.N = 0
	}
	return place
}

// Families groups the points, in the order of their places.
func Families(points []Resolved) []Family {
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(p, q Resolved) int {
		return cmp.Or(p.FamilyPlace().Compare(q.FamilyPlace()), cmp.Compare(p.N, q.N))
	})
	var all []Family
	for _, p := range points {
		if len(all) == 0 || all[len(all)-1].Place.Compare(p.FamilyPlace()) != 0 {
			all = append(all, Family{Place: p.FamilyPlace()})
		}
		last := &all[len(all)-1]
		last.Points = append(last.Points, p)
	}
	return all
}

// First returns the point with the smallest window. It stands for the family in all but the window.
func (f Family) First() Resolved { return f.Points[0] }

// Functions returns the family's connection functions.
func (f Family) Functions() connect.Pair { return f.First().Model.Functions }

// Torus returns the family's point in a torus of the given volume.
func (f Family) Torus(volume float64) Resolved {
	p := f.First()
	p.Boundary = spec.Torus
	return p.WithVolume(volume)
}

// BestWindows returns the points on a torus or, if there are none, in a box: their curves have the least drift.
func (f Family) BestWindows() []Resolved {
	tori := slices.DeleteFunc(slices.Clone(f.Points), func(p Resolved) bool { return p.Boundary != spec.Torus })
	if len(tori) == 0 {
		return f.Points
	}
	return tori
}
