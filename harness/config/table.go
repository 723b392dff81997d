package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"
)

// Table is a TOML table as decoded. Decoding into structs would match keys in any letter case, and miss typos.
type Table = map[string]any

// CheckKeys refuses a key that is not among the valid ones.
func CheckKeys(t Table, valid []string) error {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if !slices.Contains(valid, key) {
			return Unknown("key", key, valid)
		}
	}
	return nil
}

// Subtable returns the table under a key, which is empty if the key is absent.
func Subtable(t Table, key string) (Table, error) {
	sub, isTable := t[key].(Table)
	if !isTable && t[key] != nil {
		return nil, fmt.Errorf("%s: expected a table, found %s", key, Describe(t[key]))
	}
	return sub, nil
}

// Items returns the elements of a list, or a single value as a list of one.
func Items(value any) []any {
	switch v := value.(type) {
	case nil:
		return nil
	case []any:
		return v
	case []Table:
		return lo.ToAnySlice(v)
	}
	return []any{value}
}

// Choices reads one name or a list of them, each among the valid ones, and drops repeats.
func Choices(value any, what string, valid []string) ([]string, error) {
	var names []string
	for _, item := range Items(value) {
		name, isText := item.(string)
		switch {
		case !isText:
			return nil, fmt.Errorf("expected a name in quotes, found %s", Describe(item))
		case !slices.Contains(valid, name):
			return nil, Unknown(what, name, valid)
		case !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, errEmptyList
	}
	return names, nil
}

// Describe names a value for a message.
func Describe(value any) string {
	switch v := value.(type) {
	case Table:
		return "a table"
	case []any, []Table:
		return "a list"
	case string:
		return fmt.Sprintf("%.80q", v)
	}
	return fmt.Sprint(value)
}

// Within puts the place of an error before it. It returns nil for nil.
func Within(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}
