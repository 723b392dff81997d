package config

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// Override applies one "key=value" to the config. A key of [sweep] also replaces the connections' own values, and
// a key of a connection applies to all that have it, unless it starts with "connection.NAME.".
func (l Layout) Override(root Table, assignment string) error {
	key, text, found := strings.Cut(assignment, "=")
	if !found {
		return errors.New("expected key=value, such as trials=50")
	}
	value, err := parseValue(text)
	if err != nil {
		return err
	}
	key = strings.TrimSpace(key)
	connections, err := ConnectionTables(root)
	if err != nil {
		return err
	}
	if rest, found := strings.CutPrefix(key, "connection."); found {
		return l.overrideConnection(connections, rest, value)
	}
	path := strings.Split(strings.TrimPrefix(key, "sweep."), ".")
	switch first := path[0]; {
	case slices.Contains(l.Sweep, first):
		return overrideAxis(root, connections, path, value)
	case slices.Contains(l.Top, first) || slices.Contains(l.Tables, first):
		return assign(root, path, value)
	}
	return l.overrideAll(connections, path, value, slices.Concat(l.Top, l.Sweep, l.Tables))
}

func overrideAxis(root Table, connections []Table, path []string, value any) error {
	for _, c := range connections {
		if len(path) == 1 {
			delete(c, path[0])
		} else if c[path[0]] != nil {
			if err := assign(c, path, value); err != nil {
				return err
			}
		}
	}
	sweep, _ := root["sweep"].(Table)
	hasAxis := func(t Table) bool { return t[path[0]] != nil }
	if len(path) > 1 && !hasAxis(sweep) && slices.ContainsFunc(connections, hasAxis) {
		return nil // only connections have the range, and a part of one would be no value for [sweep]
	}
	return assign(root, append([]string{"sweep"}, path...), value)
}

func (l Layout) overrideConnection(connections []Table, key string, value any) error {
	var names []string
	for i, c := range connections {
		name := ConnectionName(c, i)
		if rest, found := strings.CutPrefix(key, name+"."); found {
			return l.overrideAll([]Table{c}, strings.Split(rest, "."), value, nil)
		}
		names = append(names, name)
	}
	path := strings.Split(key, ".")
	if !l.inConnection(path[0]) {
		return Unknown("connection", path[0], names)
	}
	return l.overrideAll(connections, path, value, nil)
}

// overrideAll sets a key of each connection, or a param of each connection that has it. If none has,
// params.NAME adds it to all.
func (l Layout) overrideAll(connections []Table, path []string, value any, otherKeys []string) error {
	hasParam := func(c Table) bool {
		params, _ := c["params"].(Table)
		return params[path[1]] != nil
	}
	addsParam := path[0] == "params" && len(path) == 2 && !slices.ContainsFunc(connections, hasParam)
	if !l.inConnection(path[0]) {
		path = append([]string{"params"}, path...)
	}
	valid := slices.Concat(otherKeys, l.Connection)
	assigned := false
	for _, c := range connections {
		params, _ := c["params"].(Table)
		valid = slices.AppendSeq(valid, maps.Keys(params))
		if path[0] == "params" && len(path) > 1 && params[path[1]] == nil && !addsParam {
			continue
		}
		if err := assign(c, path, value); err != nil {
			return err
		}
		assigned = true
	}
	if !assigned {
		slices.Sort(valid)
		return Unknown("key", path[1], slices.Compact(valid))
	}
	return nil
}

// assign sets a dotted key. It copies the tables on the way, which an earlier override may have shared.
func assign(t Table, path []string, value any) error {
	for _, key := range path[:len(path)-1] {
		sub, err := Subtable(t, key)
		if err != nil {
			return err
		}
		own := Table{}
		maps.Copy(own, sub)
		t[key] = own
		t = own
	}
	key := path[len(path)-1]
	if t["from"] != nil && (key == "step" || key == "count") { // a range has only one of the two
		delete(t, "step")
		delete(t, "count")
	}
	t[key] = value
	return nil
}
