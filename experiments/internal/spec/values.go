package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/geosweep/geosweep/harness/config"
)

// shape reads a connection function.
func (c *Catalog) shape(s config.Scope, value any) (Shape, error) {
	t, _ := value.(config.Table)
	names := entryNames(c.Shapes)
	name, named := t["shape"].(string)
	if !named {
		for key := range t {
			if !slices.ContainsFunc(c.Shapes, func(e Entry) bool { return slices.Contains(e.keyNames(), key) }) && key != "shape" {
				return Shape{}, config.Unknown("key", key, []string{"shape"})
			}
		}
		return Shape{}, errors.New(`expected a table with a shape, such as { shape = "disk", p = 0.8, radius = 1 } or { shape = "zero" }`)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return Shape{}, config.Unknown("shape", name, names)
	}
	t = maps.Clone(t)
	delete(t, "shape")
	values, err := c.values(s, t, c.Shapes[i])
	return Shape{name, values}, config.Within("shape "+name, err)
}

func (c *Catalog) fillsWindow(shape Shape) bool {
	return slices.ContainsFunc(c.Shapes, func(e Entry) bool { return e.Name == shape.Name && e.UsesN })
}

// values reads the keys of a shape or a measure.
func (c *Catalog) values(s config.Scope, t config.Table, entry Entry) (Values, error) {
	var v Values
	if err := config.CheckKeys(t, entry.keyNames()); err != nil {
		return v, err
	}
	for _, key := range entry.Keys {
		value, err := key.ValueIn(t)
		if value != nil {
			err = c.set(&v, s, key, value)
		}
		if err != nil {
			return v, config.Within(key.Name, err)
		}
	}
	return v, nil
}

func (c *Catalog) set(v *Values, s config.Scope, key config.Key, value any) error {
	switch key.Kind {
	case config.Number:
		x, err := s.Number(value)
		v.Numbers = put(v.Numbers, key.Name, x)
		return err
	case config.List:
		list, err := s.List(value)
		v.Lists = put(v.Lists, key.Name, list)
		return err
	case config.Function:
		shape, err := c.shape(s, value)
		v.Shapes = put(v.Shapes, key.Name, shape)
		return err
	}
	switch value.(type) {
	case string, int64, float64:
		_, resolved, err := s.Formula(fmt.Sprint(value), "r")
		v.Formula = resolved
		return err
	}
	return fmt.Errorf(`expected an expression in r, such as "1 - r^2", found %s`, config.Describe(value))
}

func put[V float64 | []float64 | Shape | Values](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
