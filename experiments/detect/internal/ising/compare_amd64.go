//go:build !purego

package ising

import "golang.org/x/sys/cpu"

// compare is [comparePortable], in which the compiler asks the processor about POPCNT before each use of it.
func compare(histories []history, i int32, row []link, safe []int32) (best match, found int) {
	if !cpu.X86.HasPOPCNT {
		return comparePortable(histories, i, row, safe)
	}
	least, found := comparePOPCNT(&histories[0], i, row, &safe[:len(row)+1][0])
	return unpackMatch(least), found
}

//go:noescape
func comparePOPCNT(histories *history, i int32, row []link, safe *int32) (least int64, found int)
