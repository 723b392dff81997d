package dataset

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/experiments/space"
)

// batchEdges is how many edges are looked up at once: enough that the waits for memory overlap, and few enough
// that the batch stays in the cache.
const batchEdges = 512

// edgeReader reads the rows of a file of edges.
type edgeReader struct {
	*Data
	*table
	columns edgeColumns

	// The batch: both ends of each edge.
	ids        []string
	keys       []uint64
	batchLines []int32

	rows      int
	zeros     int // rows whose weight says that there is no edge
	firstZero example
}

func (d *Data) parseEdges(ctx context.Context, s source) error {
	t, columns, err := d.openEdges(s)
	if err != nil {
		return err
	}
	d.edgesFile = s.name
	size := t.rowsLeft()
	d.listed = make([]space.Pair, 0, size)
	d.lines = make([]int32, 0, size)
	r := &edgeReader{Data: d, table: t, columns: columns}
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		badRow := r.readBatch() // it is reported after the faults of the rows above it
		if err := r.lookUpBatch(); err != nil {
			return err
		}
		if badRow != nil {
			return badRow
		}
		if len(r.batchLines) < batchEdges {
			break
		}
	}
	if err := r.checkCounts(); err != nil {
		return err
	}
	d.keepDistinct()
	return nil
}

func (r *edgeReader) readBatch() error {
	r.ids, r.keys, r.batchLines = r.ids[:0], r.keys[:0], r.batchLines[:0]
	c := r.columns
	for len(r.batchLines) < batchEdges && r.next() {
		if (r.marked && !r.knows(r.fields[0])) || r.repeatsHeader() {
			continue
		}
		if err := r.checkShape(c.width); err != nil {
			return err
		}
		r.rows++
		if c.weight >= 0 && saysNoEdge(r.field(c.weight)) {
			if r.zeros == 0 {
				r.firstZero = example{r.line, r.field(c.weight)}
			}
			r.zeros++
			if r.options.EdgeColumns != nil {
				continue
			}
		}
		from, to := r.field(c.from), r.field(c.to)
		r.ids = append(r.ids, from, to)
		r.keys = append(r.keys, r.index.key(from), r.index.key(to))
		r.batchLines = append(r.batchLines, int32(r.line))
	}
	return nil
}

func (r *edgeReader) lookUpBatch() error {
	var buffer [2 * batchEdges]int32
	nodes := buffer[:len(r.keys)]
	r.index.findAll(r.keys, nodes)
	for k, id := range r.ids {
		if nodes[k] >= 0 {
			continue
		}
		nodes[k] = r.index.find(id)
		if nodes[k] < 0 && (!r.options.SkipUnknown || id == "") {
			mayBeHeader := r.header == nil && len(r.listed) == 0 && k < 2
			return r.unknownID(r.name, int(r.batchLines[k/2]), id, mayBeHeader, "--edge-columns")
		}
	}
	for k, line := range r.batchLines {
		i, j := nodes[2*k], nodes[2*k+1]
		if i < 0 || j < 0 {
			r.Unknown++
			continue
		}
		r.listed = append(r.listed, space.Pair{I: min(i, j), J: max(i, j)})
		r.lines = append(r.lines, line)
	}
	return nil
}

// checkCounts refuses a file whose rows are not all edges, unless an option has said what to do with those.
func (r *edgeReader) checkCounts() error {
	c := r.columns
	switch {
	case r.zeros > 0 && r.options.EdgeColumns != nil:
		r.note("%s: rows that are no edges by their weight: %d", r.name, r.zeros)
	case r.zeros > 0 && r.zeros < r.rows:
		return fault(r.name, r.firstZero.line, "the weight is %.40q: %d of the %d rows have a weight that is zero, "+
			"negative or missing, and may be pairs without an edge: give --edge-columns %[4]d,%[5]d,%[6]d to drop them, "+
			"or --edge-columns %[4]d,%[5]d to keep them", r.firstZero.field, r.zeros, r.rows, c.from+1, c.to+1, c.weight+1)
	}
	if r.Unknown > 0 && len(r.listed) == 0 {
		return fault(r.name, 0, "none of the %d edges has both ends in %s: "+
			"check the columns, and choose them with --edge-columns and --node-columns", r.Unknown, r.nodesFile)
	}
	return nil
}

// unknownID returns the fault of an id that is not among the nodes. The flag chooses the file's columns.
func (d *Data) unknownID(file string, line int, id string, mayBeHeader bool, flag string) error {
	if id == "" {
		return fault(file, line, "an id is missing: fill it in, remove this line, or choose the columns with %s", flag)
	}
	bare := func(id string) string { return strings.TrimLeft(strings.TrimSpace(id), "0") }
	similar := slices.IndexFunc(d.IDs, func(known string) bool { return strings.EqualFold(bare(known), bare(id)) })
	cure := "add the node there, or drop such lines with --skip-unknown"
	if similar >= 0 {
		cure = "did you mean " + strconv.Quote(d.IDs[similar]) + "?"
	} else if mayBeHeader {
		cure += "; if it is a header, choose the columns with " + flag
	}
	return fault(file, line, "unknown id %.60q, which is not in %s: %s", id, d.nodesFile, cure)
}

// keepDistinct stores the edges without self-loops and repeats.
func (d *Data) keepDistinct() {
	rows := space.ByFirst(len(d.IDs), d.listed)
	d.Edges = make([]space.Pair, 0, len(d.listed))
	lastFrom := make([]int32, len(d.IDs)) // for each second end, 1 + the first end that it last had
	for i := range int32(len(d.IDs)) {
		for _, j := range rows.Of(i) {
			switch {
			case i == j:
				d.SelfLoops++
			case lastFrom[j] == i+1:
				d.Repeats++
			default:
				lastFrom[j] = i + 1
				d.Edges = append(d.Edges, space.Pair{I: i, J: j})
			}
		}
	}
}

// firstListed returns the first edge in the file for which something holds, and its line. There must be one.
func (d *Data) firstListed(holds func(space.Pair) bool) (space.Pair, int) {
	k := slices.IndexFunc(d.listed, func(e space.Pair) bool { return e.I != e.J && holds(e) })
	return d.listed[k], int(d.lines[k])
}
