package theory

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
	"gonum.org/v1/gonum/stat"
)

func noisyDisk(radius float64) connect.Pair {
	return connect.Pair{In: connect.Disk{P: 0.8, Radius: radius}, Out: connect.Disk{P: 0.2, Radius: radius}}
}

func mustLambda2(t *testing.T, functions connect.Pair, d int) UpperBound {
	t.Helper()
	b, err := Lambda2(t.Context(), functions, d)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestLambda2OfTheNoisyDisk(t *testing.T) {
	if h := hellinger(channel{0.8, 0.2}, channel{0.8, 0.2}); math.Abs(h-0.067048) > 1e-6 {
		t.Errorf("h = %g", h)
	}
	for d, want := range map[int]float64{2: 52.1, 3: 91.6} {
		b := mustLambda2(t, noisyDisk(1), d)
		// The references come from a coarser search, whose integral also errs low.
		if math.Abs(b.Lambda/want-1) > 0.005 || b.Floor > b.Lambda || b.Lambda > 1.015*b.Floor {
			t.Errorf("d = %d: %+v, want %g", d, b, want)
		}
		doubled := mustLambda2(t, noisyDisk(2), d)
		if math.Abs(doubled.Lambda*math.Pow(2, float64(d))/b.Lambda-1) > 1e-3 {
			t.Errorf("d = %d: doubling the radius gives %g from %g", d, doubled.Lambda, b.Lambda)
		}
	}
}

// slowWitness returns the integrand of c(1, ρ) at z, straight from its definition.
func slowWitness(functions connect.Pair, z []float64, anchor float64) float64 {
	across := 0.0
	for _, x := range z[1:] {
		across += x * x
		if math.Abs(x) >= min(z[0], 1-z[0]) {
			return 0
		}
	}
	r1, r2, least := math.Sqrt(z[0]*z[0]+across), math.Sqrt((1-z[0])*(1-z[0])+across), 1.0
	if min(r1, r2) <= anchor {
		return 0
	}
	for i := range 25 {
		var a, b channel
		a.in, a.out = functions.At(r1 + anchor*(float64(i/5)/2-1))
		b.in, b.out = functions.At(r2 + anchor*(float64(i%5)/2-1))
		least = min(least, hellinger(a, b))
	}
	return least
}

func TestWitnessIntegralEnclosesMonteCarlo(t *testing.T) {
	draw := random.NewKey(1).Rand()
	for _, functions := range []connect.Pair{
		noisyDisk(1),
		{In: connect.Gaussian{P: 1, Scale: 1}, Out: connect.Gaussian{P: 0.9, Scale: 0.5}},
		{In: connect.Disk{P: 0.9, Radius: 1.1}, Out: connect.Disk{P: 0.9, Radius: 0.4}},
	} {
		for _, d := range []int{2, 3, 5} {
			values, z := make([]float64, 20_000), make([]float64, d)
			for i := range values {
				for axis := range z {
					z[axis] = draw.Float64() - 0.5
				}
				z[0] += 0.5
				values[i] = slowWitness(functions, z, 0.15)
			}
			want, deviation := stat.MeanStdDev(values, nil)
			noise := 3.5 * stat.StdErr(deviation, float64(len(values)))
			w := witnesses{functions, d, newCubeBall(d - 1)}
			low, high := w.newTable(1, 400, errLow).integral(0.15), w.newTable(1, 400, errHigh).integral(0.15)
			if low > want+noise || high < want-noise || high > 1.15*low {
				t.Errorf("%T in d = %d: from %g to %g, want %g ± %g", functions.In, d, low, high, want, noise)
			}
		}
	}
}

func TestLambda2IsFiniteForAwkwardShapes(t *testing.T) {
	heavy := func(p float64) connect.Func { return connect.PowerLaw{P: p, Scale: 1, Exponent: 2.1} }
	short := func(p float64) connect.Func { return connect.Exponential{P: p, Scale: 1e-3} }
	for _, c := range []struct {
		functions connect.Pair
		d         int
	}{
		{connect.Pair{In: connect.Annulus{P: 0.9, Inner: 0.97, Radius: 1}, Out: connect.Zero{}}, 2},
		{connect.Pair{In: heavy(0.8), Out: heavy(0.2)}, 2},
		{connect.Pair{In: short(0.51), Out: short(0.5)}, 6},
	} {
		b := mustLambda2(t, c.functions, c.d)
		lambda0 := 1 / c.functions.Info().Integral(c.d, 0)
		if !(b.Lambda > lambda0 && b.Floor <= b.Lambda && b.Lambda < 4*b.Floor) {
			t.Errorf("%+v: %+v", c, b)
		}
	}
}

func TestTorusIntegralOfAGaussianIsAProduct(t *testing.T) {
	g := connect.Pair{In: connect.Gaussian{P: 1, Scale: 1}, Out: connect.Zero{}}.Info()
	for _, d := range []int{1, 2, 3, 6} {
		got := TorusIntegral(g, space.Window{D: d, Side: 2, Torus: true})
		want := math.Pow(math.SqrtPi*math.Erf(1), float64(d))
		if math.Abs(got/want-1) > 1e-4 {
			t.Errorf("d = %d: %g, want %g", d, got, want)
		}
	}
}

func TestExactRecoveryOfLogarithmicDisks(t *testing.T) {
	const n = 5000
	for d := 2; d <= 3; d++ {
		got := ExactRecovery(noisyDisk(math.Pow(math.Log(n), 1/float64(d))), d, n)
		// 1 − √(0.8·0.2) − √(0.2·0.8) = 0.2
		if want := 1 / (0.2 * connect.BallVolume(d)); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("d = %d: %g, want %g", d, got, want)
		}
	}
}

func ExampleLambda2() {
	functions := connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}}
	bound, err := Lambda2(context.Background(), functions, 2)
	if err != nil {
		panic(err)
	}
	fmt.Printf("solvable above λ = %.0f\n", bound.Lambda)
	// Output: solvable above λ = 52
}

func BenchmarkLambda2(b *testing.B) {
	gaussians := connect.Pair{In: connect.Gaussian{P: 0.9, Scale: 1}, Out: connect.Gaussian{P: 0.1, Scale: 1}}
	for name, functions := range map[string]connect.Pair{"disk": noisyDisk(1), "gaussian": gaussians} {
		for _, d := range []int{2, 6} {
			b.Run(fmt.Sprintf("%s/d=%d", name, d), func(b *testing.B) {
				for b.Loop() {
					if _, err := Lambda2(b.Context(), functions, d); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
