//go:build !purego

package ising

import "golang.org/x/sys/cpu"

func vectorVersions() []version {
	var found []version
	if cpu.X86.HasAVX2 {
		found = append(found, version{"AVX2", runAVX2})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasAVX512BW {
		found = append(found, version{"AVX-512", func(k *kernel) {
			if k.pushes != nil {
				runAVX2(k)
			} else {
				runAVX512(k)
			}
		}})
	}
	return found
}

// runAVX2 is [kernel.portable], 16 lanes at a time.
//
//go:noescape
func runAVX2(k *kernel)

// runAVX512 is [kernel.portable] without a balance, all lanes at a time.
//
//go:noescape
func runAVX512(k *kernel)

// laneOfReplica is the inverse of [replicaOfLane].
//
//nolint:unused // the assembly reads it
var laneOfReplica = func() (lanes [replicas]uint16) {
	for lane := range lanes {
		lanes[replicaOfLane(lane)] = uint16(lane)
	}
	return lanes
}()
