//go:build !purego

package ising

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		update = updateAVX2
	}
}

// updateAVX2 is [bath.portable], eight replicas at a time.
//
//go:noescape
func updateAVX2(b *bath)
