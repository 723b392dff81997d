//go:build !amd64 || purego

package percolate

import "github.com/geosweep/geosweep/experiments/space"

func join(f *forest, edges []space.Pair) { f.joinPortable(edges) }

func fill(open []openPage, edges []space.Pair, stageOf []uint32) (done, stage int) {
	return fillPortable(open, edges, stageOf)
}
