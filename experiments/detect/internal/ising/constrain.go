package ising

import (
	"math"
	"slices"
)

// firm replaces an infinite coupling that cannot be trusted. It allows one violation in about 400.
const firm = 3

// constrain merges the known spins with each other, and the ends of each infinite coupling. If those couplings
// contradict each other then the model is wrong about them, and they become finite instead.
func (s *solver) constrain(g *Graph, known []int8) (_ *Graph, place []int32) {
	f := tieKnown(known)
	if !g.tieCertain(f) {
		f = tieKnown(known)
		for _, p := range g.parts {
			for k, l := range p.links {
				p.links[k].j = max(-firm, min(l.j, firm))
			}
		}
	}
	place, clusters := f.Number()
	if clusters == g.nodes {
		return g, place
	}
	return s.merge(g, newClustering(place, clusters), slices.Repeat([]float32{1}, g.nodes)), place
}

// tieCertain ties the ends of each infinite coupling, and reports whether that met no contradiction.
func (g *Graph) tieCertain(f Forest) bool {
	for _, p := range g.parts {
		if !slices.ContainsFunc(p.links, link.certain) {
			continue
		}
		for k := range p.len() {
			for _, l := range p.row(k) {
				if l.certain() && !f.Tie(int32(p.first+k), l.to, l.j < 0) {
					return false
				}
			}
		}
	}
	return true
}

func (l link) certain() bool { return l.j > math.MaxFloat32 || l.j < -math.MaxFloat32 }

func tieKnown(known []int8) Forest {
	f, last := NewForest(len(known)), -1
	for i, spin := range known {
		if spin != 0 {
			if last >= 0 {
				f.Tie(int32(last), int32(i), known[last] != spin)
			}
			last = i
		}
	}
	return f
}
