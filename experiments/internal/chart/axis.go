package chart

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/harness/summary"
)

// site is where in a sweep a number belongs.
type site struct {
	report *Report
	point  *point.Resolved // for its functions and settings
	place  *harness.Point  // without what the number does not depend on
	// These are NaN where they do not apply.
	lambda, lambda0, distance float64
}

func (r *Report) siteAt(p *point.Resolved, place *harness.Point) site {
	return site{report: r, point: p, place: place, lambda: math.NaN(), lambda0: math.NaN(), distance: math.NaN()}
}

// rank orders the axes. One may depend on those of lower rank, as λ = 2·λ₀ does on a param.
type rank int

const (
	connectionRank rank = iota
	dimensionRank
	boundaryRank
	paramRank
	noiseRank
	volumeRank
	lambdaRank
	distanceRank
)

// axis is something in which sites differ.
type axis struct {
	rank   rank
	column string // its name in tables and expressions
	symbol string // before a number; empty for an axis of words
	label  string
}

var (
	connectionAxis = axis{connectionRank, "connection", "", "connection"}
	dimensionAxis  = axis{dimensionRank, "d", "d", "dimension d"}
	boundaryAxis   = axis{boundaryRank, "boundary", "", "boundary"}
	noiseAxis      = axis{noiseRank, "location_noise", "σ", "location noise σ"}
	volumeAxis     = axis{volumeRank, "n", "n", "volume n"}
	lambdaAxis     = axis{lambdaRank, "lambda", "λ", "intensity λ"}
	distanceAxis   = axis{distanceRank, "r", "r", "distance r"}
	// relativeAxis stands in for λ where a config gives it in multiples of λ₀.
	relativeAxis = axis{lambdaRank, "lambda/lambda0", "λ/λ₀", "λ/λ₀"}
)

func paramAxis(name string) axis {
	if name == noiseAxis.column {
		return noiseAxis
	}
	return axis{paramRank, name, name, name}
}

func (a axis) ofWords() bool { return a.symbol == "" }

// value is NaN where the site has none, as on an axis of words.
func (a axis) value(s site) float64 {
	switch a.rank {
	case dimensionRank:
		return float64(s.place.D)
	case volumeRank:
		return cmp.Or(s.place.N, math.NaN())
	case lambdaRank:
		if a != relativeAxis {
			return s.lambda
		}
		if !math.IsInf(s.lambda0, 1) {
			return number.Round(s.lambda/s.lambda0, typedDigits)
		}
	case distanceRank:
		return s.distance
	case paramRank, noiseRank:
		for _, p := range s.place.Params {
			if p.Name == a.column {
				return p.Value
			}
		}
	}
	return math.NaN()
}

// coordinate is a place on an axis: a number or a word.
type coordinate struct {
	number float64 // −Inf for none, which sorts first and, unlike NaN, equals itself
	word   string
}

var nowhere = coordinate{number: math.Inf(-1)}

func (c coordinate) isNumber() bool { return c.number != nowhere.number }

func (a axis) of(s site) coordinate {
	c := nowhere
	switch value := a.value(s); {
	case a.rank == connectionRank:
		c.word = s.place.Connection
	case a.rank == boundaryRank:
		c.word = s.place.Boundary
	case !math.IsNaN(value):
		c.number = value
	}
	return c
}

func (c coordinate) compare(other coordinate) int {
	return cmp.Or(cmp.Compare(c.number, other.number), strings.Compare(c.word, other.word))
}

// literal writes the coordinate as an expression would.
func (c coordinate) literal() string {
	switch {
	case c.isNumber():
		return summary.Exact(c.number)
	case c == nowhere:
		return ""
	}
	return strconv.Quote(c.word)
}
