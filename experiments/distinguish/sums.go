package distinguish

import "context"

// lanes is four values of one pair. Each sum below gives four statistics in one pass.
type lanes [4]float32

// statistic sums over the design, and also returns the number of steps that it took.
type statistic func(ctx context.Context, values []lanes) (sums [4]float64, steps int)

func (d *design) overPairs(_ context.Context, values []lanes) (sums [4]float64, steps int) {
	for _, v := range values {
		for lane, x := range v {
			sums[lane] += float64(x)
		}
	}
	return sums, len(values)
}

// nodesPerCheck makes asking whether the context has ended cost nothing.
const nodesPerCheck = 1024

// overTriples sums the product of a triple's three values. It stops early if ctx ends.
func (d *design) overTriples(ctx context.Context, values []lanes) (sums [4]float64, steps int) {
	start, second := d.rows.Start, d.rows.J
	fromFirst := make([]lanes, len(start)) // the values of the pairs (i, ·), and 0 elsewhere
	for i := range len(start) - 1 {
		if i%nodesPerCheck == 0 && ctx.Err() != nil {
			break
		}
		row, rowValues := second[start[i]:start[i+1]], values[start[i]:start[i+1]]
		for k, j := range row {
			fromFirst[j] = rowValues[k]
		}
		for k, j := range row {
			var a, b, c, e float32
			onward := values[start[j]:start[j+1]]
			for m, third := range second[start[j]:start[j+1]] {
				u, v := &fromFirst[third], &onward[m]
				a += float32(u[0] * v[0]) // the conversions forbid fused multiply-adds, so all processors agree
				b += float32(u[1] * v[1])
				c += float32(u[2] * v[2])
				e += float32(u[3] * v[3])
			}
			v := &rowValues[k]
			sums[0] += float64(a * v[0])
			sums[1] += float64(b * v[1])
			sums[2] += float64(c * v[2])
			sums[3] += float64(e * v[3])
			steps += len(onward)
		}
		for _, j := range row {
			fromFirst[j] = lanes{}
		}
	}
	return sums, steps
}
