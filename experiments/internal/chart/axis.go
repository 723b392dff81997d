package chart

import (
	"cmp"
	"math"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/number"
)

// site is where in a sweep a number belongs.
type site struct {
	point *point.Point   // for its functions and settings
	place *harness.Point // without what the number does not depend on
	// These are NaN where they do not apply.
	lambda, lambda0, distance float64
}

func siteAt(p *point.Point, place *harness.Point) site {
	return site{point: p, place: place, lambda: math.NaN(), lambda0: math.NaN(), distance: math.NaN()}
}

func (s site) at() site { return s }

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

// coordinate is a place on an axis: a number or a word. The zero value is no place.
type coordinate struct {
	isNumber bool
	number   float64
	word     string
}

func (a axis) of(s site) coordinate {
	switch a.rank {
	case connectionRank:
		return coordinate{word: s.place.Connection}
	case boundaryRank:
		return coordinate{word: s.place.Boundary}
	}
	if value := a.value(s); !math.IsNaN(value) {
		return coordinate{isNumber: true, number: value}
	}
	return coordinate{}
}

func (c coordinate) compare(other coordinate) int {
	if c.isNumber != other.isNumber {
		if c.isNumber {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(c.number, other.number), strings.Compare(c.word, other.word))
}
