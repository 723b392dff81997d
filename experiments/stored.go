package experiments

import (
	"io"

	"github.com/geosweep/geosweep/experiments/internal/folder"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/summary"
)

// Status returns how far the work in an output folder is, also while it runs. The report has no Table or Thresholds.
func Status(dir string) (*Report, error) {
	r := &Report{Dir: dir}
	_, _, err := r.read(harness.KeepCounts, harness.KeepCounts)
	return r, err
}

// Export writes every trial's values in an output folder as CSV: those of its sweep, then those of its bounds. The
// report is as that of [Status].
func Export(w io.Writer, dir string) (*Report, error) {
	r := &Report{Dir: dir}
	main, searched, err := r.read(harness.KeepValues, harness.KeepValues)
	if err != nil {
		return nil, err
	}
	if r.HasSweep() {
		return r, summary.Export(w, main, searched.Results)
	}
	return r, summary.Export(w, main)
}

// Rebuild merges the journals of other output folders into dir, then writes its tables and figures again. It reports
// the sweep that was last run in dir or, if dir is new, in the first of the others. Formats are as in [RunOptions].
func Rebuild(dir string, others, formats []string) (*Report, error) {
	if err := CheckFormats(formats); err != nil {
		return nil, err
	}
	if err := folder.Merge(dir, others); err != nil {
		return nil, err
	}
	r := &Report{Dir: dir}
	if err := r.write(formats); err != nil {
		return nil, err
	}
	return r, r.failure()
}
