package spec

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/config"
)

// ItemSeparator joins the expressions of a list that depends on n, in [Values].Text.
const ItemSeparator = "; "

// shape reads a connection function at a place.
func (r *resolver) shape(p *place, value any) (Shape, error) {
	t, _ := value.(config.Table)
	name, named := t["shape"].(string)
	if !named {
		return Shape{}, r.unnamedShape(t)
	}
	entry, known := findEntry(r.Shapes, name)
	if !known {
		return Shape{}, config.Unknown("shape", name, entryNames(r.Shapes))
	}
	if err := config.CheckKeys(lo.OmitByKeys(t, []string{"shape"}), entry.keyNames()); err != nil {
		return Shape{}, config.Within("shape "+name, err)
	}
	values, err := r.values(p, t, entry)
	if err != nil {
		return Shape{}, config.Within("shape "+name, err)
	}
	return Shape{Name: name, Values: values, Refined: values.Formula != ""}, nil
}

// unnamedShape returns the error for a connection function without a shape.
func (r *resolver) unnamedShape(t config.Table) error {
	valid := []string{"shape"}
	for _, entry := range r.Shapes {
		valid = append(valid, entry.keyNames()...)
	}
	slices.Sort(valid)
	if err := config.CheckKeys(t, slices.Compact(valid)); err != nil {
		return err
	}
	return errors.New(`expected a table with a shape, ` +
		`such as { shape = "disk", p = 0.8, radius = 1 } or { shape = "zero" }`)
}

func (r *resolver) fillsWindow(shape Shape) bool {
	entry, _ := findEntry(r.Shapes, shape.Name)
	return entry.UsesN && shape.Numbers["p"] > 0
}

// values reads the keys of a shape or a measure, and writes their defaults into the table.
func (r *resolver) values(p *place, t config.Table, entry Entry) (Values, error) {
	var v Values
	for _, key := range entry.Keys {
		value, err := key.ValueIn(t)
		if value != nil {
			t[key.Name] = value
			err = r.set(&v, p, key, value)
		}
		if err != nil {
			return v, config.Within(key.Name, err)
		}
	}
	return v, nil
}

func (r *resolver) set(v *Values, p *place, key config.Key, value any) error {
	switch key.Kind {
	case config.Number:
		x, err := p.scope.Number(value)
		v.Numbers = put(v.Numbers, key.Name, x)
		if text, isText := value.(string); isText && !isPlainNumber(text) {
			v.Text = put(v.Text, key.Name, oneLine(text))
		}
		return err
	case config.List:
		list, err := p.scope.List(value)
		v.Lists = put(v.Lists, key.Name, list)
		if mentions(value, "n") {
			var items []string
			for _, item := range config.Items(value) {
				items = append(items, oneLine(fmt.Sprint(item)))
			}
			v.Text = put(v.Text, key.Name, strings.Join(items, ItemSeparator))
		}
		return err
	case config.Function:
		shape, err := r.shape(p, value)
		v.Shapes = put(v.Shapes, key.Name, shape)
		return err
	}
	switch value.(type) {
	case string, int64, float64:
		text := fmt.Sprint(value)
		resolved, err := p.scope.Formula(text, "r")
		v.Formula = resolved
		v.Text = put(v.Text, key.Name, oneLine(text))
		return err
	}
	return fmt.Errorf(`expected an expression in r, such as "1 - r^2", found %s`, config.Describe(value))
}

func isPlainNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func put[V string | float64 | []float64 | Shape | Values](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
