package connect

import "github.com/geosweep/geosweep/harness/number"

// Round keeps some significant digits. It is [number.Round].
func Round(x float64, digits int) float64 { return number.Round(x, digits) }
