package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestValuesNeedNoQuotesOrBrackets(t *testing.T) {
	for text, want := range map[string]any{
		"9007199254740993":          int64(9007199254740993),
		" 1e4 ":                     1e4,
		".5":                        ".5",
		"false":                     false,
		"box":                       "box",
		"it's":                      "it's",
		`"a, [b]"`:                  "a, [b]",
		"n == 5 ? 1 : min(d, 2)":    "n == 5 ? 1 : min(d, 2)",
		"5, 2*lambda0":              []any{int64(5), "2*lambda0"},
		"[torus, 'box']":            []any{"torus", "box"},
		"[7]":                       []any{int64(7)},
		`{shape="zero"}`:            Table{"shape": "zero"},
		"{shape=table, r=[d==2,3]}": Table{"shape": "table", "r": []any{"d==2", int64(3)}},
		"1, {from=2,to=d}":          []any{int64(1), Table{"from": int64(2), "to": "d"}},
	} {
		if got, err := parseValue(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v and %v, want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "{shape}", "[1", "1,,2", strings.Repeat("[", 1000)} {
		if got, err := parseValue(text); err == nil {
			t.Errorf("%.20s: got %#v", text, got)
		}
	}
}

func FuzzParseValue(f *testing.F) {
	f.Add(`1, {from=2,to=max(d, 3)}, "a]"`)
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := parseValue(text); (value == nil) == (err == nil) {
			t.Errorf("%q gave %v and %v", text, value, err)
		}
	})
}

func TestOnlyNearNamesAreSuggested(t *testing.T) {
	valid := []string{"d", "n", "lambda", "lambda0", "step", "radius", "paper/flow", "percolation", "pi"}
	for name, want := range map[string]string{
		"lambda_0": "lambda0",
		"λ₀":       "lambda0",
		"lamda":    "lambda",
		"stpe":     "step",
		"Raduis":   "radius",
		"flow":     "paper/flow",
		"perc":     "percolation",
		"π":        "pi",
		"x":        "",
		"mu":       "",
		"sigma":    "",
		"":         "",
	} {
		if got, _ := nearest(name, valid); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
