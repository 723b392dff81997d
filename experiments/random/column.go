package random

// Column is one column of a key's table, when that is read in rows of some width.
type Column struct {
	Key          Key
	Width, Index uint64
	// StrataBits is how many of a word's leading bits are the last bits of its row's number, up to 31. The random
	// bits follow them.
	StrataBits uint64
}

// At returns the word in a row.
func (c Column) At(row uint32) uint64 {
	word := c.Key.At(uint64(row)*c.Width + c.Index)
	return word>>(c.StrataBits%64) | uint64(row)<<32<<((32-c.StrataBits)%64) // %64 spares each shift a check
}

// FillHalves writes the two halves of the word in each of the rows. If high and low are one slice, it gets the high.
func (c Column) FillHalves(high, low, rows []uint32) {
	high, low = high[:len(rows)], low[:len(rows)]
	for i := fillHalvesVector(c, high, low, rows); i < len(rows); i++ {
		word := c.At(rows[i])
		low[i] = uint32(word)
		high[i] = uint32(word >> 32)
	}
}
