package spec

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
	"github.com/geosweep/geosweep/harness/sheet"
)

const (
	maxName   = 200 // characters: more than a figure's title has room for
	maxParams = 100 // ordering them takes cubic time
)

var (
	paramPattern = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	// reservedNames are the variables, the words of expressions, and the columns of the tables.
	reservedNames = strings.Fields(`d n r lambda lambda0 exact_recovery pi
		and or not in let if else true false nil matches contains startsWith endsWith
		connection boundary location_noise metric trials mean stderr ci_low ci_high trial value name kind note
		measure failed first_trial cause`)
)

// place is a point whose axes are fixed, with the variables that they give.
type place struct {
	Parameters
	scope config.Scope
}

func (p place) withParam(name string, value float64) place {
	p.Params = append(slices.Clone(p.Params), harness.Param{Name: name, Value: value})
	slices.SortFunc(p.Params, func(a, b harness.Param) int { return strings.Compare(a.Name, b.Name) })
	return p
}

// readConnection adds the points of one [[connection]].
func (r *resolver) readConnection(name string, own config.Table) error {
	start := place{Parameters{Point: harness.Point{Connection: name}, Programs: r.Programs}, emptyScope}
	t := config.Table{}
	maps.Copy(t, r.sweep)
	maps.Copy(t, own)
	params, err := r.checkConnection(name, own, t)
	if err != nil {
		return config.Within(start.String(), err)
	}
	r.config.HasLambda = r.config.HasLambda || t["lambda"] != nil
	start.ProgramParams = r.unused(t, params)
	places := []place{start}
	for _, a := range r.axes(t, params) {
		if places, err = r.multiply(places, a); err != nil {
			return err
		}
	}
	slices.SortFunc(places, func(p, q place) int { return p.Compare(q.Point) })
	before := len(r.config.Points)
	for _, p := range places {
		kept, err := r.completeWhere(&p, t)
		if err != nil {
			return config.Within(p.String(), err)
		}
		if kept {
			r.config.Points = append(r.config.Points, p.Parameters)
		}
	}
	switch unused := start.ProgramParams; {
	case len(r.config.Points) == before:
		err = errors.New("where: it holds at no point")
	case len(unused) > 0 && len(r.Programs) == 0:
		// That is nearly always a slip. It is checked last, since a misspelt variable has the better message.
		err = fmt.Errorf("params: %q is not used: remove it, or use it in an expression such as p = %[1]q", unused[0])
	}
	return config.Within(start.String(), err)
}

// checkConnection checks what does not depend on the point, and returns the params in the order of their use.
// The table t is the connection's own keys over those of [sweep].
func (r *resolver) checkConnection(name string, own, t config.Table) ([]string, error) {
	if err := r.layout.CheckSection(lo.OmitByKeys(own, pairKeys(own)), connectionKeys); err != nil {
		return nil, err
	}
	if err := checkName(name, own["name"]); err != nil {
		return nil, config.Within("name", err)
	}
	switch {
	case t["d"] == nil:
		return nil, errors.New("d is missing: add the dimension under [sweep], such as d = 2")
	case t["n"] == nil && (r.Need&config.NeedN != 0 || mentionsN(t)):
		return nil, errors.New("n is missing: add the window's volume under [sweep], such as n = 1000")
	case t["lambda"] == nil && r.Need&config.NeedLambda != 0:
		return nil, errors.New("lambda is missing: add the intensity under [sweep], such as lambda = [1, 2, 4]")
	}
	params, err := config.Subtable(t, "params")
	if err != nil {
		return nil, err
	}
	order, err := orderParams(params)
	return order, config.Within("params", err)
}

func mentionsN(t config.Table) bool {
	keys := append(functionKeys(t), "communities", "shares")
	return slices.ContainsFunc(keys, func(key string) bool { return mentions(t[key], "n") })
}

// checkName refuses the names that would not stay plain text in a spreadsheet, a terminal or a figure.
func checkName(name string, given any) error {
	_, isText := given.(string)
	switch {
	case given != nil && !isText:
		return fmt.Errorf("expected text in quotes, found %s", config.Describe(given))
	case strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxName:
		return fmt.Errorf("use from 1 to %d characters", maxName)
	case sheet.IsFormula(name):
		return errors.New("a spreadsheet would run it as a formula: do not start it with =, +, - or @")
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("it has a control character, such as a line break: remove that")
	case strings.ContainsRune(name, utf8.RuneError):
		return errors.New("it is not UTF-8: save the file in that encoding")
	}
	return nil
}

// orderParams puts each param after those that it uses, so that their order in the file does not matter.
func orderParams(params config.Table) ([]string, error) {
	waiting := slices.Sorted(maps.Keys(params))
	if len(waiting) > maxParams {
		return nil, fmt.Errorf("there are %d, above the limit of %d", len(waiting), maxParams)
	}
	for _, name := range waiting {
		if !paramPattern.MatchString(name) {
			return nil, fmt.Errorf("%q cannot be a variable: use letters, digits and _, and start with a letter", name)
		}
		if slices.Contains(reservedNames, name) {
			return nil, fmt.Errorf("%q is a built-in name or a column: choose another", name)
		}
	}
	isReady := func(name string) bool {
		return !slices.ContainsFunc(waiting, func(other string) bool { return mentions(params[name], other) })
	}
	var order []string
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, isReady)
		if i < 0 {
			return nil, fmt.Errorf("%s are defined in a circle: give one of them a number", strings.Join(waiting, ", "))
		}
		order = append(order, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	return order, nil
}

// unused returns the params that no expression mentions.
func (r *resolver) unused(t config.Table, params []string) []string {
	shared := maps.Clone(r.root)
	for _, key := range []string{"connection", "sweep", "measure", "estimators"} {
		delete(shared, key)
	}
	return lo.Reject(params, func(name string, _ int) bool { return mentions(t, name) || mentions(shared, name) })
}
