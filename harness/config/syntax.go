package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// maxExpression is far above any formula that is typed, and keeps compiling and tabulating quick.
const maxExpression = 20_000

var errLongExpression = fmt.Errorf("the expression is above the limit of %d characters", maxExpression)

// usualCures are for the usual reasons why an expression does not parse.
const usualCures = `write each product with *, compare with ==, choose with test ? a : b, ` +
	`and use "and" and "or" instead of & and |`

// quotedText matches text in quotes, in which // starts no comment.
var quotedText = regexp.MustCompile(`"[^"]*"|'[^']*'`)

func parse(text string) (ast.Node, error) {
	if len(text) > maxExpression {
		return nil, errLongExpression
	}
	unquoted := quotedText.ReplaceAllString(text, "")
	if strings.Contains(unquoted, "//") || strings.Contains(unquoted, "/*") {
		return nil, fmt.Errorf("expression %.80q: // and /* are not operators; divide with /", text)
	}
	tree, err := parser.Parse(text)
	if err == nil {
		return tree.Node, nil
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return nil, fmt.Errorf("%.80q is neither a number nor an expression: %s; %s", text, cause, usualCures)
}

func isEquality(operator string) bool { return operator == "==" || operator == "!=" }

func isComparison(operator string) bool {
	return isEquality(operator) || slices.Contains([]string{"<", "<=", ">", ">="}, operator)
}

func isConnective(operator string) bool {
	return slices.Contains([]string{"and", "&&", "or", "||"}, operator)
}
