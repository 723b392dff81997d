package experiments

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/chart"
	"github.com/geosweep/geosweep/experiments/internal/compare"
	"github.com/geosweep/geosweep/experiments/internal/folder"
	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/journal"
	"github.com/geosweep/geosweep/harness/summary"
)

// Threshold is a row of thresholds.csv.
type Threshold struct {
	Point              harness.Point // with n and boundary only where the value depends on them
	Name               string
	Kind               string // "lower", "upper", "measured" or "exact"
	Source             string // whose it is and how it was found
	threshold.Estimate        // its Value, Low, High and Note

	Estimator string               // whose threshold it is; empty for a bound
	Exponents *threshold.Exponents // of a simulated percolation threshold or an onset; else nil
}

// Report is what an output folder holds.
type Report struct {
	Dir string
	// Config, Points, Plan, Table and Work are those of the folder's sweep or, if it has none, of its bounds.
	Config *spec.Config
	Points []Point
	Plan   *harness.Plan
	Table  *summary.Table
	Work   []harness.Work // how far the trials are
	// Timings are the rows of timings.csv: Point, Lambda, Measure, Estimator, Trials and Seconds.
	Timings []compare.Timing

	// Thresholds are those of the sweep's models and of the bounds', each from its best evidence.
	Thresholds []Threshold
	SearchWork []harness.Work // how far the trials of the bounds are
	Failures   []summary.Failure
	Damage     []journal.Damage
	// Unplanned counts the stored results that the folder's plans do not ask for. They stay in the journal.
	Unplanned int

	Progress harness.Progress // of the run that made the report, if one did
	Files    []string         // that were written
	// Replaced is the path of an earlier config whose rows this run took out of the tables, if it did. Their trials
	// are still in the journal.
	Replaced string

	plans      folder.Plans
	ladders    []ladder.Ladder
	mostValues int // if not reportValues
}

// Limits on the values that a report holds in memory, at eight bytes each. The lower one keeps the memory
// of a running sweep level.
const (
	reportValues  = 100_000_000
	refreshValues = 1_000_000
)

// load reads the folder's plans, with the current version of each of the user's estimators.
func (r *Report) load() (err error) {
	if r.plans, err = folder.Load(r.Dir); err != nil {
		return err
	}
	main := r.plans.Sweep.Request
	if !r.HasSweep() {
		main = r.plans.Bounds.Request
	}
	r.Config, r.Points = main.Config, describePoints(main.Points)
	r.mostValues = cmp.Or(r.mostValues, reportValues)
	return r.plans.KeepCurrent(r.Dir)
}

// HasSweep reports whether the folder has a sweep, and not only bounds.
func (r *Report) HasSweep() bool { return r.plans.Sweep.Config != nil }

// read fills in how far the trials are. It returns those of the sweep, or else of the bounds, and the searches' apart.
func (r *Report) read(keep, keepSearched harness.Keep) (main *harness.Results, searched *search.Findings, err error) {
	if err := r.load(); err != nil {
		return nil, nil, err
	}
	if searched, err = r.plans.Findings(keepSearched, r.Dir); err != nil {
		return nil, nil, err
	}
	main = searched.Results
	r.SearchWork, r.Failures = main.Work(), summary.Failures(main)
	if r.HasSweep() {
		if main, err = harness.Read(r.plans.Sweep.Plan, keep, r.Dir); err != nil {
			return nil, nil, err
		}
		r.Failures = append(summary.Failures(main), r.Failures...)
	}
	r.Plan, r.Work, r.Damage, r.Unplanned = main.Plan, main.Work(), main.Damage(), main.Unplanned
	if !r.HasSweep() || len(r.SearchWork) == 0 {
		return main, searched, nil
	}
	both, err := harness.Read(&harness.Plan{Cells: slices.Concat(r.Plan.Cells, searched.Results.Plan.Cells)},
		harness.KeepCounts, r.Dir)
	if err != nil {
		return nil, nil, err
	}
	r.Unplanned = both.Unplanned
	return main, searched, nil
}

// derive reads the journal, and fills in the table and the thresholds. It never simulates.
func (r *Report) derive() error {
	main, searched, err := r.read(harness.KeepMeans, harness.KeepValues)
	if err != nil {
		return err
	}
	r.Table = summary.New(main)
	evidence := &ladder.Evidence{Searches: searched, Failures: r.Failures}
	if r.HasSweep() {
		r.Timings = compare.Timings(main)
		if err := compare.AddDifferences(r.Table, main, r.Config.Estimators, r.Dir, r.mostValues); err != nil {
			return err
		}
		curves, err := r.PerTrial(ladder.NeedsValues)
		if err != nil {
			return err
		}
		evidence.Sweep = measure.NewStored(curves)
	}
	r.ladders = ladder.Derive(r.plans.Models(), evidence)
	for _, l := range r.ladders {
		for _, t := range l.Thresholds {
			r.Thresholds = append(r.Thresholds, Threshold{
				Point: t.Point, Name: t.Name, Kind: t.Kind, Source: t.Source, Estimate: t.Estimate,
				Estimator: t.Estimator, Exponents: t.Exponents,
			})
		}
	}
	return nil
}

// PerTrial reads the values of the cells that the caller picks; see [harness.ReadValues].
func (r *Report) PerTrial(pick func(harness.Cell) bool) (*harness.Results, error) {
	return harness.ReadValues(*r.Plan, pick, r.mostValues, r.Dir)
}

// write replaces the folder's tables and figures.
func (r *Report) write(formats output.Formats) error {
	return harness.Exclusively(r.Dir, func() error {
		if err := r.derive(); err != nil {
			return err
		}
		out, err := output.Open(r.Dir)
		if err != nil {
			return err
		}
		defer func() { r.Files = out.Written }()
		if err := out.Replace(output.Tables, r.tables()...); err != nil || !formats.Draws() {
			return err
		}
		// The formats of the last report are redrawn too, so that no figure is left to show old data.
		figures, err := formats.And(out.Names(output.Figures)).Draw(r.charts().Figures())
		if err != nil {
			return err
		}
		return out.Replace(output.Figures, figures...)
	})
}

func (r *Report) tables() []output.File {
	var files []output.File
	if r.HasSweep() {
		files = append(files, output.CSV(folder.SummaryFile, r.Table.CSV()))
		files = append(files, output.CSV(folder.TimingsFile, compare.TimingsCSV(r.Table.Keys, r.Timings)))
	}
	if len(r.Failures) > 0 {
		files = append(files, output.CSV(folder.FailuresFile, summary.FailuresCSV(ladder.Keys(r.ladders), r.Failures)))
	}
	for _, table := range ladder.Tables {
		if rows := table.CSV(r.ladders); rows != nil {
			files = append(files, output.CSV(table.File, rows))
		}
	}
	return files
}

func (r *Report) charts() *chart.Report {
	return &chart.Report{
		Config: r.Config, Points: r.plans.Sweep.Points, Table: r.Table, Timings: r.Timings, Ladders: r.ladders,
	}
}

// CheckFormats refuses formats that [RunOptions] does not take.
func CheckFormats(formats []string) error { return output.Formats(formats).Check() }

// ErrFailedTrials is in the error of a run or a report in which some trials failed. The others are reported.
var ErrFailedTrials = errors.New("some trials failed")

func (r *Report) failure() error {
	if len(r.Failures) == 0 {
		return nil
	}
	count := harness.Total(r.SearchWork).Failed
	if r.HasSweep() {
		count += harness.Total(r.Work).Failed
	}
	first := r.Failures[0]
	return failedTrials(count, fmt.Sprintf("see %s; the first is trial %d of %s, %s at lambda = %g: %s",
		filepath.Join(r.Dir, folder.FailuresFile), first.First, first.Metric, first.Point, first.Lambda, first.Cause))
}

func failedTrials(count int, detail string) error {
	if count == 0 {
		return nil
	}
	return fmt.Errorf("%w: %d in all, which the next run tries again; until then their points have no mean; %s",
		ErrFailedTrials, count, detail)
}
