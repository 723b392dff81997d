package theory

import (
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/space"
)

// cubeBall gives the share of the cube [−1, 1]^d that lies within a distance of its centre.
type cubeBall struct {
	d     int
	ball  float64   // the share within distance 1
	table []float64 // the share within √(i/cubeSteps)
}

// cubeSteps gives integrals to about a part in 10⁴.
const cubeSteps = 256

// newCubeBall adds one axis at a time: F_d(q) = ∫₀¹ F_{d−1}(q − u²) du.
func newCubeBall(d int) cubeBall {
	c := cubeBall{d: d, ball: connect.BallVolume(d) / math.Pow(2, float64(d))}
	if d == 1 {
		return c
	}
	lower := newCubeBall(d - 1)
	c.table = make([]float64, d*cubeSteps+1)
	for i := cubeSteps; i < len(c.table); i++ {
		for k := range cubeSteps {
			u := (float64(k) + 0.5) / cubeSteps
			c.table[i] += lower.share(math.Sqrt(float64(i)/cubeSteps-u*u)) / cubeSteps
		}
	}
	c.table[cubeSteps] = c.ball
	return c
}

func (c *cubeBall) share(r float64) float64 {
	if r <= 1 {
		share := c.ball
		for range c.d {
			share *= r
		}
		return share
	}
	at := r * r * cubeSteps
	if whole := int(at); whole < len(c.table)-1 {
		return c.table[whole] + (at-float64(whole))*(c.table[whole+1]-c.table[whole])
	}
	return 1
}

// TorusIntegral returns ∫ g(|x|) dx over a torus, which is the mean degree at λ = 1 of a graph with connection
// function g.
func TorusIntegral(g connect.Profile, w space.Window) float64 {
	half := w.Side / 2
	cube := newCubeBall(w.D)
	sum := g.IntegralTo(w.D, half)
	for i := cubeSteps; i < w.D*cubeSteps; i++ { // the corners, shell by shell
		from := math.Sqrt(float64(i) / cubeSteps)
		to := math.Sqrt(float64(i+1) / cubeSteps)
		sum += g.At(half*(from+to)/2) * (cube.share(to) - cube.share(from)) * w.Volume()
	}
	return sum
}
