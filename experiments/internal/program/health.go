package program

import (
	"fmt"
	"time"
)

// When a program is hopeless. One that fails on half its graphs fails the first ten in one run of a thousand.
const (
	mostFailures = 10
	// Fewer failures will do if they have taken long, as those that reach the timeout do.
	fewestFailures = 3
	mostWasted     = 5 * time.Second
	// mostFailedStarts in a row allow for a passing fault of the machine.
	mostFailedStarts = 3
)

// health follows a program through one run. Its methods return the reason to stop the run, if there is one.
type health struct {
	hasAnswered bool
	// first is the run's first graphs, in the order in which they were taken up. Failures can be much quicker than
	// answers, so the first to end would mislead.
	first        []*attempt
	failedStarts int // in a row
}

// attempt is the work on one graph.
type attempt struct {
	failed bool
	took   time.Duration
}

// begin notes an attempt. A resumed run begins with the trials that failed before, so retries do not count.
func (h *health) begin(isRetry bool) *attempt {
	a := &attempt{}
	if !isRetry && len(h.first) < mostFailures {
		h.first = append(h.first, a)
	}
	return a
}

func (h *health) failed(a *attempt, took time.Duration) (reason string) {
	*a = attempt{failed: true, took: took}
	if h.hasAnswered {
		return ""
	}
	failures := 0
	var wasted time.Duration
	for _, early := range h.first {
		if !early.failed {
			break
		}
		failures++
		wasted += early.took
	}
	slow := failures >= fewestFailures && wasted >= mostWasted
	if failures < mostFailures && !slow {
		return ""
	}
	return fmt.Sprintf("failed on each of its first %d graphs", failures)
}

func (h *health) failedToStart(a *attempt) (reason string) {
	a.failed = true
	h.failedStarts++
	if h.failedStarts < mostFailedStarts {
		return ""
	}
	return fmt.Sprintf("failed %d times in a row", h.failedStarts)
}
