//go:build !amd64 || purego

package percolate

import "github.com/geosweep/geosweep/experiments/space"

func join(f *forest, edges []space.Pair) {
	if len(f.links) > cachedNodes {
		fetch(f, edges)
	}
	f.joinPortable(edges)
}

// fetch reads the nodes of some edges. These reads do not wait for each other as those of join do, so the processor
// overlaps their trips to memory. Inlining would let the compiler drop them.
//
//go:noinline
func fetch(f *forest, edges []space.Pair) (sum uint32) {
	for _, e := range edges {
		sum += uint32(f.links[e.I]+f.links[e.J]) + f.x[e.I] + f.x[e.J]
	}
	return sum
}

func fill(open []openPage, edges []space.Pair, stageOf []uint32) (done, stage int) {
	return fillPortable(open, edges, stageOf)
}
