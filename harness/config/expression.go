package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

const maxExpression = 20_000

var errLongExpression = fmt.Errorf("the expression is above the limit of %d characters", maxExpression)

// Scope is the variables that are fixed so far.
type Scope struct {
	values map[string]float64
	// Unfixed gives, for each name that may have no value yet, the message for an expression that uses it then.
	Unfixed map[string]string
}

// With returns the scope with one more variable.
func (s Scope) With(name string, value float64) Scope {
	values := map[string]float64{}
	maps.Copy(values, s.values)
	values[name] = value
	s.values = values
	return s
}

// Has reports whether the variable is fixed.
func (s Scope) Has(name string) bool {
	_, fixed := s.values[name]
	return fixed
}

// Formula compiles an expression in one free variable. It also returns the expression fully bracketed, with the values
// of the fixed variables written in.
func (s Scope) Formula(text, variable string) (f func(float64) float64, resolved string, err error) {
	t, err := compiler{scope: s, free: variable}.parse(text)
	return t.at, t.text, err
}

// term is a compiled expression. Only the syntax is expr's: here every value is a float64, so that no integer
// overflows and a comparison is 1 or 0.
type term struct {
	at   func(r float64) float64
	text string // fully bracketed, with the values of the variables written in
}

type compiler struct {
	scope Scope
	free  string
}

func (c compiler) parse(text string) (term, error) {
	if len(text) > maxExpression {
		return term{}, errLongExpression
	}
	if strings.Contains(text, "//") || strings.Contains(text, "/*") {
		return term{}, fmt.Errorf("expression %.80q: // and /* are not operators; divide with /", text)
	}
	tree, err := parser.Parse(text)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return term{}, fmt.Errorf("%.80q is neither a number nor an expression: %s", text, cause)
	}
	t, err := c.compile(tree.Node)
	return t, Within(fmt.Sprintf("expression %.80q", text), err)
}

func (c compiler) compile(node ast.Node) (term, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(float64(n.Value)), nil
	case *ast.FloatNode:
		return constant(n.Value), nil
	case *ast.BoolNode:
		return constant(truth(n.Value)), nil
	case *ast.IdentifierNode:
		return c.variable(n.Value)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		t, err := c.compileAll(n.Cond, n.Exp1, n.Exp2)
		if err != nil {
			return term{}, err
		}
		return term{func(r float64) float64 {
			if t[0].at(r) != 0 {
				return t[1].at(r)
			}
			return t[2].at(r)
		}, fmt.Sprintf("(%s ? %s : %s)", t[0].text, t[1].text, t[2].text)}, nil
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		if name, isName := n.Callee.(*ast.IdentifierNode); isName {
			return c.call(name.Value, n.Arguments)
		}
	}
	return term{}, errors.New("use only numbers, variables, arithmetic, functions, comparisons and a ? b : c")
}

func (c compiler) compileAll(nodes ...ast.Node) ([]term, error) {
	terms := make([]term, len(nodes))
	for i, node := range nodes {
		var err error
		if terms[i], err = c.compile(node); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func constant(x float64) term {
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if math.Signbit(x) {
		text = "(" + text + ")"
	}
	return term{func(float64) float64 { return x }, text}
}

func (c compiler) variable(name string) (term, error) {
	if x, fixed := c.scope.values[name]; fixed {
		return constant(x), nil
	}
	if x, known := constants[name]; known {
		return constant(x), nil
	}
	names := slices.Sorted(maps.Keys(c.scope.values))
	switch {
	case name == c.free:
		return term{func(r float64) float64 { return r }, name}, nil
	case c.scope.Unfixed[name] != "":
		return term{}, errors.New(c.scope.Unfixed[name])
	case c.free != "":
		names = append(names, c.free)
	}
	return term{}, Unknown("variable", name, append(names, "pi"))
}

func (c compiler) unary(n *ast.UnaryNode) (term, error) {
	t, err := c.compile(n.Node)
	switch {
	case err != nil || n.Operator == "+":
		return t, err
	case n.Operator == "-":
		return term{func(r float64) float64 { return -t.at(r) }, "(-" + t.text + ")"}, nil
	}
	return term{func(r float64) float64 { return truth(t.at(r) == 0) }, "(!" + t.text + ")"}, nil
}

func (c compiler) binary(n *ast.BinaryNode) (term, error) {
	operate := operators[n.Operator]
	if operate == nil {
		return term{}, Unknown("operator", n.Operator, slices.Sorted(maps.Keys(operators)))
	}
	t, err := c.compileAll(n.Left, n.Right)
	if err != nil {
		return term{}, err
	}
	left, right := t[0].at, t[1].at
	text := "(" + t[0].text + " " + n.Operator + " " + t[1].text + ")"
	if len(text) > maxExpression { // a < b < c repeats b, so nested chains grow exponentially
		return term{}, errLongExpression
	}
	return term{func(r float64) float64 { return operate(left(r), right(r)) }, text}, nil
}

func (c compiler) call(name string, arguments []ast.Node) (term, error) {
	one, two := functions[name], pairFunctions[name]
	if one == nil && two == nil {
		return term{}, Unknown("function", name, append(slices.Sorted(maps.Keys(functions)), slices.Sorted(maps.Keys(pairFunctions))...))
	}
	t, err := c.compileAll(arguments...)
	switch {
	case err != nil:
		return term{}, err
	case one != nil && len(t) == 1:
		return term{func(r float64) float64 { return one(t[0].at(r)) }, name + "(" + t[0].text + ")"}, nil
	case one != nil || len(t) < 2 || name == "pow" && len(t) > 2:
		return term{}, fmt.Errorf("%s does not take %d arguments", name, len(t))
	}
	folded := t[0]
	for _, next := range t[1:] {
		left := folded.at
		folded = term{func(r float64) float64 { return two(left(r), next.at(r)) }, name + "(" + folded.text + ", " + next.text + ")"}
	}
	return folded, nil
}
