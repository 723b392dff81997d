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

// health counts a program's failures in one run.
type health struct {
	hasAnswered  bool
	failures     int
	wasted       time.Duration // on those
	failedStarts int           // in a row
}

// failed records a failed request, and returns a reason to stop, if there is one. A resumed run begins with the trials
// that failed before, so retries do not count.
func (h *health) failed(took time.Duration, isRetry bool) (reason string) {
	if h.hasAnswered || isRetry {
		return ""
	}
	h.failures++
	h.wasted += took
	slow := h.failures >= fewestFailures && h.wasted >= mostWasted
	if h.failures < mostFailures && !slow {
		return ""
	}
	return fmt.Sprintf("failed on each of its first %d graphs", h.failures)
}

// launched is the same for an attempt to start a process.
func (h *health) launched(started bool) (reason string) {
	if started {
		h.failedStarts = 0
		return ""
	}
	h.failedStarts++
	if h.failedStarts < mostFailedStarts {
		return ""
	}
	return fmt.Sprintf("failed %d times in a row", h.failedStarts)
}
