//go:build !purego

package percolate

import "github.com/geosweep/geosweep/experiments/space"

// These two loops take half of a curve's time. In assembly they need half the instructions, because they check no
// index and keep everything in registers.

// join is [forest.joinPortable].
//
//go:noescape
func join(f *forest, edges []space.Pair)

// fill is [fillPortable].
//
//go:noescape
func fill(open []openPage, edges []space.Pair, stageOf []uint32) (done, stage int)
