package dataset

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/geosweep/geosweep/experiments/space"
)

// Options say what the files cannot. The zero value suits most.
type Options struct {
	// NodeColumns is the id and then the coordinates. EdgeColumns is the two ends, and perhaps a weight: a row then
	// is an edge only if that is above 0. TruthColumns is the id and the label. Each column is given by its name,
	// or by its number from 1.
	NodeColumns, EdgeColumns, TruthColumns []string
	// Geographic says that the two coordinates are longitude and latitude, in degrees. Columns of those names
	// imply it.
	Geographic bool
	// SkipUnknown drops the edges and true labels of nodes that are not listed.
	SkipUnknown bool
	// Workers is the number of cores to use; 0 stands for 1. The result does not depend on it.
	Workers int
}

// Data is a graph as its files give it. Nodes are numbered in the order of their file.
type Data struct {
	IDs   []string
	D     int
	X     []float64    // node i is at X[i·D : (i+1)·D]
	Edges []space.Pair // each once, with I < J, in ascending order of I
	// Geographic says that X holds longitudes and latitudes.
	Geographic bool

	SelfLoops, Repeats int      // edges that were dropped; the reverse of an edge repeats it
	Unknown            int      // edges that were dropped for an end that is not listed
	Notes              []string // what was assumed or left out in reading

	options              Options
	nodesFile, edgesFile string
	index                *index
	numberedHeader       bool     // the nodes' header is 0, 1, 2, …
	listed               edgeList // the edges in the order of their file
}

// Read is [Options.Read] with no options.
func Read(ctx context.Context, nodesPath, edgesPath string) (*Data, error) {
	return Options{}.Read(ctx, nodesPath, edgesPath)
}

// Read reads a graph. A fault in a file is an [*Error].
func (o Options) Read(ctx context.Context, nodesPath, edgesPath string) (*Data, error) {
	data, err := o.readListed(ctx, nodesPath, edgesPath)
	if err != nil {
		return nil, err
	}
	data.keepDistinct()
	return data, nil
}

// ReadAndPlace is [Options.Read] and then [Data.Place]. With several workers, the two overlap.
func (o Options) ReadAndPlace(
	ctx context.Context, nodesPath, edgesPath string, w space.Window,
) (*Data, *Placed, error) {
	data, err := o.readListed(ctx, nodesPath, edgesPath)
	if err != nil {
		return nil, nil, err
	}
	place := ahead(o.Workers, func() (*Placed, error) { return data.placeNodes(w) })
	data.keepDistinct()
	placed, err := place()
	if err != nil {
		return nil, nil, err
	}
	placed.Edges = data.Edges
	return data, placed, nil
}

// ahead returns a function that gives the result of some work. With several workers, the work starts at once.
func ahead[Result any](workers int, work func() (Result, error)) func() (Result, error) {
	result := sync.OnceValues(work)
	if workers > 1 {
		go result() //nolint:errcheck // the later call has the result
	}
	return result
}

// readListed reads the nodes, and the edges as they are listed.
func (o Options) readListed(ctx context.Context, nodesPath, edgesPath string) (*Data, error) {
	loadEdges := ahead(o.Workers, func() (source, error) { return load(edgesPath) })
	nodes, err := load(nodesPath)
	if err != nil {
		return nil, err
	}
	data, err := o.parseNodes(ctx, nodes)
	if err != nil {
		return nil, err
	}
	edges, err := loadEdges()
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(edges.text) == "" {
		return nil, fault(edgesPath, 0, "the file is empty: "+
			"for a graph without edges, give the header source,target alone")
	}
	if err := data.parseEdges(ctx, edges); err != nil {
		return nil, err
	}
	return data, nil
}

func (d *Data) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func (d *Data) noteUnused(t *table, used ...int) {
	if names := t.unused(used...); len(names) > 0 {
		d.note("%s: columns not used: %.200q", t.name, strings.Join(names, ", "))
	}
}
