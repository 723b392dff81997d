package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/geosweep/geosweep/harness/config/internal/interval"
)

// Inf is how R, and the text of a [term], write inf.
var constants = map[string]float64{"pi": math.Pi, "e": math.E, "inf": math.Inf(1), "Inf": math.Inf(1)}

var functionNames = slices.Concat(
	slices.Sorted(maps.Keys(interval.Functions)), slices.Sorted(maps.Keys(interval.PairFunctions)))

// compiler turns a syntax tree into a term. Only the syntax is that of the expr library.
type compiler struct {
	scope     Scope
	free      string          // the variable of a curve, if any
	variables Variables       // those of a row, if any
	uses      map[string]bool // is told which of a row's numbers are read
}

// read compiles an expression that a user wrote.
func (c compiler) read(text string) (term, error) {
	tree, err := parse(text)
	if err != nil {
		return term{}, err
	}
	place := fmt.Sprintf("expression %.80q", text)
	t, err := c.compile(tree)
	if err != nil {
		return term{}, Within(place, err)
	}
	return t, Within(place, c.checkPlainMeaning(text, tree))
}

func (c compiler) compile(node ast.Node) (term, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(float64(n.Value)), nil
	case *ast.FloatNode:
		return constant(n.Value), nil
	case *ast.BoolNode:
		return constant(interval.Truth(n.Value)), nil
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
		return choice(t[0], t[1], t[2]), nil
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
		t, err := c.compile(node)
		if err != nil {
			return nil, err
		}
		if len(t.text) > maxExpression { // a < b < c repeats b, so nested chains grow exponentially
			return nil, errLongExpression
		}
		terms[i] = t
	}
	return terms, nil
}

// names returns the variables and constants that an expression may use.
func (c compiler) names() []string {
	names := slices.Collect(maps.Keys(c.scope.values))
	names = append(names, c.variables.Numbers...)
	names = slices.AppendSeq(names, maps.Keys(c.variables.Texts))
	if c.free != "" {
		names = append(names, c.free)
	}
	slices.Sort(names)
	return append(names, "pi")
}

func (c compiler) variable(name string) (term, error) {
	if value := c.scope.values[name]; value != nil {
		x, err := value()
		return constant(x), err
	}
	if name == c.free {
		return curveVariable(name), nil
	}
	if slices.Contains(c.variables.Numbers, name) {
		c.uses[name] = true
		return rowVariable(name), nil
	}
	if _, isText := c.variables.Texts[name]; isText {
		return term{}, fmt.Errorf(`%s is text: compare it, as in %s == "…"`, name, name)
	}
	if x, known := constants[name]; known {
		return constant(x), nil
	}
	if reason := c.scope.Unfixed[name]; reason != "" {
		return term{}, errors.New(reason)
	}
	if slices.Contains(functionNames, name) {
		return term{}, fmt.Errorf("%s is a function: write %s(…)", name, name)
	}
	return term{}, Unknown("variable", name, c.names())
}

func (c compiler) unary(n *ast.UnaryNode) (term, error) {
	t, err := c.compile(n.Node)
	if err != nil {
		return term{}, err
	}
	switch n.Operator {
	case "+":
		return t, nil
	case "-":
		return unary(interval.Negation, t, "(-"+t.text+")"), nil
	}
	return unary(interval.Not, t, "(!"+t.text+")"), nil
}

func (c compiler) binary(n *ast.BinaryNode) (term, error) {
	op, known := interval.Operators[n.Operator]
	if !known {
		return term{}, Unknown("operator", n.Operator, slices.Sorted(maps.Keys(interval.Operators)))
	}
	if isEquality(n.Operator) {
		if name, isText := c.textVariable(n.Left); isText {
			return c.compareText(name, n.Operator, n.Right)
		}
		if name, isText := c.textVariable(n.Right); isText {
			return c.compareText(name, n.Operator, n.Left)
		}
	}
	t, err := c.compileAll(n.Left, n.Right)
	if err != nil {
		return term{}, err
	}
	return binary(op, t[0], t[1], "("+t[0].text+" "+n.Operator+" "+t[1].text+")"), nil
}

func (c compiler) textVariable(node ast.Node) (name string, isText bool) {
	identifier, isName := node.(*ast.IdentifierNode)
	if !isName {
		return "", false
	}
	_, isText = c.variables.Texts[identifier.Value]
	return identifier.Value, isText
}

// compareText compiles name == other or name != other. A single word needs no quotes, since shells eat them.
func (c compiler) compareText(name, operator string, other ast.Node) (term, error) {
	var value string
	switch n := other.(type) {
	case *ast.StringNode:
		value = n.Value
	case *ast.IdentifierNode:
		value = n.Value
	default:
		return term{}, fmt.Errorf("%s is text: put what it is compared with in quotes", name)
	}
	if valid := c.variables.Texts[name]; !slices.Contains(valid, value) {
		return term{}, Unknown(name, value, valid)
	}
	holds := func(in input) float64 { return interval.Truth((in.row.Texts[name] == value) == (operator == "==")) }
	return term{at: holds, text: fmt.Sprintf("(%s %s %q)", name, operator, value), varies: true}, nil
}

func (c compiler) call(name string, arguments []ast.Node) (term, error) {
	if !slices.Contains(functionNames, name) {
		if slices.Contains(c.names(), name) {
			return term{}, fmt.Errorf("%s is not a function: to multiply, write %s*(…)", name, name)
		}
		return term{}, Unknown("function", name, functionNames)
	}
	t, err := c.compileAll(arguments...)
	if err != nil {
		return term{}, err
	}
	wrongCount := fmt.Errorf("%s does not take %d arguments", name, len(t))
	if op, takesOne := interval.Functions[name]; takesOne {
		if len(t) != 1 {
			return term{}, wrongCount
		}
		return unary(op, t[0], name+"("+t[0].text+")"), nil
	}
	if len(t) < 2 || (name == "pow" && len(t) > 2) {
		return term{}, wrongCount
	}
	result := t[0]
	for _, next := range t[1:] {
		result = binary(interval.PairFunctions[name], result, next, name+"("+result.text+", "+next.text+")")
	}
	return result, nil
}
