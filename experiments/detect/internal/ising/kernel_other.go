//go:build purego || !(amd64 || arm64)

package ising

func vectorVersions() []version { return nil }
