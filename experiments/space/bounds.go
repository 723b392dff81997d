package space

import "slices"

// Bounds returns the corners of the bounding box of a cloud that is not empty.
func (c Cloud) Bounds() (low, high []float64) {
	low, high = slices.Clone(c.At(0)), slices.Clone(c.At(0))
	for point := range slices.Chunk(c.X, c.Window.D) {
		for axis, x := range point {
			low[axis] = min(low[axis], x)
			high[axis] = max(high[axis], x)
		}
	}
	return low, high
}

// Blocks cuts the bounding box into equal blocks by halving their longest side, for as long as their number
// stays within most. It returns each point's block, and that number.
func (c Cloud) Blocks(most int) (block []int32, count int) {
	low, high := c.Bounds()
	cuts := make([]int32, len(low))
	widths := make([]float64, len(low))
	for axis := range cuts {
		cuts[axis] = 1
		widths[axis] = high[axis] - low[axis]
	}
	for count = 1; 2*count <= most && slices.Max(widths) > 0; count *= 2 {
		axis := slices.Index(widths, slices.Max(widths))
		cuts[axis] *= 2
		widths[axis] /= 2
	}
	block = make([]int32, c.Len())
	for i := range block {
		for axis, x := range c.At(i) {
			if cuts[axis] > 1 {
				along := int32((x - low[axis]) / widths[axis])
				block[i] = block[i]*cuts[axis] + min(along, cuts[axis]-1)
			}
		}
	}
	return block, count
}
