//go:build !linux

package space

func preferHugePages[T any]([]T) {}
