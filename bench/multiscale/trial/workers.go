package main

import (
	"runtime"

	"github.com/geosweep/geosweep/experiments/detect"
)

func init() {
	adjust = func(in *detect.Input) { in.Workers = runtime.GOMAXPROCS(0) }
}
