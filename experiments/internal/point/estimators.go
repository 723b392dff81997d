package point

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/detect"
)

var estimatorName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// KnownEstimators returns the built-in estimators followed by the caller's.
func KnownEstimators(own []detect.Estimator) ([]detect.Estimator, error) {
	all := slices.Clone(detect.Estimators)
	for _, e := range own {
		if !estimatorName.MatchString(e.Name) || e.Estimate == nil {
			return nil, fmt.Errorf("estimator %q needs an Estimate function and a name of letters, digits, _, . and -",
				e.Name)
		}
		if _, taken := FindEstimator(all, e.Name); taken {
			return nil, fmt.Errorf("there already is an estimator named %q: choose another name", e.Name)
		}
		all = append(all, e)
	}
	return all, nil
}

// FindEstimator looks an estimator up. One that is not found has only its name.
func FindEstimator(known []detect.Estimator, name string) (e detect.Estimator, found bool) {
	e, found = lo.Find(known, func(e detect.Estimator) bool { return e.Name == name })
	e.Name = name
	return e, found
}

// EstimatorNames returns the names of the estimators.
func EstimatorNames(estimators []detect.Estimator) []string {
	return lo.Map(estimators, func(e detect.Estimator, _ int) string { return e.Name })
}

// EstimatorBytes returns the memory of a sample and an estimator's work on it, or why the estimator refuses the point.
// An estimator that does not say is taken to need as much again as the sample.
func (p Resolved) EstimatorBytes(e detect.Estimator) (float64, error) {
	if err := p.Traits().Check(e.Name, e.Needs); err != nil {
		return 0, err
	}
	sample := p.Model.SampleBytes(p.MaxLambda())
	if e.Bytes == nil {
		return 2 * sample, nil
	}
	own, err := e.Bytes(p.Model, p.MaxLambda(), p.LocationNoise)
	return sample + own, err
}
