package fit

import (
	"context"
	"math"
	"slices"
)

// band is the contrast over a run of bins.
type band struct {
	run
	Interval
	stderr  float64   // +Inf where nothing is known
	weights []float64 // of the bins in the estimate; they add up to 1
	// steady is the estimate, drawn as far as it is uncertain towards the nearer band's, or towards 0 after a jump.
	steady float64
	// faint says that the triangles left the contrast open, in a band where few pairs are joined.
	faint bool
}

// set stores an estimate with its interval, which reaches the given number of standard errors either way.
func (b *band) set(value, stderr, reach float64) {
	if !(stderr > 0) || math.IsNaN(value) {
		value, stderr = 0, math.Inf(1)
	}
	b.stderr = stderr
	b.Interval = Interval{Value: value, Low: value - reach*stderr, High: value + reach*stderr}
}

// boundContrast is the one band of a graph that shows no communities, with the contrast that it cannot rule out.
func (p *profile) boundContrast(first pilot) []band {
	high := math.Cbrt(max(first.cube, 0) + halfInterval(len(first.blocks))*first.stderr)
	return []band{{run: p.all(), Interval: Interval{High: high}, stderr: math.Inf(1)}}
}

// bandRuns cuts the distances into as many bands as a signal of the given z supports.
func (p *profile) bandRuns(z float64) []run {
	const zPerBand, mostBands = 3, 16
	return p.cut(p.all(), grain{count: min(max(z/zPerBand, 1), mostBands), ratio: 1.8, fewest: 30})
}

// estimate measures the contrast, if there are communities.
func (s *study) estimate(ctx context.Context) (estimates, error) {
	e := estimates{profile: s.profile, d: s.graph.Window.D}
	e.communities = s.byTriangles || s.byHeldOut
	switch {
	case s.byTriangles:
		if err := s.fromTriangles(ctx, &e); err != nil {
			return e, err
		}
	case s.byHeldOut:
		e.bands, e.narrow = unknownBands(s.bandRuns(0)), unknownBands(s.knots(s.all()))
	default:
		e.bands = s.boundContrast(s.pilot)
		e.narrow = e.bands
		return e, nil
	}
	err := s.fromHeldOut(ctx, &e)
	return e, err
}

func unknownBands(runs []run) []band {
	bands := make([]band, len(runs))
	for k, r := range runs {
		bands[k] = band{run: r, faint: true}
		bands[k].set(0, math.Inf(1), 1)
	}
	return bands
}

// fromTriangles solves the wedges' equation by iteration.
func (s *study) fromTriangles(ctx context.Context, e *estimates) error {
	const (
		mostRounds = 5
		settled    = 0.3 // standard errors of bias
	)
	runs := s.bandRuns(s.pilot.z())
	blocks := s.pilot.blocks
	trial := slices.Repeat([]float64{1}, len(s.bins))
	for range mostRounds {
		next, bias := s.improve(trial, s.newBands(runs, blocks, trial), blocks)
		if bias < settled {
			break
		}
		sums, err := s.moments(ctx, next)
		if err != nil {
			return err
		}
		if len(sums) > 1 {
			blocks, trial = sums, next
		}
	}
	e.bands = s.newBands(runs, blocks, trial)
	e.narrow = s.newBands(s.knots(s.all()), blocks, trial)
	return nil
}

// improve returns the next trial contrast, and the greatest bias that the last one left, in standard errors.
//
// A distant pair closes only wedges with a link about as long. So a trial that is too high there makes the
// estimate too low by the same factor, and the truth lies midway. Near pairs have little such feedback.
func (p *profile) improve(trial []float64, bands []band, blocks [][]moment) (next []float64, bias float64) {
	const distant = 1.5 // median lengths, at which the feedback is half
	t, _ := amplitude(pooled(blocks), trial)
	for _, b := range bands {
		for k := b.from; k < b.to; k++ {
			g, old := p.bins[k].share(), t*trial[k]
			r := p.bins[k].centre() / (distant * p.median)
			feedback := r * r / (1 + r*r)
			step := (feasible(b.steady, g) - old) / (1 + feedback)
			next = append(next, feasible(old+step, g))
			bias = max(bias, math.Abs(step)*feedback/b.stderr)
		}
	}
	return next, bias
}

// feasible keeps f_out from 0 to f_in, and f_in up to 1.
func feasible(contrast, g float64) float64 { return min(max(contrast, 0), 1/max(g, 1-g)) }

// amplitude returns t, if the true contrast is t times the trial's. Each band's signal is then t² too large.
func amplitude(bins []moment, trial []float64) (t, scale float64) {
	const tiny = 1e-9 // keeps t positive, since it divides
	signal := 0.0
	for k, m := range bins {
		signal += trial[k] * m.signal
		scale += trial[k] * trial[k] * m.scale
	}
	return math.Cbrt(max(signal/scale, tiny)), scale
}

// isOpen reports whether an estimate may be off by a third, or leaves it open whether edges across are rare or absent.
func (b band) isOpen() bool {
	const rough, fine = 0.15, 0.04 // standard errors
	return b.stderr > rough || (b.stderr > fine && b.High > 1)
}

func (p *profile) newBands(runs []run, blocks [][]moment, trial []float64) []band {
	values, stderrs := jackknife(blocks, func(bins []moment) []float64 {
		t, _ := amplitude(bins, trial)
		contrasts := make([]float64, len(runs))
		for k, r := range runs {
			sum := total(bins[r.from:r.to])
			contrasts[k] = sum.signal / sum.scale / (t * t)
		}
		return contrasts
	})
	bins := pooled(blocks)
	t, scale := amplitude(bins, trial)
	reach := halfInterval(len(blocks))
	bands := make([]band, len(runs))
	for k, r := range runs {
		b := &bands[k]
		b.run = r
		sum := total(bins[r.from:r.to])
		share := 0.0 // of the band in t
		for j := r.from; j < r.to; j++ {
			share += trial[j] * trial[j] * bins[j].scale / scale
			b.weights = append(b.weights, bins[j].scale/sum.scale)
		}
		// The jackknife cannot see the variance of closures that are too rare to have happened. Dividing by t²
		// takes back two thirds of the band's share of that noise.
		least := (1 - share*2/3) * math.Sqrt(sum.noise) / sum.scale / (t * t)
		b.set(values[k], max(stderrs[k], least), reach)
		b.faint = b.isOpen() && p.count(r).share() < faint
	}
	p.steady(bands)
	return bands
}

// steady sets each band's steady value: the posterior mean, if the contrast is a random walk that starts afresh
// at each jump.
func (p *profile) steady(bands []band) {
	const (
		// From one band to the next, the smooth shapes change their contrast by about this much.
		relativeDrift, leastDrift = 0.25, 0.02
		// unknown is the standard deviation of a contrast that is uniform from 0 to 1.
		unknown = 0.3
	)
	for k := range bands {
		b := &bands[k]
		expected, drift := 0.0, 1.0
		switch {
		case k == 0:
		case p.bins[b.from].segment == p.bins[b.from-1].segment:
			expected = bands[k-1].steady
			drift = math.Hypot(relativeDrift*expected+leastDrift, min(bands[k-1].stderr, unknown))
		default: // a contrast that is plainly there is not held back
			drift = unknown + max(b.Low, 0)
		}
		b.steady = expected + (b.Value-expected)/(1+b.stderr*b.stderr/(drift*drift))
	}
}
