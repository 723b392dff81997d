//go:build !amd64 || purego

package model

func lookUpVector(*Band, []float32, []uint32) (done int) { return 0 }
