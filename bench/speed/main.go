//go:build unix

// Command speed times the built program beside its peers, and prints Markdown tables. Run it with "make bench".
package main

import (
	"flag"
	"fmt"
	"regexp"

	"gonum.org/v1/gonum/floats"
)

var (
	program = flag.String("program", "bin/geosweep", "the program to time")
	python  = flag.String("python", "python3", "a Python with numpy, scipy, freud and igraph")
	only    = flag.String("only", "", "run only the parts that match this `pattern`")
)

var parts = []struct {
	name string
	run  func()
}{{"percolation", percolation}, {"curve", curve}, {"growth", growth}, {"bounds", bounds}, {"multiscale", multiscale}}

func main() {
	flag.Parse()
	pattern := regexp.MustCompile(*only)
	fmt.Print("| job | geosweep | compared with | ratio | target | met | check |\n|---|---|---|---|---|---|---|\n")
	for _, part := range parts {
		if pattern.MatchString(part.name) {
			part.run()
		}
	}
	fmt.Println()
}

// target bounds a ratio from below or from above.
type target struct {
	sign  string
	bound float64
}

func atLeast(bound float64) target { return target{"≥", bound} }
func atMost(bound float64) target  { return target{"≤", bound} }

func row(job, ours, other string, ratio float64, t target, checked string) {
	met := "**no**"
	if t.sign == "≥" && ratio >= t.bound || t.sign == "≤" && ratio <= t.bound {
		met = "yes"
	}
	fmt.Printf("| %s | %s | %s | %.3g | %s %g | %s | %s |\n", job, ours, other, ratio, t.sign, t.bound, met, checked)
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	}
	return fmt.Sprintf("%.3g s", seconds)
}

func (p peer) String() string { return p.name + " " + duration(p.seconds) }

// The models, each near its percolation threshold.
var (
	disk2  = job{d: 2, in: 1, lambdas: []float64{1.436}, measure: "percolation"}
	models = []struct {
		name string
		job
	}{
		{"disk, d = 2", disk2},
		{"noisy disk, d = 2", job{d: 2, in: 0.8, out: 0.2, lambdas: []float64{1.863}, measure: "percolation"}},
		{"disk, d = 3", job{d: 3, in: 1, lambdas: []float64{0.653}, measure: "percolation"}},
		{"noisy disk, d = 3", job{d: 3, in: 0.8, out: 0.2, lambdas: []float64{0.896}, measure: "percolation"}},
	}
)

func (j job) sized(nodes float64, trials int) job {
	j.nodes, j.trials = nodes, trials
	return j
}

func beside(name string, j job, peerTrials int, t target) {
	ours, other := j.perTrial(), j.percolationPeer(peerTrials)
	row(name, duration(ours.seconds), other.String(), other.seconds/ours.seconds, t,
		fmt.Sprintf("giant fraction %.2f and %.2f", ours.last("giant_fraction", 2), other.result))
}

func percolation() {
	for _, m := range models {
		beside(m.name+", 10⁴ nodes", m.sized(1e4, 4000), 150, atLeast(8))
		beside(m.name+", 10⁶ nodes", m.sized(1e6, 40), 2, atLeast(8))
	}
}

func curve() {
	j := disk2
	j.lambdas = floats.Span(make([]float64, 40), 0.5*1.436, 1.5*1.436)
	beside("curve of 40 λ, disk, d = 2, 10⁴ nodes", j.sized(1e4, 1500), 5, atLeast(100))
	beside("curve of 40 λ, disk, d = 2, 10⁵ nodes", j.sized(1e5, 150), 1, atLeast(100))
}

func growth() {
	j := disk2.sized(1e5, 1000)
	one, two := j.run("run", 1), j.run("run", 2)
	row("two workers, 1,000 trials of 10⁵ nodes", duration(two.seconds), "one worker "+duration(one.seconds), one.seconds/two.seconds, atLeast(1.8),
		fmt.Sprint("same summary: ", one.summary == two.summary))
	for _, m := range []int{0, 2} {
		name := models[m].name + ", 10⁷ nodes"
		small, large := models[m].sized(1e6, 40).steadily(), models[m].sized(1e7, 4).steadily()
		row(name, duration(large.seconds), "10⁶ nodes "+duration(small.seconds), large.seconds/small.seconds, atMost(12), "")
		row(name+": bytes a node", fmt.Sprintf("%.0f MB at the peak", large.bytes/1e6), "", large.bytes/1e7, atMost(64), "")
	}
}

func bounds() {
	j := disk2.sized(1e6, 1)
	ours, other := j.run("bounds", 1, "--precision", "0.001", "--certify", "0"), j.percolationPeer(3)
	row("`lambda1` of the disk, d = 2, to ±0.1%", duration(ours.seconds), fmt.Sprintf("a trial of 10⁶ nodes, %s", other), ours.seconds/other.seconds, atMost(20),
		fmt.Sprintf("[%.4f, %.4f]", ours.last("lambda1", 3), ours.last("lambda1", 4)))
}

func multiscale() {
	j := job{d: 2, in: 0.8, out: 0.2, lambdas: []float64{4}, measure: "overlap"}
	small, large, leiden := j.sized(1e5, 10).steadily(), j.sized(1e6, 2).steadily(), fastestPeer("leiden", 1e6/4, 4)
	const name = "`multiscale`, noisy disk, λ = 4, 10⁶ nodes"
	row(name, duration(large.seconds), leiden.String(), large.seconds/leiden.seconds, atMost(3), fmt.Sprintf("overlap %.3f", large.last("overlap_multiscale", 2)))
	row(name, duration(large.seconds), "10⁵ nodes "+duration(small.seconds), large.seconds/small.seconds, atMost(12), "")
	row(name+": GB", fmt.Sprintf("%.0f MB at the peak", large.bytes/1e6), "", large.bytes/1e9, atMost(1), "")
}
