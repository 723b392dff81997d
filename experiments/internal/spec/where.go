package spec

import (
	"cmp"
	"slices"

	"github.com/geosweep/geosweep/harness/config"
)

// completeWhere completes a place, unless the connection's "where" removes it. The condition is tested first if it
// can be, since the functions of a place that it removes need not be valid.
func (r *resolver) completeWhere(p *place, t config.Table) (kept bool, err error) {
	where := t["where"]
	needsFunctions := slices.ContainsFunc([]string{"lambda", Lambda0, ExactRecovery}, func(name string) bool {
		return mentions(where, name)
	})
	if !needsFunctions {
		if kept, err = holds(where, p.scope); !kept {
			return false, err
		}
		return true, r.complete(p, t)
	}
	if err := r.complete(p, t); err != nil {
		return false, err
	}
	if !mentions(where, "lambda") {
		return holds(where, p.scope)
	}
	if p.Lambdas == nil { // the command chooses its own
		return true, nil
	}
	p.Lambdas = slices.DeleteFunc(p.Lambdas, func(lambda float64) bool {
		kept, fault := holds(where, p.scope.With("lambda", lambda))
		err = cmp.Or(err, fault)
		return !kept
	})
	return len(p.Lambdas) > 0, err
}

func holds(where any, scope config.Scope) (bool, error) {
	if where == nil {
		return true, nil
	}
	value, err := scope.Number(where)
	return err == nil && value != 0, config.Within("where", err)
}
