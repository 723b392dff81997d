package measure

import (
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness/stats"
)

// orderKind is the kind of a share of the nodes that agree or hang together. On a line, one gap cuts the window in
// two at any intensity, and takes a large part of the share with it.
func orderKind(p point.Resolved) stats.Kind {
	if p.D == 1 {
		return stats.Collapsible
	}
	return stats.Fraction
}

// degreeKind is the kind of a mean degree, which theory fixes at 0 if no pair can be joined.
func degreeKind(noEdges bool) stats.Kind {
	if noEdges {
		return stats.Computed
	}
	return stats.NonNegative
}
