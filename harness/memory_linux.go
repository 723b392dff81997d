package harness

import (
	"math"
	"syscall"
)

// runtimeReserve is the address space that Go's runtime reserves and never fills.
const runtimeReserve = 1800 << 20

// addressSpace returns what "ulimit -v" leaves for the heap.
func addressSpace() uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil {
		return math.MaxUint64
	}
	// A process that has started under a low limit has some room, whatever the usual reserve.
	least := limit.Cur / 8
	if limit.Cur < runtimeReserve {
		return least
	}
	return max(least, limit.Cur-runtimeReserve)
}
