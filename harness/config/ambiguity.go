package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

// checkPlainMeaning refuses an expression that languages read in different ways, or that reads as something else than
// it computes.
func (c compiler) checkPlainMeaning(text string, tree ast.Node) error {
	if err := checkBrackets(text); err != nil {
		return err
	}
	if ast.Find(tree, c.joinsNumbers) != nil {
		return errors.New(`"and" and "or" join conditions, and give 1 or 0: ` +
			"to give a number, write a*(test1 and test2) or test ? a : b")
	}
	return nil
}

// clause is what has been seen since the last opening bracket, comma, and, or, ? or :.
type clause struct {
	negated     bool // it has a not
	comparisons int
	equality    bool // one of the comparisons is == or !=
}

// checkBrackets asks for brackets where precedence is a matter of taste. It reads tokens, as the tree has no brackets.
func checkBrackets(text string) error {
	tokens, err := lexer.Lex(file.NewSource(text))
	if err != nil {
		return err
	}
	open := []clause{{}} // innermost last
	afterOperand := false
	for _, token := range tokens {
		opens := token.Is(lexer.Bracket, "(", "[", "{")
		switch {
		case opens:
			open = append(open, clause{})
		case token.Is(lexer.Bracket):
			open = open[:len(open)-1]
		case token.Is(lexer.Operator):
			if err := open[len(open)-1].add(token.Value, afterOperand); err != nil {
				return err
			}
		}
		afterOperand = !opens && !token.Is(lexer.Operator)
	}
	return nil
}

// add takes in the next operator. One that follows no operand is a sign or a not.
func (c *clause) add(operator string, afterOperand bool) error {
	switch {
	case isConnective(operator) || slices.Contains([]string{",", "?", ":"}, operator):
		*c = clause{}
	case operator == "not" || operator == "!":
		c.negated = true
	case operator == "|":
		return errors.New(`write "or" instead of |`)
	case c.negated && afterOperand:
		return fmt.Errorf(`"not" needs brackets here: write not (a %[1]s b), or (not a) %[1]s b`, operator)
	case isComparison(operator):
		c.comparisons++
		c.equality = c.equality || isEquality(operator)
		if c.comparisons > 1 && c.equality {
			return errors.New("== and != do not chain: write a == b and b == c, or add brackets")
		}
	}
	return nil
}

// joinsNumbers reports whether the node is an and or an or with a side that is no condition, as in 0.8*(a < b) and c.
func (c compiler) joinsNumbers(node ast.Node) bool {
	n, isBinary := node.(*ast.BinaryNode)
	if !isBinary || !isConnective(n.Operator) {
		return false
	}
	return !c.isCondition(n.Left) || !c.isCondition(n.Right)
}

// isCondition reports whether the node is made of nothing but comparisons and the numbers 0 and 1.
func (c compiler) isCondition(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.UnaryNode:
		return n.Operator == "not" || n.Operator == "!"
	case *ast.ConditionalNode:
		return c.isCondition(n.Exp1) && c.isCondition(n.Exp2)
	case *ast.BinaryNode:
		if slices.Contains([]string{"*", "+", "-"}, n.Operator) {
			return c.isCondition(n.Left) && c.isCondition(n.Right)
		}
		if isComparison(n.Operator) || isConnective(n.Operator) {
			return true
		}
	}
	t, err := c.compile(node)
	if err != nil || t.varies {
		return false
	}
	value := t.at(input{})
	return value == 0 || value == 1
}
