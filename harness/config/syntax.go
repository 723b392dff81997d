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

// slips are the usual reasons why an expression does not parse, each with its cure.
var slips = []struct {
	pattern *regexp.Regexp
	cure    string
}{
	{regexp.MustCompile(`(^|[^&])&([^&]|$)|(^|[^|])\|([^|]|$)`), `write "and", "or" or abs(…) instead of & and |`},
	{regexp.MustCompile(`(^|[^<>=!])=([^=]|$)`), "compare with ==, <= or >="},
	{regexp.MustCompile(`\sif\s.*\selse\s`), "write a choice as test ? a : b"},
	{regexp.MustCompile(`\b\d[\d.]*(\(|[a-df-zA-DF-Z]|exp)|\)[\w(]`), "write each product with *"},
}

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
	for _, slip := range slips {
		if slip.pattern.MatchString(unquoted) {
			cause += "; " + slip.cure
			break
		}
	}
	return nil, fmt.Errorf("%.80q is neither a number nor an expression: %s", text, cause)
}

func isEquality(operator string) bool { return operator == "==" || operator == "!=" }

func isComparison(operator string) bool {
	return isEquality(operator) || slices.Contains([]string{"<", "<=", ">", ">="}, operator)
}

func isConnective(operator string) bool {
	return slices.Contains([]string{"and", "&&", "or", "||"}, operator)
}
