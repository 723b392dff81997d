package model

// cells cuts a window into a power of two of cells. A cell's number has a field of bits for each axis, so that one
// addition moves along all axes at once.
type cells struct {
	fields      []field
	bits        uint
	lows, highs uint64 // the lowest and the highest bit of every field
}

// field is the bits of a cell's number that belong to one axis. They are the leading bits of its coordinate.
type field struct {
	shift, width uint
	mask         uint64
}

// newCells shares the bits among the axes as evenly as it can. With fewer bits than axes, the last axes are not cut.
func newCells(d, bits int) cells {
	c := cells{bits: uint(bits)}
	for axis := 0; bits > 0; axis++ {
		width := (bits + d - axis - 1) / (d - axis)
		bits -= width
		c.fields = append(c.fields, field{uint(bits), uint(width), (1<<width - 1) << bits})
		c.lows |= 1 << bits
		c.highs |= 1 << (bits + width - 1)
	}
	return c
}

func (f field) of(number uint64) uint64 { return number & f.mask >> f.shift }

// offset is a move between cells, which has a rank in each field. The ranks 0, 1, 2, 3, … stand for 0, −1, 1, −2, …
// cells, or for their negatives in a mirrored field. Either way, rank k leads at least (k − 1)/2 cells from the node.
type offset = uint64

// move returns the cell at an offset. It wraps around in a box too, which brings no two nodes farther apart.
func (c *cells) move(cell, mirror uint64, ranks offset) uint64 {
	size := ranks >> 1 &^ c.highs
	negative := (c.highs - ranks&c.lows) ^ c.highs    // fills the fields of odd ranks: 100…0 − 1 is 011…1
	return c.add(cell^mirror, size^negative) ^ mirror // ^x is −1 − x
}

// add sums field by field. The highest bits are added apart, so that no carry leaves its field.
func (c *cells) add(a, b uint64) uint64 {
	return (a&^c.highs + b&^c.highs) ^ (a^b)&c.highs
}
