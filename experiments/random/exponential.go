package random

import (
	"math"
	"math/rand/v2"
	"sort"
	"sync"
)

// Exponentials draws what [rand.Rand.ExpFloat64] would draw from a stream, in half the time.
//
// That is Marsaglia and Tsang's ziggurat: a word picks a layer and a place in it, and 98 times in 100 the answer is
// the place times the layer's width. This case is handled here without a call, and the library does the rest.
type Exponentials struct {
	Stream
	layers  *[layerCount]layer
	library *rand.Rand
}

const layerCount = 256

type layer struct {
	width float64
	end   uint64 // of the places that need no second word
}

// NewExponentials returns a source whose Stream is still to be set.
func NewExponentials() *Exponentials {
	e := &Exponentials{layers: ziggurat()}
	e.library = rand.New(&e.Stream)
	return e
}

// Next returns a number that is exponential with mean 1.
func (e *Exponentials) Next() float64 {
	ahead := e.Stream
	if x, ok := fromOneWord(e.layers, ahead.Uint64()); ok {
		e.Stream = ahead
		return x
	}
	return e.library.ExpFloat64()
}

// AppendArrivals appends the points in (0, end] of a Poisson process with the given mean gap.
func (e *Exponentials) AppendArrivals(arrivals []float64, meanGap, end float64) []float64 {
	stream, layers := e.Stream, e.layers
	for t := 0.0; ; {
		before := stream
		gap, ok := fromOneWord(layers, stream.Uint64())
		if !ok {
			e.Stream = before
			gap = e.library.ExpFloat64()
			stream = e.Stream
		}
		t += float64(gap * meanGap) // the conversion forbids a fused multiply-add, so all processors agree
		if !(t <= end) {
			e.Stream = stream
			return arrivals
		}
		arrivals = append(arrivals, t)
	}
}

func fromOneWord(layers *[layerCount]layer, word uint64) (x float64, ok bool) {
	l, place := &layers[uint8(word>>32)], word&math.MaxUint32
	return float64(float64(int64(place)) * l.width), place < l.end
}

// ziggurat finds the library's layers by trying words on it.
var ziggurat = sync.OnceValue(func() *[layerCount]layer {
	var layers [layerCount]layer
	var source probe
	library := rand.New(&source)
	for i := range layers {
		try := func(place uint64) (x float64, oneWord bool) {
			source = probe{first: uint64(i)<<32 | place}
			x = library.ExpFloat64()
			return x, source.drawn == 1
		}
		layers[i].width, _ = try(1)
		// The lowest bit is left to the library, so that the search fits a 32-bit int.
		layers[i].end = 2 * uint64(sort.Search(math.MaxInt32, func(half int) bool {
			_, oneWord := try(2*uint64(half) + 1)
			return !oneWord
		}))
	}
	return &layers
})

// probe gives one chosen word, and then words that end any draw.
type probe struct {
	first uint64
	drawn int
}

func (p *probe) Uint64() uint64 {
	p.drawn++
	if p.drawn == 1 {
		return p.first
	}
	return 1
}
