// Package random derives every random number from a key, so that a value depends on what it is for and
// never on the order in which it was asked for.
package random

import (
	"math"
	"math/rand/v2"
)

// Key names an endless table of independent random words.
type Key uint64

// golden is 2^64 divided by the golden ratio, the increment of SplitMix64.
const golden = 0x9e3779b97f4a7c15

// The multipliers of Evensen's "moremur", whose shifts are 27, 33 and 27.
const (
	firstMultiplier  = 0x3c79ac492ba7b653
	secondMultiplier = 0x1c69b3f74ac4ae35
)

// mix is the bijective finaliser of SplitMix64, with moremur's constants.
func mix(z uint64) uint64 {
	z = (z ^ z>>27) * firstMultiplier
	z = (z ^ z>>33) * secondMultiplier
	return z ^ z>>27
}

// NewKey returns the root key of a seed.
func NewKey(seed uint64) Key { return Key(golden).With(seed) }

// At returns word i of the key's table.
func (k Key) At(i uint64) uint64 { return mix(uint64(k) + i*golden) }

// With derives a key that is unrelated to k's table and to the keys of other values.
func (k Key) With(v uint64) Key { return Key(mix(mix(^uint64(k)) ^ mix(v+golden))) }

// WithFloat derives a key from a number.
func (k Key) WithFloat(v float64) Key { return k.With(math.Float64bits(v)) }

// WithText derives a key from a name.
func (k Key) WithText(text string) Key {
	for _, b := range []byte(text) {
		k = k.With(uint64(b))
	}
	return k.With(uint64(len(text)))
}

// Stream reads a key's table in order. A pointer to it is a rand.Source.
type Stream struct{ state uint64 }

// Stream starts reading the key's table.
func (k Key) Stream() Stream { return Stream{uint64(k)} }

// Rand wraps the key's stream in the standard library's distributions.
func (k Key) Rand() *rand.Rand {
	s := k.Stream()
	return rand.New(&s)
}

// Uint64 returns the next word.
func (s *Stream) Uint64() uint64 {
	s.state += golden
	return mix(s.state)
}

// Float64 returns the next number, uniform on [0, 1).
func (s *Stream) Float64() float64 { return Unit(s.Uint64()) }

// Unit maps a word to [0, 1).
func Unit(word uint64) float64 { return float64(int64(word>>11)) * 0x1p-53 }

// Sign maps a word to −1 or +1, by its leading bit.
func Sign(word uint64) int8 { return 2*int8(word>>63) - 1 }
