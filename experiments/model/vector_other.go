//go:build !amd64 || purego

package model

import "github.com/geosweep/geosweep/experiments/space"

func lookUpVector(_ *table, _ *batch, _, _ space.Subset) (done int) { return 0 }
