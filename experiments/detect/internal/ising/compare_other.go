//go:build !amd64 || purego

package ising

func compare(histories []history, i int32, row []link, safe []int32) (best match, found int) {
	return comparePortable(histories, i, row, safe)
}
