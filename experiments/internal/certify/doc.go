// Package certify proves, with 99.99% confidence, that community detection is solvable at an intensity.
//
// Space is tiled with cubes, the blocks, and each block is labelled by itself. A theorem says that detection is
// solvable if two neighbouring blocks are given the wrong relative sign with probability at most [MaxBadRate], and a
// block's mean overlap is at least [MinOverlap]. docs/certified-bound.md has the proof, whose finite lemmas and
// decoder are among this package's tests.
//
// A [Trial] draws one pair of blocks. An [Attempt] judges a sequence of trials with two sequential tests. [Search]
// chooses ever larger attempts at ever lower intensities, and has a [Lab] run and store their trials.
package certify

// The theorem's conditions.
const (
	MaxBadRate = 0.01
	MinOverlap = 0.3
)
