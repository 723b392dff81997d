package main

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"runtime"

	"github.com/geosweep/geosweep/experiments/detect"
)

const twoCoreTarget = 1.6

// compareCores prints what a second core gains in each setting.
func (f folder) compareCores(ctx context.Context) error {
	fmt.Printf("\n| `detect` | nodes | one core | two cores | speed-up, ≥ %g | same labels | met |\n", twoCoreTarget)
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, s := range append([]setting{noisyDisk}, others...) {
		if err := f.timeTwoCores(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// timeTwoCores times one core and two by turns.
func (f folder) timeTwoCores(ctx context.Context, s setting) error {
	sample, err := s.draw(ctx)
	if err != nil {
		return err
	}
	if err := f.store(sample.Graph); err != nil {
		return err
	}
	size := sample.Graph.Len()
	var results [2]detect.Result
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for round := range 2 * *repeats {
		k := round % 2
		runtime.GOMAXPROCS(1 + k)
		seconds, err := timed(func() (err error) {
			results[k], err = f.detect(ctx)
			return err
		})
		if err != nil {
			return err
		}
		least[k] = min(least[k], seconds)
	}
	speedUp, same := least[0]/least[1], reflect.DeepEqual(results[0], results[1])
	fmt.Printf("| %s | %d | %.2f s | %.2f s | %.2f | %s | %s |\n",
		s.name, size, least[0], least[1], speedUp, yesOrNo(same), yesOrNo(same && speedUp >= twoCoreTarget))
	return nil
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "**no**"
}
