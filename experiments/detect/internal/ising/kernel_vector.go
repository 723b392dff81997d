//go:build !purego && (amd64 || arm64)

package ising

// replicaOfLane is the order that [kernel] describes.
//
//nolint:unused // it fills the assembly's tables
func replicaOfLane(lane int) int { return lane/4 + [4]int{0, 16, 8, 24}[lane%4] }

// laneBits holds each lane's bit. In a vector of copies of the spins, even lanes see their low half and odd lanes
// their high half.
//
//nolint:unused // the assembly reads it
var laneBits = func() (masks [replicas]uint16) {
	for lane := range masks {
		masks[lane] = 1 << (replicaOfLane(lane) % 16)
	}
	return masks
}()
