// Package program makes an estimator of a program in any language. The program reads a line of JSON for each graph,
// and writes a line back; docs/programs.md gives the protocol.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
)

// DefaultTimeout is long enough for a slow method on a million nodes, and still ends a hang within one night.
const DefaultTimeout = 10 * time.Minute

// Program is a command that labels graphs. It is converted from experiments.Program, which describes its fields.
type Program struct {
	Name     string
	Command  []string
	Uses     []string
	Revision string
	Timeout  time.Duration
}

// runner is a program whose files have been read.
type runner struct {
	Program
	identity
}

// Set is the programs of a sweep.
type Set []*runner

// NewSet finds the programs and reads their files. It starts none of them.
func NewSet(programs []Program) (Set, error) {
	var set Set
	for _, p := range programs {
		r, err := newRunner(p)
		if err != nil {
			return nil, harness.BadInput("program %s: %w", p.Name, err)
		}
		set = append(set, r)
	}
	return set, nil
}

func newRunner(p Program) (*runner, error) {
	if len(p.Command) == 0 {
		return nil, errors.New("it has no command: give one with --program NAME=COMMAND")
	}
	if p.Timeout < 0 {
		return nil, fmt.Errorf("its timeout is %s: use a positive time", p.Timeout)
	}
	p.Timeout = cmp.Or(p.Timeout, DefaultTimeout)
	executable, err := exec.LookPath(p.Command[0])
	if err != nil && isFile(p.Command[0]) {
		return nil, fmt.Errorf("%w: put its interpreter first, as in python %s, or give an executable's path",
			err, p.Command[0])
	}
	if err != nil {
		return nil, err
	}
	id, err := identify(p, executable)
	return &runner{Program: p, identity: id}, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Estimators returns an estimator for each program. Under a context from [Keep], calls share their processes.
// Otherwise each call starts and ends one.
func (s Set) Estimators() []detect.Estimator {
	var all []detect.Estimator
	for _, r := range s {
		e := detect.Estimator{Name: r.Name, Estimate: r.estimate, Revision: r.revision, Bytes: requestBytes}
		all = append(all, e)
	}
	return all
}

// Start starts each program. Under a context from [Keep] it then waits for a graph, and otherwise it ends again.
func (s Set) Start(ctx context.Context) error {
	for _, r := range s {
		if err := r.use(ctx, func(*process) error { return nil }); err != nil {
			return r.describe(ctx, err)
		}
	}
	return nil
}

// describe names the program in its failure, unless that came from the end of ctx.
func (r *runner) describe(ctx context.Context, failure error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("program %s %w", r.Name, failure)
}

func (r *runner) estimate(ctx context.Context, in detect.Input) (result detect.Result, err error) {
	if in.Graph.Len() == 0 {
		return detect.Result{}, nil
	}
	if math.IsInf(in.LocationNoise, 1) {
		in.Graph = in.Graph.WithoutLocations()
	}
	graph, order := canonical(in.Graph, in.Key)
	in.Graph = graph
	err = r.use(ctx, func(p *process) error {
		line, err := p.ask(ctx, in)
		if err != nil {
			return err
		}
		result, err = decodeReply(line, order, in.Communities)
		return err
	})
	if err != nil {
		return result, r.describe(ctx, err)
	}
	return result, nil
}

// requestBytes is the memory of a request on both sides. What the program's method needs is unknown.
func requestBytes(m model.Model, lambda, _ float64) (float64, error) {
	const perNumber = 100 // copies of the graph, 20 bytes of text read twice over, and Python's 40 for an object
	coordinates := float64(m.Window.D) * lambda * m.Window.Volume()
	ends := 2 * m.MeanPairs(m.Mean(), lambda)
	return perNumber * (coordinates + ends), nil
}
