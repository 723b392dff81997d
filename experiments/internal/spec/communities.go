package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness/config"
)

// pairPattern matches the key of the function for two communities.
var pairPattern = regexp.MustCompile(`^f_(0|[1-9]\d*)_(0|[1-9]\d*)$`)

// PairKey names the function for communities a and b, which count from 0.
func PairKey(a, b int) string { return fmt.Sprintf("f_%d_%d", min(a, b)+1, max(a, b)+1) }

// pairKeys lists a connection's keys such as f_1_2.
func pairKeys(t config.Table) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(key string) bool { return !pairPattern.MatchString(key) })
}

// functionKeys lists the keys of all of a connection's functions.
func functionKeys(t config.Table) []string { return append([]string{"f_in", "f_out"}, pairKeys(t)...) }

// Function returns the function for the pair of communities with this key.
func (p Parameters) Function(key string) Shape {
	if shape, own := p.F[key]; own {
		return shape
	}
	if pair := pairPattern.FindStringSubmatch(key); pair[1] == pair[2] {
		return p.In
	}
	return p.Out
}

// ModelText spells out the functions and the shares. Stored trials are found by it.
func (p Parameters) ModelText() string {
	parts := append([]string{fmt.Sprintf("f_in=%v f_out=%v", p.In, p.Out)}, spell(p.F)...)
	if p.Shares != nil {
		parts = append(parts, fmt.Sprint("shares=", p.Shares))
	}
	return strings.Join(parts, " ")
}

// readShares reads the keys communities and shares.
func (p *place) readShares(t config.Table) (err error) {
	k := 2
	if _, isList := t["communities"].([]any); isList {
		return errors.New(`communities: to sweep it, write communities = "k" and params = { k = [2, 3] }`)
	}
	if t["communities"] != nil {
		if k, err = p.scope.Whole(t["communities"], 2, model.MaxCommunities); err != nil {
			return config.Within("communities", err)
		}
	}
	shares := slices.Repeat([]float64{1}, k)
	if t["shares"] != nil {
		if shares, err = p.scope.List(t["shares"]); err != nil {
			return config.Within("shares", err)
		}
	}
	p.SharesUseN = mentions(t["communities"], "n") || mentions(t["shares"], "n")
	const rounding = 1e-12
	switch least := slices.Min(shares); {
	case t["communities"] != nil && len(shares) != k:
		return fmt.Errorf("shares: there are %d, but communities = %d: give one for each", len(shares), k)
	case len(shares) < 2 || len(shares) > model.MaxCommunities:
		return fmt.Errorf("shares: give from 2 to the limit of %d, not %d", model.MaxCommunities, len(shares))
	case !(least > 0 && least > rounding*floats.Sum(shares)):
		return fmt.Errorf("shares: %g is not a size: use numbers above 0, and above %g of their sum", least, rounding)
	case math.Abs(slices.Max(shares)/least-1) > rounding:
		total := floats.Sum(shares)
		for _, share := range shares {
			p.Shares = append(p.Shares, share/total)
		}
	case len(shares) > 2:
		p.Shares = model.Equal(len(shares)).Shares
	}
	return nil
}

// readFunctions reads f_in, f_out and those such as f_1_2.
func (r *resolver) readFunctions(p *place, t config.Table) error {
	k := max(len(p.Shares), 2)
	given := map[string]Shape{}
	p.UsesN = mentionsN(t)
	for _, key := range functionKeys(t) {
		if t[key] == nil {
			continue
		}
		shape, err := r.shape(p, t[key])
		if err != nil {
			return config.Within(key, err)
		}
		p.UsesN = p.UsesN || r.fillsWindow(shape)
		if err := addFunction(given, key, shape, k); err != nil {
			return config.Within(key, err)
		}
	}
	if p.UsesN && p.N == 0 {
		return errors.New("n is missing, and the connection functions depend on it: add it under [sweep]")
	}
	var within, between []string
	for a := range k {
		within = append(within, PairKey(a, a))
		for b := range a {
			between = append(between, PairKey(a, b))
		}
	}
	var inErr, outErr error
	p.In, inErr = p.common(given, "f_in", within, `{ shape = "disk", p = 0.8, radius = 1 }`)
	p.Out, outErr = p.common(given, "f_out", between, `{ shape = "zero" }`)
	return cmp.Or(inErr, outErr)
}

// addFunction files a function under its key, with the lesser community first.
func addFunction(given map[string]Shape, key string, shape Shape, k int) error {
	if pair := pairPattern.FindStringSubmatch(key); pair != nil {
		a, _ := strconv.Atoi(pair[1]) // an overflow gives the largest int
		b, _ := strconv.Atoi(pair[2])
		if min(a, b) < 1 || max(a, b) > k {
			return fmt.Errorf("the communities are 1 to %d: for more, set communities or shares", k)
		}
		key = PairKey(a-1, b-1)
	}
	if other, repeated := given[key]; repeated && other.String() != shape.String() {
		return fmt.Errorf("it differs from %s, but edges have no direction: give only one of the two", key)
	}
	given[key] = shape
	return nil
}

// common returns f_in or f_out, which stands for the given pairs, and keeps in F those that differ from it. If all the
// pairs have one function, that is the result, so a symmetric model is known as such however it was written.
func (p *place) common(given map[string]Shape, name string, pairs []string, example string) (Shape, error) {
	common, named := given[name]
	var texts []string
	for _, key := range pairs {
		if _, own := given[key]; !own && !named {
			return common, fmt.Errorf("%s is missing: add one such as %s = %s", name, name, example)
		} else if !own {
			given[key] = common
		}
		texts = append(texts, given[key].String())
	}
	if !slices.Contains(texts, common.String()) {
		common = given[pairs[0]]
	}
	for i, key := range pairs {
		if texts[i] != common.String() {
			p.F = put(p.F, key, given[key])
		}
	}
	return common, nil
}
