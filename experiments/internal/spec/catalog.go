package spec

import (
	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/config"
)

// Catalog lists what a config may name.
type Catalog struct {
	Shapes, Measures []Entry
	Estimators       []string // the first is the default
	DefaultMeasures  []string
	// Intensity gives the variable [Lambda0] or [ExactRecovery] at a point whose window and functions are filled in.
	Intensity func(name string, p Parameters) (float64, error)
}

// Entry is a shape or a measure, with the keys of its table.
type Entry struct {
	Name  string
	Keys  []config.Key
	UsesN bool // the shape fills the window, so that its integral changes with n
}

func findEntry(entries []Entry, name string) (entry Entry, found bool) {
	return lo.Find(entries, func(e Entry) bool { return e.Name == name })
}

func entryNames(entries []Entry) []string {
	return lo.Map(entries, func(e Entry, _ int) string { return e.Name })
}

func (e Entry) keyNames() []string {
	return lo.Map(e.Keys, func(key config.Key, _ int) string { return key.Name })
}
