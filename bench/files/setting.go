package main

import (
	"context"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// setting is a model in a box, with a share of the nodes.
type setting struct {
	name          string
	d             int
	lambda, share float64
	functions     connect.Pair
}

func disks(in, out float64) connect.Pair {
	return connect.Pair{In: connect.Disk{P: in, Radius: 1}, Out: connect.Disk{P: out, Radius: 1}}
}

var (
	noisyDisk = setting{"disk 0.8 / 0.2, d = 2, λ = 4", 2, 4, 1, disks(0.8, 0.2)}
	// others are only timed on one core and two.
	others = []setting{
		{"disk 0.8 / 0.2, d = 3, λ = 2.2", 3, 2.2, 1, disks(0.8, 0.2)},
		{"disk 0.7 / 0.5, d = 2, λ = 20", 2, 20, 0.2, disks(0.7, 0.5)},
		{"Gaussian, d = 2, λ = 4", 2, 4, 0.3, connect.Pair{
			In: connect.Gaussian{P: 0.8, Scale: 1}, Out: connect.Gaussian{P: 0.2, Scale: 1},
		}},
	}
)

func (s setting) draw(ctx context.Context) (*model.Sample, error) {
	volume := *nodes * s.share / s.lambda
	m := model.Model{Window: space.NewWindow(s.d, volume, false), Functions: s.functions}
	sampler, err := model.NewSampler(m)
	if err != nil {
		return nil, err
	}
	return sampler.Draw(ctx, m.Key(1, 0), s.lambda)
}
