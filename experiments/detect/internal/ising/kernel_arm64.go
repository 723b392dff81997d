//go:build !purego

package ising

// Every arm64 processor has NEON.
func vectorVersions() []version { return []version{{"NEON", runNEON}} }

// runNEON is [kernel.portable], eight lanes at a time.
//
//go:noescape
func runNEON(k *kernel)
