package space

import "slices"

// Bounds returns the corners of the bounding box of a cloud that is not empty.
func (c Cloud) Bounds() (low, high []float64) {
	low, high = slices.Clone(c.At(0)), slices.Clone(c.At(0))
	for axis := range low {
		least, most := low[axis], high[axis]
		for at := axis; at < len(c.X); at += len(low) {
			// A new extreme is so rare that branches are faster than min and max.
			if x := c.X[at]; x < least {
				least = x
			} else if x > most {
				most = x
			}
		}
		low[axis], high[axis] = least, most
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
	for axis, pieces := range cuts {
		if pieces == 1 {
			continue
		}
		for i := range block {
			along := int32((c.X[i*len(cuts)+axis] - low[axis]) / widths[axis])
			block[i] = block[i]*pieces + min(along, pieces-1)
		}
	}
	return block, count
}
