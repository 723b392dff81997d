package fit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

func ExampleFunctions() {
	ctx := context.Background()
	m := model.Model{
		Window:    space.NewWindow(2, 1000, false),
		Functions: connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}},
	}
	sampler, err := model.NewSampler(m)
	if err != nil {
		log.Fatal(err)
	}
	sample, err := sampler.Draw(ctx, m.Key(1, 0), 4)
	if err != nil {
		log.Fatal(err)
	}
	f, err := fit.Functions(ctx, sample.Graph, random.NewKey(1))
	if err != nil {
		log.Fatal(err)
	}
	in, out := f.Functions.At(0.5)
	fmt.Printf("communities: %v; %s with %.1f and %.1f up to %.2f\n",
		f.Communities(), f.In.Shape, in, out, f.Functions.Range())
	// Output: communities: true; disk with 0.8 and 0.2 up to 1.00
}
