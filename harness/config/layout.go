package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// Layout names the keys of each section of a config.
type Layout struct {
	Top        []string // above every table
	Tables     []string // tables of settings, beside [sweep] and [[connection]]
	Sweep      []string
	Connection []string
	Numbered   *regexp.Regexp // matches further keys of a connection
}

func (l Layout) inConnection(key string) bool {
	return slices.Contains(l.Connection, key) || l.Numbered.MatchString(key)
}

// CheckSection is CheckKeys for the top level, [sweep] and [[connection]], whose keys are easily misplaced.
func (l Layout) CheckSection(t Table, valid []string) error {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		switch {
		case slices.Contains(valid, key):
		case slices.Contains(l.Top, key):
			return fmt.Errorf("key %q belongs at the top of the file, above every [table]", key)
		case slices.Contains(l.Sweep, key):
			return fmt.Errorf("key %q belongs under [sweep]", key)
		case l.inConnection(key):
			return fmt.Errorf("key %q belongs under [[connection]]", key)
		}
	}
	return CheckKeys(t, valid)
}

// ConnectionTables returns the [[connection]] tables, of which there must be one at least.
func ConnectionTables(root Table) ([]Table, error) {
	var tables []Table
	for _, item := range Items(root["connection"]) {
		t, isTable := item.(Table)
		if !isTable {
			return nil, fmt.Errorf("connection: expected a [[connection]] table, found %s", Describe(item))
		}
		tables = append(tables, t)
	}
	if tables == nil {
		return nil, errors.New("there is no [[connection]]: add one with a name and its functions")
	}
	return tables, nil
}

// ConnectionName returns the name of a connection, or one made from its index if it has none.
func ConnectionName(t Table, index int) string {
	if t["name"] == nil {
		return fmt.Sprint("connection-", index+1)
	}
	return fmt.Sprint(t["name"])
}
