package chart

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/plots"
)

func TestRegionsFollowTheBestBounds(t *testing.T) {
	inf := math.Inf(1)
	at := func(kind string, x float64) mark { return mark{Mark: plots.Mark{X: x}, kind: kind} }
	for want, marks := range map[string][]mark{
		"-Inf 2.5 | 2.5 52 | 52 +Inf": {at("lower", 0.5), at("lower", 2.5), at("measured", 3), at("upper", 52)},
		"-Inf 1.5 | 1.5 +Inf":         {at("lower", 1.5), at("upper", 1.5)},
		"-Inf +Inf":                   {at("lower", 0.8), at("lower", inf), at("upper", inf)},
		"-Inf 0.5":                    {at("lower", 0.5)},
	} {
		var got []string
		for _, r := range regions(marks) {
			got = append(got, fmt.Sprint(r.From, r.To))
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("regions %v, want %s", got, want)
		}
	}
}

func TestExactThresholdOfLogarithmicDisks(t *testing.T) {
	const n, a, b = 5000, 0.9, 0.2
	for d := 2; d <= 3; d++ {
		radius := math.Pow(math.Log(n), 1/float64(d))
		f := connect.Pair{In: connect.Disk{P: a, Radius: radius}, Out: connect.Disk{P: b, Radius: radius}}
		if got := exactThreshold(f, d, n) * connect.BallVolume(d) * (1 - math.Sqrt(a*b) - math.Sqrt((1-a)*(1-b))); math.Abs(got-1) > 1e-9 {
			t.Errorf("d = %d: %g, want 1", d, got)
		}
	}
}
