//go:build unix && !linux

package program

// detached finds nothing: only Linux lists its processes in /proc.
func detached(int) []int { return nil }
