package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// Sampler draws samples of one model. It reuses its buffers, so each goroutine needs its own.
//
// Pairs within the near radius are all examined, with marks hashed from their nodes' identities. Beyond
// it f_in is small, and only the pairs whose marks are small too are found; see [farPairs].
type Sampler struct {
	model      Model // with the envelope as its functions
	planted    Model // as it was given
	byEquality bool  // a pair of I has an edge just if its labels are equal
	near       float64
	far        *farPairs // nil until it is needed
	key        random.Key
	marks      random.Key
	poisson    space.Poisson
	points     points // those, or given ones
	grid       space.Grid
	scanned    batch
	graphs     *graphBands // nil until the first Draw
	sample     Sample
}

// points are the nodes of a sample, by their identities.
type points interface {
	space.Source
	Distance(a, b uint32) float64
	Arrival(id uint32) float64
}

// batch is some pairs that may be in a band.
type batch struct {
	space.Candidates
	leading []uint32  // bits of their marks
	marks   []float64 // nil for near pairs, whose marks are hashed when they are needed
}

func (b *batch) resize(pairs int) {
	b.I, b.J, b.R2 = space.Resize(b.I, pairs), space.Resize(b.J, pairs), space.Resize(b.R2, pairs)
	b.leading, b.marks = space.Resize(b.leading, pairs), space.Resize(b.marks, pairs)
}

// NewSampler checks the model and returns a sampler for it.
func NewSampler(m Model) (*Sampler, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return newSampler(m), nil
}

func newSampler(m Model) *Sampler {
	s := &Sampler{model: m.enveloped(), planted: m}
	s.near = nearRadius(s.model)
	s.byEquality = m.Communities.F == nil && !m.Functions.OutAboveIn()
	return s
}

// Place draws the nodes that arrive by lambda, ready for [Sampler.Pairs] with the given bands.
func (s *Sampler) Place(ctx context.Context, key random.Key, lambda float64, bands ...*Band) error {
	w := s.model.Window
	const rounding = 1e-9 // of the volume, which is a power of the side
	nodes := lambda * w.Volume()
	if allowed := lambda >= 0 && nodes <= MaxNodes*(1+rounding); !allowed {
		return fmt.Errorf("λ = %g gives %g nodes: λ may not be negative, and the limit is %g nodes",
			lambda, nodes, MaxNodes)
	}
	if err := s.poisson.Draw(ctx, w, key, lambda); err != nil {
		return err
	}
	return s.take(ctx, &s.poisson, key, bands)
}

// take makes some points the nodes of the key's sample.
func (s *Sampler) take(ctx context.Context, nodes points, key random.Key, bands []*Band) error {
	s.points, s.key, s.marks = nodes, key, key.WithText("mark")
	return s.grid.Sort(ctx, s.model.Window, nodes, min(s.near, reachOf(bands)))
}

// Points returns the process that [Sampler.Place] drew.
func (s *Sampler) Points() *space.Poisson { return &s.poisson }

// Grid returns the nodes in the order by which pairs name them.
func (s *Sampler) Grid() *space.Grid { return &s.grid }

// Pairs hands the pairs of each band to visit, once and with I < J, in batches that are valid during the
// call. No pair is stored.
func (s *Sampler) Pairs(ctx context.Context, visit func(*Band, []space.Pair), bands ...*Band) error {
	return s.examine(ctx, bands, func(found *batch) {
		for _, b := range bands {
			b.pairs = found.Pick(b.pairs[:0], b.chosen)
			visit(b, b.pairs)
		}
	})
}

// examine hands batches of candidates to visit, once each band has chosen among them.
func (s *Sampler) examine(ctx context.Context, bands []*Band, visit func(*batch)) error {
	if err := s.nearPairs(ctx, bands, visit); err != nil {
		return err
	}
	return s.farPairs(ctx, bands, visit)
}

func (s *Sampler) nearPairs(ctx context.Context, bands []*Band, visit func(*batch)) error {
	if min(s.near, reachOf(bands)) == 0 {
		return nil
	}
	marksMatter := slices.ContainsFunc(bands, func(b *Band) bool { return !b.near.certain })
	return s.grid.Scan(ctx, func(candidates space.Candidates) {
		found := &s.scanned
		found.Candidates, found.leading = candidates, space.Resize(found.leading, len(candidates.I))
		if marksMatter {
			s.marks.LeadingAtPairs(found.leading, s.grid.IDs(), found.I, found.J)
		}
		for _, b := range bands {
			b.choose(s, b.near, found)
		}
		visit(found)
	})
}

func (s *Sampler) farPairs(ctx context.Context, bands []*Band, visit func(*batch)) error {
	if min(reachOf(bands), s.model.Window.Diameter()) <= s.near {
		return nil
	}
	if s.far == nil {
		s.far = &farPairs{envelope: newEnvelope(s.model, s.near)}
	}
	return s.far.draw(ctx, s, func(found *batch) {
		for _, b := range bands {
			b.choose(s, s.farTable(b), found)
		}
		visit(found)
	})
}

// distance returns the exact length of a batch's pair k.
func (s *Sampler) distance(found *batch, k int) float64 {
	ids := s.grid.IDs()
	return s.points.Distance(ids[found.I[k]], ids[found.J[k]])
}

// mark returns the exact mark of a batch's pair k.
func (s *Sampler) mark(found *batch, k int) float64 {
	if found.marks != nil {
		return found.marks[k]
	}
	ids := s.grid.IDs()
	return random.Unit(s.marks.AtPair(ids[found.I[k]], ids[found.J[k]]))
}

func reachOf(bands []*Band) float64 {
	reach := 0.0
	for _, b := range bands {
		reach = max(reach, b.reach)
	}
	return reach
}
