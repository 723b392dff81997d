//go:build unix

package main

import (
	"fmt"
	"math"
)

// target is the range in which a ratio should lie.
type target struct {
	least, most float64
	text        string
}

func atLeast(bound float64) target { return target{bound, math.Inf(1), fmt.Sprint("≥ ", bound)} }
func atMost(bound float64) target  { return target{0, bound, fmt.Sprint("≤ ", bound)} }

// row is a line of the table.
type row struct {
	job, own, other string
	ratio           float64
	target          target
	check           string // shows that the job was done
}

func printHeader() {
	fmt.Println("| job | geosweep | compared with | ratio | target | met | check |")
	fmt.Println("|---|---|---|---|---|---|---|")
}

func (r row) print() {
	met := "**no**"
	if r.target.least <= r.ratio && r.ratio <= r.target.most {
		met = "yes"
	}
	fmt.Printf("| %s | %s | %s | %.3g | %s | %s | %s |\n", r.job, r.own, r.other, r.ratio, r.target.text, met, r.check)
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	}
	return fmt.Sprintf("%.3g s", seconds)
}
