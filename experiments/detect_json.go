package experiments

import (
	"encoding/json"
)

// findings is the summary for scripts. docs/own-graphs.md describes its fields.
type findings struct {
	Verdict   string            `json:"verdict"`
	Overlap   *float64          `json:"overlap"`
	Nodes     int               `json:"nodes"`
	Edges     int               `json:"edges"`
	Estimator string            `json:"estimator"`
	Misfits   []string          `json:"misfits"`
	Warnings  []string          `json:"warnings"`
	Summary   map[string]string `json:"summary"`
}

// JSON returns the summary as one object.
func (d *Detection) JSON() ([]byte, error) {
	f := findings{
		Verdict: "no", Nodes: len(d.Labels), Edges: len(d.Graph.Edges), Estimator: d.Estimator,
		Misfits: []string{}, Warnings: append([]string{}, d.Warnings...), Summary: map[string]string{},
	}
	if d.Undecided() {
		f.Verdict = "undecided"
	} else if d.Communities() {
		f.Verdict = "yes"
	}
	if d.Truth != nil {
		f.Overlap = new(d.Model.Communities.Overlap(d.Labels, d.Truth))
	}
	for _, m := range d.Misfits {
		f.Misfits = append(f.Misfits, m.Check)
	}
	for _, row := range d.Summary() {
		f.Summary[row[0]] = row[1]
	}
	return json.Marshal(f)
}
