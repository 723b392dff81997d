package ladder

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/geosweep/geosweep/experiments/internal/certify"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/harness/summary"
)

// certifiedRung is the upper bound that a theorem and a simulation prove together; see package certify.
var certifiedRung = Rung{
	needs:            upperNeeds,
	aboveLowerBounds: true,
	rows:             certifiedRows,
	searches:         certifiedSearches,
	estimate:         estimateCertified,
}

const certifiedName = "lambda2_certified"

// Certificate is an attempt to certify an intensity, with the verdict of its stored trials.
type Certificate struct {
	certify.Attempt
	certify.Verdict
	// Withdrawn says that the theorem does not cover its trials, so that it is not Certified whatever they show.
	Withdrawn bool
}

var certificatesTable = Table{
	File:    "certificates.csv",
	columns: []string{"lambda", "side", "effort", "level", "trials", "bad", "overlap", "certified"},
	rows: func(t Threshold) (rows [][]string) {
		for _, c := range t.Certificates {
			rows = append(rows, []string{
				summary.Number(c.Lambda), summary.Number(c.Side), summary.Number(c.Effort), summary.Number(c.Level),
				strconv.Itoa(c.Trials), strconv.Itoa(c.Bad), summary.Number(c.Overlap), strconv.FormatBool(c.Certified),
			})
		}
		return rows
	},
}

// certifiedKey leaves out the seed and the revisions, so that all attempts for a model share its level.
func certifiedKey(m Subject) string {
	return fmt.Sprintf("%s %s location_noise=%v", certifiedName, m.First().Signature(), m.First().LocationNoise)
}

// hasExactThreshold reports whether λ₂ = λ₁, which leaves nothing to certify.
func hasExactThreshold(m Subject) bool { return !m.traits.NoisyLocations && m.Functions().Certain() }

func certifiedSearches(m Subject, _ float64) []search.Search {
	if hasExactThreshold(m) {
		return nil
	}
	p := m.First()
	return []search.Search{{
		Name:    certifiedName,
		Place:   m.Place,
		Key:     certifiedKey(m),
		Version: fmt.Sprintf("%s sampler=%d seed=%d", certify.Version(p.LocationNoise), p.Model.SamplerRevision(), p.Seed),
		Method:  search.Certificate{Model: certify.NewModel(p.D, m.Functions(), p.LocationNoise), Seed: p.Seed},
	}}
}

func certifiedRows(m Subject) []Threshold {
	if m.BoundsPoints == nil {
		return nil
	}
	return []Threshold{certifiedRow(m)}
}

func certifiedRow(m Subject) Threshold {
	return Threshold{Point: m.Place, Name: certifiedName, Kind: Upper, Label: "λ₂ (certified)"}
}

func estimateCertified(l Ladder, e *Evidence) []Threshold {
	findings := e.Searches.Of(certifiedKey(l.Subject))
	if findings == nil && (l.BoundsPoints == nil || !hasExactThreshold(l.Subject)) { // it was not asked for, or was skipped
		return nil
	}
	t := certifiedRow(l.Subject)
	t.Certificates = certificates(findings)
	t.Source = certifiedSource(t.Certificates)
	best, found := bestCertificate(t.Certificates)
	switch {
	case found:
		t.Estimate = threshold.Estimate{Value: best.Lambda, Low: math.NaN(), High: math.NaN(), Note: best.describe()}
	case hasExactThreshold(l.Subject):
		t.Estimate = threshold.Undecided("not sought: λ₂ = λ₁ for these functions")
	default:
		t.Estimate = threshold.Undecided(whyNoCertificate(findings))
	}
	return []Threshold{t}
}

func certificates(findings []search.Finding) (all []Certificate) {
	for _, f := range findings {
		if f.Attempt != nil {
			all = append(all, Certificate{f.Attempt.Attempt, f.Verdict(), !certify.Covered(f.Version)})
		}
	}
	slices.SortFunc(all, func(a, b Certificate) int { // whatever the order of a merge
		return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(b.Lambda, a.Lambda), cmp.Compare(a.Side, b.Side),
			cmp.Compare(a.Trials, b.Trials), cmp.Compare(a.Overlap, b.Overlap))
	})
	return all
}

// certifiedSource states the confidence that the least of the certificates has earned. Every search that could have
// given it counts, whether it did or not.
func certifiedSource(all []Certificate) string {
	var levels []float64
	for _, c := range all {
		if !c.Withdrawn {
			levels = append(levels, c.Level)
		}
	}
	searches := max(certify.Searches(levels), 1)
	confidence := max(1-float64(searches)*certify.SearchLevel, 0)
	source := fmt.Sprintf("upper bound of geosweep, proved with %.2f%% confidence", 100*confidence)
	if searches > 1 {
		source += fmt.Sprintf(" as the least of %d separate searches", searches)
	}
	return source
}

func bestCertificate(all []Certificate) (best Certificate, found bool) {
	for _, c := range all {
		if c.Certified && (!found || c.Lambda < best.Lambda) {
			best, found = c, true
		}
	}
	return best, found
}

func (c Certificate) describe() string {
	return fmt.Sprintf("block side %g, %d trials, %d bad pairs; --certify with more time can lower it",
		c.Side, c.Trials, c.Bad)
}

func whyNoCertificate(findings []search.Finding) string {
	const none = "nothing is certified yet"
	for _, f := range findings {
		if !certify.Covered(f.Version) {
			continue
		}
		if f.Refusal != "" {
			return "out of reach: " + f.Refusal
		}
		if f.Pilots != nil {
			return fmt.Sprintf("%s: a first bound for this model needs about --certify %s on two cores",
				none, roughTime(f.Pilots.Expected/2))
		}
	}
	if slices.ContainsFunc(findings, func(f search.Finding) bool { return !certify.Covered(f.Version) }) {
		return none + ": the trials of geosweep 0.2.0 differ from the theorem's, so run the bounds command again"
	}
	return none
}

// roughTime writes a time as --certify takes it, rounded up to a whole unit.
func roughTime(seconds float64) string {
	unit, suffix := time.Second, "s"
	switch {
	case seconds > 2*time.Hour.Seconds():
		unit, suffix = time.Hour, "h"
	case seconds > time.Minute.Seconds():
		unit, suffix = time.Minute, "m"
	}
	return fmt.Sprintf("%.0f%s", number.Round(math.Ceil(seconds/unit.Seconds()), 2), suffix)
}
