package model

import (
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/space"
)

// Band selects the pairs whose mark lies in (f_out, f_out + width]. It belongs to the sampler that made it.
//
// Pairs are decided by a table over squared distance, whose bins bound the band from inside and from
// outside. Only the few marks between those bounds need the exact distance and the functions, so every
// shape costs the same and the result is still exact.
type Band struct {
	functions connect.Pair
	width     Derived
	reach     float64 // beyond which the band is empty
	near, far *table  // the second is nil until it is needed

	// Of the latest batch:
	chosen   space.Subset
	doubtful space.Subset // the candidates that the table left open
	pairs    []space.Pair
}

// table decides the pairs at distances in (inner, outer]. It leaves out all others.
type table struct {
	inner, outer float64
	certain      bool    // every bin takes all marks or none, as for hard disks
	binScale     float32 // from a squared lattice distance to its bin
	bins         [bandBins]bin
	likeFirst    int32 // bins from the first on that are all the same: nearly all, for disks
}

const (
	bandBins = 1024 // 8 kB, so that two bands fit the first-level cache beside a batch
	lastBin  = bandBins - 1
	binGroup = 32 // bins that share their bounds where the functions are flat: √bandBins needs the fewest

	// The table reads only a mark's leading bits: as many as let an int16 hold the end of their range.
	markBits   = 14
	markValues = 1 << markBits
)

// bin holds two ranges of leading bits: marks that are in the band at every distance of the bin, and marks
// that are at some. The vector loop reads it as one word.
type bin struct{ sure, possible markRange }

// isTight reports whether rounding at the band's two ends explains all the marks that the bin leaves open.
func (b bin) isTight() bool { return b.possible.len() <= b.sure.len()+2 }

type markRange struct{ first, end int16 }

// within returns the leading bits whose marks all lie in [low, high).
func within(low, high float64) markRange {
	return markRange{int16(math.Ceil(markValues * min(low, 1))), int16(math.Floor(markValues * min(high, 1)))}
}

// around returns the leading bits of all marks in [low, high).
func around(low, high float64) markRange {
	return markRange{int16(math.Floor(markValues * min(low, 1))), int16(math.Ceil(markValues * min(high, 1)))}
}

// has is 1 if the range holds the leading bits, and otherwise 0.
func (r markRange) has(mark int16) uint64 { return bit(r.first <= mark) & bit(mark < r.end) }

func (r markRange) len() int16 { return max(r.end-r.first, 0) }

func (r markRange) isAllOrNone() bool { return r.len() == 0 || r.len() == markValues }

// bit compiles to a flag instruction, not a branch.
func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// Band prepares the selection of a derived graph.
func (s *Sampler) Band(graph Derived) *Band { return s.newBand(s.model.Functions, graph) }

func (s *Sampler) newBand(functions connect.Pair, graph Derived) *Band {
	width := func(in, out float64) float64 { return graph(max(in, out), out) } // a bin's bounds on the two may overlap
	b := &Band{functions: functions, width: width, reach: functions.Derive(width).Range()}
	radius := min(b.reach, s.near)
	b.near = b.newTable(s.model.Window, math.Inf(-1), radius, radius, 1)
	return b
}

// farTable returns a band's table for the far pairs, which it prepares on first use.
func (s *Sampler) farTable(b *Band) *table {
	if b.far == nil {
		inner := s.near
		if inner == 0 { // no pair is near, not even one of given points that coincide
			inner = math.Inf(-1)
		}
		b.far = b.newTable(s.model.Window, inner, math.Inf(1), farExtent(s.model), s.far.zoom)
	}
	return b.far
}

// newTable spreads its bins up to the distance top; the last takes all beyond. It reads marks multiplied by zoom.
func (b *Band) newTable(w space.Window, inner, outer, top, zoom float64) *table {
	slack := w.LatticeError(top)
	top += 2 * slack
	t := &table{inner: inner, outer: outer, certain: true}
	t.binScale = float32(lastBin * math.Pow(w.LatticeUnit()/top, 2))
	start := func(bin int) float64 { return top * math.Sqrt(float64(bin)/lastBin) }
	between := func(from, to float64) bin {
		from, to = max(from-slack, 0), to+slack
		if to <= inner || from > outer {
			return bin{}
		}
		bounds := b.bound(from, to, zoom)
		if from <= inner || to > outer {
			bounds.sure = markRange{}
		}
		return bounds
	}
	for first := 0; first < lastBin; first += binGroup {
		end := min(first+binGroup, lastBin)
		whole := between(start(first), start(end))
		for i := first; i < end; i++ {
			t.bins[i] = whole
			if !whole.isTight() {
				t.bins[i] = between(start(i), start(i+1))
			}
			t.certain = t.certain && t.bins[i].sure.isAllOrNone() && t.bins[i].possible.isAllOrNone()
		}
	}
	t.bins[lastBin] = between(top, math.Inf(1))
	for t.likeFirst < lastBin && t.bins[t.likeFirst] == t.bins[0] {
		t.likeFirst++
	}
	return t
}

// bound returns the bin of the distances in [from, to].
func (b *Band) bound(from, to, zoom float64) bin {
	inLow, inHigh := connect.Extremes(b.functions.In, from, to)
	outLow, outHigh := connect.Extremes(b.functions.Out, from, to)
	outLow = min(outLow, inLow)
	outHigh = min(outHigh, inHigh)
	return bin{
		sure:     within(zoom*outHigh, zoom*(outLow+b.width(inLow, outHigh))),
		possible: around(zoom*outLow, zoom*min(inHigh, outHigh+b.width(inHigh, outLow))),
	}
}

// holds decides a pair exactly. Marks lie in [0, 1), so the band is closed below and open above.
func (b *Band) holds(r, mark float64) bool {
	in, out := b.functions.At(r)
	return out <= mark && mark < out+b.width(in, out)
}

// choose finds the candidates that are in the band and in the range of one of its tables.
func (b *Band) choose(s *Sampler, t *table, found *batch) {
	b.chosen, b.doubtful = b.chosen.Empty(len(found.I)), b.doubtful.Empty(len(found.I))
	t.lookUp(found, b.chosen, b.doubtful)
	for k := range b.doubtful.All() {
		if r := s.distance(found, k); t.inner < r && r <= t.outer {
			b.chosen.Flip(k, bit(b.holds(r, s.mark(found, k))))
		}
	}
}

// lookUp sorts candidates into the chosen, the doubtful and the rest.
func (t *table) lookUp(found *batch, chosen, doubtful space.Subset) {
	r2, leading := found.R2, found.leading
	for k := lookUpVector(t, found, chosen, doubtful); k < len(r2); k++ {
		bin := &t.bins[min(uint64(int64(r2[k]*t.binScale)), lastBin)]
		mark := int16(leading[k] >> (32 - markBits))
		sure := bin.sure.has(mark)
		chosen.Flip(k, sure)
		if bin.possible.has(mark) > sure {
			doubtful.Flip(k, 1)
		}
	}
}
