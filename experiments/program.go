package experiments

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/program"
	"github.com/geosweep/geosweep/harness"
)

// Program is an estimator in any language, as docs/programs.md describes: its Name, the words of its Command and,
// optionally, the other files that it Uses, a Revision and a Timeout. Its processes end with the call that starts them.
type Program = program.Program

// DefaultProgramTimeout is the limit on one answer of a [Program].
const DefaultProgramTimeout = program.DefaultTimeout

// known returns the built-in estimators, then the caller's, then the programs.
func (o Options) known() ([]detect.Estimator, program.Set, error) {
	programs, err := program.NewSet(o.Programs)
	if err != nil {
		return nil, nil, err
	}
	all, err := point.KnownEstimators(slices.Concat(o.Estimators, programs.Estimators()))
	if err != nil {
		return nil, nil, harness.InputError{Err: err}
	}
	return all, programs, nil
}
