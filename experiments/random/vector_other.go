//go:build !amd64 || purego

package random

func leadingAtPairsVector(Key, []uint32, []uint32, []int32, []int32) (done int) { return 0 }

func fillHalvesVector(Column, []uint32, []uint32, []uint32) (done int) { return 0 }
