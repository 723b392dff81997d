// Package config reads the TOML of a sweep: its tables, numbers, ranges, expressions and overrides.
//
// It knows the form of a config and none of its meaning: the caller names the keys in a [Layout] and the variables in
// a [Scope]. docs/config.md describes the form.
package config

// MaxAxis is the most values in one list or range.
const MaxAxis = 100_000

// Need says which keys a command cannot do without.
type Need uint

// The keys that only some commands need. Without NeedN, n is still required where other keys use it.
const (
	NeedN      Need = 1 << iota
	NeedLambda      // otherwise lambda is ignored
	NeedTrials      // otherwise trials and the measures' settings are ignored

	NeedAll = NeedN | NeedLambda | NeedTrials
)
