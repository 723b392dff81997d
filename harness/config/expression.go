package config

import "github.com/geosweep/geosweep/harness/config/internal/interval"

// Variables names what an [Expression] may use.
type Variables struct {
	Numbers []string
	// Texts lists the values of each text variable. It can only be compared, by == or !=, with one of them.
	Texts map[string][]string
}

// Row is a value for each of the [Variables]. A number that is absent is NaN.
type Row struct {
	Numbers map[string]float64
	Texts   map[string]string
}

// Expression is a compiled expression over the columns of a table, with the syntax of those in a config.
type Expression struct {
	term term
	uses map[string]bool
}

// Compile compiles an expression. The error for an unknown name or text lists the valid ones.
func Compile(text string, variables Variables) (Expression, error) {
	uses := map[string]bool{}
	t, err := compiler{variables: variables, uses: uses}.read(text)
	return Expression{t, uses}, err
}

// Uses reports whether the expression reads one of the variables that are numbers.
func (e Expression) Uses(name string) bool { return e.uses[name] }

// At returns the expression's value in a row. A condition is 1 where it holds and 0 elsewhere.
func (e Expression) At(row Row) float64 { return e.term.at(input{row: &row}) }

// Curve is a compiled function of one variable.
type Curve struct{ term term }

// CompileCurve compiles the result of [Scope.Formula].
func CompileCurve(resolved, variable string) (Curve, error) {
	tree, err := parse(resolved)
	if err != nil {
		return Curve{}, err
	}
	t, err := compiler{free: variable}.compile(tree)
	return Curve{t}, err
}

// At returns the function's value at x.
func (c Curve) At(x float64) float64 { return c.term.at(input{x: x}) }

// Deviation bounds how far the function lies, anywhere on [from, to], from the straight line through its ends there.
func (c Curve) Deviation(from, to float64) float64 {
	return c.term.over(interval.Variable(from, to)).Deviation(to - from)
}
