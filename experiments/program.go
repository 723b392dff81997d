package experiments

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/folder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/program"
	"github.com/geosweep/geosweep/harness"
)

// Program is an estimator in any language, as docs/programs.md describes. Its processes end with the call that starts
// them.
type Program struct {
	Name    string   // of the estimator
	Command []string // the words, which no shell sees
	// Uses names files that the results depend on and the command does not name. It may hold patterns, such as *.py.
	Uses []string
	// Revision is any text. Stored trials are reused only under the same one.
	Revision string
	// Timeout is the limit on one answer. The default is [DefaultProgramTimeout].
	Timeout time.Duration
}

// DefaultProgramTimeout is the limit on one answer of a [Program].
const DefaultProgramTimeout = program.DefaultTimeout

// known returns the built-in estimators, then the caller's, then the programs.
func (o Options) known() ([]detect.Estimator, program.Set, error) {
	var given []program.Program
	for _, p := range o.Programs {
		given = append(given, program.Program(p))
	}
	programs, err := program.NewSet(given)
	if err != nil {
		return nil, nil, err
	}
	all, err := point.KnownEstimators(slices.Concat(o.Estimators, programs.Estimators()))
	if err != nil {
		return nil, nil, harness.InputError{Err: err}
	}
	return all, programs, nil
}

// rechecked returns the sweep with each program at the revision whose stored trials it still gives, or at a new one.
// It asks the programs for a few graphs, and writes nothing.
func (s *Sweep) rechecked(ctx context.Context, dir string, options harness.Options) (*Sweep, error) {
	if len(s.programs) == 0 {
		return s, nil
	}
	if !options.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, options.Deadline, errRecheckCutShort)
		defer cancel()
	}
	plans, _ := folder.Load(dir) // a plan that is missing or damaged is about to be written anew
	history, err := plans.Revisions(dir)
	if err != nil {
		return nil, err
	}
	recheck := program.Recheck{Dir: dir, Points: pointsWithTrials(s.points, plans), Options: options}
	estimators := slices.Clone(s.points[0].Estimators)
	for i, e := range estimators {
		if !slices.Contains(s.points[0].Programs, e.Name) {
			continue
		}
		estimators[i].Revision, err = recheck.Revision(ctx, e, program.Versions(e.Revision, history[e.Name]))
		if err != nil {
			return nil, err
		}
	}
	revised := *s
	revised.points, revised.isRechecked = slices.Clone(s.points), true
	for i := range revised.points {
		revised.points[i].Estimators = estimators
	}
	if s.plan == nil {
		return &revised, nil
	}
	return &revised, revised.makePlan()
}

// recheckRestarted ends a run with failures. A process that replaced a failed one may have imported edited code, and if
// so the folder moves on to a new version, so that no report mixes the two.
func (s *Sweep) recheckRestarted(ctx context.Context, dir string, options harness.Options) error {
	ctx, endPrograms := program.Keep(ctx) // the old processes would answer with the old code
	defer endPrograms()
	now, stopped := s.rechecked(ctx, dir, options)
	sameRevision := func(a, b detect.Estimator) bool { return a.Revision == b.Revision }
	if stopped != nil || slices.EqualFunc(s.points[0].Estimators, now.points[0].Estimators, sameRevision) {
		return nil //nolint:nilerr // if the programs could not be asked, the next run asks them
	}
	return cmp.Or(now.noteRevisions(dir), errors.New("a program changed during the run: run again to use the new version"))
}

var errRecheckCutShort = errors.New("the time ran out while a program labelled stored graphs again: allow more")

// pointsWithTrials lists the points of a sweep and of a folder's plans, with the windows that searches have chosen.
func pointsWithTrials(own []point.Resolved, plans folder.Plans) []point.Resolved {
	points := slices.Concat(own, plans.Sweep.Points, plans.Bounds.Points)
	var searched []point.Resolved
	for _, cell := range plans.Bounds.Cells() {
		if estimator, _ := measure.OwnRevision(cell); estimator == "" {
			continue
		}
		for _, p := range points {
			p.Boundary, p.Lambdas = cell.Point.Boundary, cell.Lambdas
			if p = p.WithVolume(cell.Point.N); p.Place().Compare(cell.Point) == 0 {
				searched = append(searched, p)
			}
		}
	}
	hasNoGraphs := func(p point.Resolved) bool { return p.N == 0 || len(p.Lambdas) == 0 }
	return slices.DeleteFunc(append(searched, points...), hasNoGraphs)
}

// noteRevisions tells a folder which versions of the user's estimators its reports are to show from now on.
func (s *Sweep) noteRevisions(dir string) error {
	for _, e := range s.points[0].Estimators {
		if _, builtIn := point.FindEstimator(detect.Estimators, e.Name); builtIn {
			continue
		}
		if slices.Contains(s.points[0].Programs, e.Name) && !s.isRechecked { // as for jobs that have yet to start
			plans, _ := folder.Load(dir) // as in rechecked
			history, err := plans.Revisions(dir)
			if err != nil {
				return err
			}
			e.Revision = program.Versions(e.Revision, history[e.Name])[0]
		}
		if err := folder.NoteRevision(dir, e.Name, e.Revision); err != nil {
			return err
		}
	}
	return nil
}
