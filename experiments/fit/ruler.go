package fit

import "math"

// ruler cuts distances into cells by the leading bits of their squares: about 0.07% wide at any scale and in
// any unit. Cell 0 reaches down to distance 0, and a cell ends exactly at the longest edge.
type ruler struct {
	longest    float64
	perLongest float64 // 1/longest²
	lowest     int     // the leading bits of cell 0
}

// cellShift keeps a float's exponent and 9 of its 52 bits of fraction. That is a cheap logarithm, with 512 cells
// for each doubling.
const cellShift = 52 - 9

func leadingBits(x float64) int { return int(math.Float64bits(x) >> cellShift) }

func newRuler(median, longest float64) ruler {
	const (
		slack     = 1e-12 // keeps the longest edge itself in the last cell
		widest    = 1e15  // the greatest ratio of lengths that floats resolve
		firstCell = 256   // cell 0 ends at the median over this
	)
	longest *= 1 + slack
	shortest := max(median/longest, 1/widest) / firstCell
	return ruler{longest: longest, perLongest: 1 / (longest * longest), lowest: leadingBits(shortest * shortest)}
}

func (u ruler) cell(r2 float64) int { return max(leadingBits(r2*u.perLongest)-u.lowest, 0) }

// end is the first cell beyond the longest edge.
func (u ruler) end() int { return leadingBits(1) - u.lowest }

// start returns the distance at which a cell starts.
func (u ruler) start(cell int) float64 {
	if cell == 0 {
		return 0
	}
	return u.longest * math.Sqrt(math.Float64frombits(uint64(cell+u.lowest)<<cellShift))
}

// middle returns the distance halfway through a cell.
func (u ruler) middle(cell int) float64 { return (u.start(cell) + u.start(cell+1)) / 2 }
