// Package model samples the planted partition random connection model.
//
// Nodes are a Poisson process with labels ±1, and each pair has one uniform mark U. The graph G has an edge
// where U ≤ f_in(r) for equal labels and U ≤ f_out(r) otherwise. The information graph I has the pairs with
// f_out(r) < U ≤ f_in(r), and the η graph those with f_out(r) < U ≤ f_out(r) + η(r).
//
// That is the paper's model. With other [Communities], or with f_out above f_in, a pair has an edge where U ≤ f_ab(r)
// for its communities a and b, and I lies between the least and the greatest f_ab.
//
// A trial's key fixes nodes, labels and marks for every intensity at once: the sample at λ is the part of
// the sample at any higher intensity that has arrived by λ.
package model

import (
	"fmt"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// MaxNodes is the limit on a sample's expected number of nodes, λn.
const MaxNodes = 1e9

// maxSideRatio bounds the window's side over the functions' length scale. Coordinates have 53 bits, so
// distances keep at least 13.
const maxSideRatio = 1e12

// Model is everything that defines the random graph except its intensity.
type Model struct {
	Window      space.Window
	Functions   connect.Pair
	Communities Communities
}

// Validate checks the window, the functions, and that they fit each other.
func (m Model) Validate() error {
	w := m.Window
	if w.D < 1 || w.D > space.MaxDim {
		return fmt.Errorf("d = %d: the dimension must be from 1 to %d", w.D, space.MaxDim)
	}
	volume := w.Volume()
	if positive := w.Side > 0 && volume > 0; !positive || math.IsInf(volume, 1) {
		return fmt.Errorf("the window's side is %g: its volume n must be positive and finite", w.Side)
	}
	if err := m.ValidateCommunities(); err != nil {
		return err
	}
	functions, _ := m.distinct()
	for _, f := range functions {
		if err := fitsTorus(w, f); err != nil {
			return err
		}
	}
	return m.enveloped().checkScale()
}

// enveloped returns the paper's model with the same information graph, whose pairs a sampler finds.
func (m Model) enveloped() Model { return Model{Window: m.Window, Functions: m.Envelope()} }

// fitsTorus refuses a bounded function that would reach a node both ways round.
func fitsTorus(w space.Window, f connect.Func) error {
	const rounding = 1e-12 // of the side, which is a root of n
	reach := f.Range()
	if !w.Torus || math.IsInf(reach, 1) || reach <= w.Side/2*(1+rounding) {
		return nil
	}
	return fmt.Errorf(
		"the range %.6g is more than half the side %.6g of the torus: use n of at least %.6g, or a box",
		reach, w.Side, math.Pow(2*reach, float64(w.D)))
}

func (m Model) checkScale() error {
	breaks := m.Functions.In.Breaks()
	if len(breaks) == 0 || m.Functions.Range() == 0 {
		return nil
	}
	if scale := breaks[len(breaks)-1]; m.Window.Side <= maxSideRatio*scale {
		return nil
	}
	return fmt.Errorf(
		"the window's side %.6g is above the limit of %g times the length scale of f_in: use a smaller n",
		m.Window.Side, maxSideRatio)
}

// Lambda0 returns 1/∫|f_in − f_out|, below which the information graph cannot percolate.
func (m Model) Lambda0() float64 {
	return 1 / m.Envelope().Info().Integral(m.Window.D, m.Window.Volume())
}

// Key returns the randomness of one trial. Different windows get independent samples; connection
// functions in one window share nodes and labels, which sharpens comparisons between them.
func (m Model) Key(seed uint64, trial int) random.Key {
	w := m.Window
	// Single precision hides the last bits of n^(1/d), in which processors may differ.
	side := float64(float32(w.Side))
	window := random.NewKey(seed).With(uint64(w.D)).WithFloat(side).With(uint64(w.LatticeBits()))
	return window.With(uint64(trial))
}

// MeanPairs returns an estimate of the number of pairs in a sample that are joined with probability g.
func (m Model) MeanPairs(g connect.Profile, lambda float64) float64 {
	w := m.Window
	return lambda * lambda * w.Volume() * g.IntegralTo(w.D, connect.BallRadius(w.D, w.Volume())) / 2
}

// Bytes that a sampler holds.
const (
	fixedBytes      = 1 << 20 // tables and batches
	nodeBytes       = 20      // an arrival, an identity and two cells
	latticeBytes    = 4       // for each node and axis
	addressBytes    = 40      // for each node: its home, its entry and two buckets
	coordinateBytes = 8
	labelBytes      = 1
	pairBytes       = 9 // with room for fluctuations
)

// PairsBytes returns the memory that [Sampler.Pairs] is expected to need.
func (m Model) PairsBytes(lambda float64) float64 {
	perNode := nodeBytes + latticeBytes*float64(m.Window.D)
	if e := m.enveloped(); e.Functions.Range() > nearRadius(e) {
		perNode += addressBytes
	}
	return fixedBytes + perNode*lambda*m.Window.Volume()
}

// SampleBytes returns the memory that [Sampler.Draw] is expected to need.
func (m Model) SampleBytes(lambda float64) float64 {
	perNode := labelBytes + coordinateBytes*float64(m.Window.D)
	pairs := m.MeanPairs(m.Mean(), lambda) + m.MeanPairs(m.Envelope().Info(), lambda)
	return m.PairsBytes(lambda) + perNode*lambda*m.Window.Volume() + pairBytes*pairs
}

// Derived picks a graph inside I by the width of its band of marks above the least function. The width must
// not fall with the greatest function, in, nor rise with the least, out.
type Derived func(in, out float64) float64

// InfoGraph picks I itself.
func InfoGraph(in, out float64) float64 { return connect.Difference(in, out) }

// EtaGraph picks the η graph.
func EtaGraph(in, out float64) float64 { return connect.Contraction(in, out) }
