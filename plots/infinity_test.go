package plots

import (
	"fmt"
	"math"
	"testing"
)

func TestAnInfinitePositionStandsApartAndAnInfiniteValueGetsAnArrow(t *testing.T) {
	inf := math.Inf(1)
	s := Series{X: []float64{0, 4, inf}, Y: []float64{inf, 2, 3}}
	c := curve{Series: s, axes: newChart(Panel{Series: []Series{s}}, 200).axes}
	ticks := c.x.ticks(6)
	got := fmt.Sprint(c.x.transform(inf), ticks[len(ticks)-1], c.stretches(c.places), c.leavesFrame(0))
	if want := "5 {+Inf ∞} [[1] [2]] true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
