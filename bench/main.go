// Command bench times geosweep on one core, and prints a Markdown table. Run it with "make bench".
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"time"
)

var (
	program = flag.String("program", "bin/geosweep", "the program to time")
	python  = flag.String("python", "python3", "a Python with numpy, scipy, freud, igraph and pandas")
	only    = flag.String("only", "", "run the sections whose names match this `pattern`")
	scaling = flag.String("scaling", "", "time the shapes, measures and estimators that match this `pattern` instead")
	answer  = flag.Bool("answer", false, "be the estimator that the section programs starts")
)

// section prints some rows of the table.
type section struct {
	name string
	run  func()
}

// The sections that measure a command's memory come before those that work in this process, since Linux starts a
// child's peak at that of its parent.
var sections = []section{
	{"small", small},
	{"large", large},
	{"curve", curve},
	{"growth", growth},
	{"bounds", bounds},
	{"multiscale", multiscale},
	{"bundled", bundled},
	{"communities", communities},
	{"unlocated", unlocated},
	{"files", files},
	{"harness", overhead},
	{"resume", resume},
	{"programs", programs},
}

// scratch holds all the files of this run.
var scratch string

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	if *answer {
		answerAtOnce()
		return
	}
	scratch = must(os.MkdirTemp("", "geosweep-bench"))
	defer func() { check(os.RemoveAll(scratch)) }()
	if *scaling != "" {
		printScaling(regexp.MustCompile(*scaling))
		return
	}
	pattern := regexp.MustCompile(*only)
	chosen := slices.DeleteFunc(sections, func(s section) bool { return !pattern.MatchString(s.name) })
	if len(chosen) == 0 {
		log.Panicf("no section matches %q: docs/benchmarks.md lists them", *only)
	}
	fmt.Println("| job | geosweep | compared with | ratio | target | met | check |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, s := range chosen {
		s.run()
	}
}

// check ends the benchmark at an error. It panics, so that the scratch folder is still removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// newFolder returns an empty folder, which lasts until the benchmark ends.
func newFolder() string { return must(os.MkdirTemp(scratch, "")) }

// fastest returns the least seconds that some work takes, since other work only ever adds time. Each round starts
// without the memory of the last, as a command does.
func fastest(rounds int, work func()) float64 {
	least := math.Inf(1)
	for range rounds {
		debug.FreeOSMemory()
		start := time.Now()
		work()
		least = min(least, time.Since(start).Seconds())
	}
	return least
}

// target is the range in which a ratio should lie.
type target struct {
	least, most float64
	text        string
}

func atLeast(bound float64) target { return target{bound, math.Inf(1), fmt.Sprint("≥ ", bound)} }
func atMost(bound float64) target  { return target{math.Inf(-1), bound, fmt.Sprint("≤ ", bound)} }

// row is a line of the table.
type row struct {
	job, own, other string
	ratio           float64
	target          target
	check           string // shows that the job was done
}

// against returns the row of a job whose time should be at most some multiple of another's.
func against(job string, seconds float64, other string, otherSeconds, most float64) row {
	other += " " + duration(otherSeconds)
	return row{job: job, own: duration(seconds), other: other, ratio: seconds / otherSeconds, target: atMost(most)}
}

func (r row) print() {
	met := "**no**"
	if r.target.least <= r.ratio && r.ratio <= r.target.most {
		met = "yes"
	}
	fmt.Printf("| %s | %s | %s | %.3g | %s | %s | %s |\n", r.job, r.own, r.other, r.ratio, r.target.text, met, r.check)
}

func duration(seconds float64) string {
	if seconds < 1e-4 {
		return fmt.Sprintf("%.3g µs", 1e6*seconds)
	}
	if seconds < 1 {
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	}
	return fmt.Sprintf("%.3g s", seconds)
}
