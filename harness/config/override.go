package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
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
	if sweep, _ := root["sweep"].(Table); len(path) > 1 && sweep[path[0]] == nil {
		if slices.ContainsFunc(connections, func(c Table) bool { return c[path[0]] != nil }) {
			return nil
		}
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
	if !slices.Contains(l.Connection, path[0]) {
		return Unknown("connection", path[0], names)
	}
	return l.overrideAll(connections, path, value, nil)
}

// overrideAll sets a key of each connection, or a param of each connection that has it.
func (l Layout) overrideAll(connections []Table, path []string, value any, otherKeys []string) error {
	if !slices.Contains(l.Connection, path[0]) {
		path = append([]string{"params"}, path...)
	}
	valid, assigned := slices.Concat(otherKeys, l.Connection), false
	for _, c := range connections {
		params, _ := c["params"].(Table)
		valid = slices.AppendSeq(valid, maps.Keys(params))
		if path[0] == "params" && len(path) > 1 && params[path[1]] == nil {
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
		t[key], t = own, own
	}
	key := path[len(path)-1]
	if rival := map[string]string{"step": "count", "count": "step"}[key]; t["from"] != nil {
		delete(t, rival)
	}
	t[key] = value
	return nil
}

// parseValue reads a TOML value or, since shells eat quotes, bare names and expressions with commas between them.
func parseValue(text string) (any, error) {
	text = strings.TrimSpace(text)
	var parsed Table
	err := toml.Unmarshal([]byte("value = "+text), &parsed)
	switch {
	case err == nil:
		return parsed["value"], nil
	case text == "":
		return nil, errors.New("the value is missing")
	case strings.Contains(text, "{"):
		return nil, fmt.Errorf("the table is not TOML, in which text needs quotes: %w", err)
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var list []any
	depth, start := 0, 0
	for i, char := range text + "," {
		switch {
		case char == '(':
			depth++
		case char == ')':
			depth--
		case char == ',' && (depth == 0 || i == len(text)):
			list, start = append(list, strings.Trim(text[start:i], ` "'`)), i+1
		}
	}
	if len(list) == 1 {
		return list[0], nil
	}
	return list, nil
}
