package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/geosweep/geosweep/harness"
)

// Plain lines come after the first pause, and then ever more rarely, down to one in the longest.
const (
	firstPause   = 5 * time.Second
	longestPause = 5 * time.Minute
)

// progressMeter shows a run's progress: as a bar on a terminal, and as occasional lines elsewhere.
type progressMeter struct {
	w        io.Writer
	deadline time.Time
	subject  string    // starts each line
	round    time.Time // when the trials now running began
	tried    int       // of them, when last shown
	start    time.Time
	nextLine time.Duration
	bar      *progressbar.ProgressBar
}

func newProgressMeter(w io.Writer, deadline time.Time) *progressMeter {
	m := &progressMeter{w: w, deadline: deadline, start: time.Now(), nextLine: firstPause}
	file, isFile := w.(*os.File)
	if isFile && term.IsTerminal(int(file.Fd())) || os.Getenv("GEOSWEEP_PROGRESS") == "bar" { // as a notebook asks
		m.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
	}
	return m
}

const barSteps = 1000

func (m *progressMeter) show(p harness.Progress) {
	elapsed, tried := time.Since(m.start), p.Ran+p.Failed
	done, total := p.Reused+tried, p.Reused+tried+p.Left
	text := m.subject + fmt.Sprintf("%s of %s", count(done), counted(total, "trial"))
	if p.Failed > 0 {
		text += fmt.Sprintf(", %s failed", count(p.Failed))
	}
	if tried == 0 && (m.round.IsZero() || m.tried > 0) {
		m.round = time.Now()
	}
	if m.tried = tried; tried > 0 {
		left := time.Since(m.round).Seconds() * float64(p.Left) / float64(tried)
		if !m.deadline.IsZero() {
			left = max(0, min(left, time.Until(m.deadline).Seconds()))
		}
		text += ", " + duration(left) + " left"
	}
	switch {
	case m.bar != nil && p.Left > 0:
		m.bar.Describe(text)
		_ = m.bar.Set(int(barSteps * float64(done) / float64(total))) // a bar that cannot be drawn must not stop a run
	case m.bar == nil && elapsed >= m.nextLine:
		fmt.Fprintln(prose{m.w}, text)
		m.nextLine = elapsed + min(elapsed, longestPause)
	}
}

// clear takes the bar off the terminal.
func (m *progressMeter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
