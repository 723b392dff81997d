//go:build !amd64 || purego

package space

func scanRowVector(*rowScan) {}

func pickVector([]Pair, Candidates, Subset) (words, count int) { return 0, 0 }

func refineCellsVector([]uint32, []uint32, uint32, uint64) (done int) { return 0 }
