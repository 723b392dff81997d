package config

import "errors"

// Key is one key of a table that the caller defines.
type Key struct {
	Name string
	Kind KeyKind
	// Default is written as after "--set key=": 1, 0.5*d, [1, 2] or { from = 1, to = 3, step = 1 }.
	Default string
	// Optional lets a key without a default be left out.
	Optional bool
}

// KeyKind is the type of a key's value.
type KeyKind int

// The types of value.
const (
	Number   KeyKind = iota // a number or an expression
	List                    // one number, a list or a range, kept in the order given
	Formula                 // an expression in a free variable
	Function                // a table that names a function and gives its keys
)

// ValueIn returns the key's value or its default, or nil if it is optional and absent.
func (k Key) ValueIn(t Table) (any, error) {
	switch {
	case t[k.Name] != nil:
		return t[k.Name], nil
	case k.Default != "":
		return parseValue(k.Default)
	case k.Optional:
		return nil, nil
	}
	return nil, errors.New("it is missing")
}
