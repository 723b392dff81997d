// Command files times the reading of graph files beside pandas.read_csv, and all of detect beside its estimator.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/dataset"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// readWithPandas prints the seconds of the two calls alone, without starting Python or importing.
const readWithPandas = `
import sys, time, pandas
start = time.perf_counter()
tables = [pandas.read_csv(path) for path in sys.argv[1:]]
print(time.perf_counter() - start)`

const twoCoreTarget = 1.6

var (
	python  = flag.String("python", "python3", "a Python that has pandas; empty skips the reading")
	nodes   = flag.Float64("nodes", 1e6, "the graph's expected number of nodes")
	repeats = flag.Int("repeats", 3, "runs of each timing, of which the fastest counts")
)

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	dir, err := os.MkdirTemp("", "geosweep-bench")
	if err == nil {
		err = errors.Join(run(context.Background(), folder(dir)), os.RemoveAll(dir))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// setting is a model in a box, with a share of the nodes.
type setting struct {
	name          string
	d             int
	lambda, share float64
	functions     connect.Pair
}

func disks(in, out float64) connect.Pair {
	return connect.Pair{In: connect.Disk{P: in, Radius: 1}, Out: connect.Disk{P: out, Radius: 1}}
}

var (
	noisyDisk = setting{"disk 0.8 / 0.2, d = 2, λ = 4", 2, 4, 1, disks(0.8, 0.2)}
	// others are only timed on one core and two.
	others = []setting{
		{"disk 0.8 / 0.2, d = 3, λ = 2.2", 3, 2.2, 1, disks(0.8, 0.2)},
		{"disk 0.7 / 0.5, d = 2, λ = 20", 2, 20, 0.2, disks(0.7, 0.5)},
		{"Gaussian, d = 2, λ = 4", 2, 4, 0.3, connect.Pair{
			In: connect.Gaussian{P: 0.8, Scale: 1}, Out: connect.Gaussian{P: 0.2, Scale: 1},
		}},
	}
)

func (s setting) draw(ctx context.Context) (*model.Sample, error) {
	m := model.Model{Window: space.NewWindow(s.d, s.share**nodes/s.lambda, false), Functions: s.functions}
	sampler, err := model.NewSampler(m)
	if err != nil {
		return nil, err
	}
	return sampler.Draw(ctx, m.Key(1, 0), s.lambda)
}

func run(ctx context.Context, dir folder) error {
	if err := timeOneCore(ctx, dir); err != nil {
		return err
	}
	fmt.Printf("\n| `detect` | nodes | one core | two cores | speed-up, ≥ %g | same labels | met |\n", twoCoreTarget)
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, s := range append([]setting{noisyDisk}, others...) {
		if err := dir.timeTwoCores(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func timeOneCore(ctx context.Context, dir folder) error {
	sample, err := noisyDisk.draw(ctx)
	if err != nil {
		return err
	}
	g := sample.Graph
	fmt.Printf("\n| a graph of %d nodes and %d edges | geosweep | compared with | ratio | target |\n",
		g.Len(), len(g.Edges))
	fmt.Println("|---|---|---|---|---|")
	if *python != "" {
		if err := dir.timeReading(ctx, "read files as sample writes them", g); err != nil {
			return err
		}
		if err := dir.timeReading(ctx, "read files in random order", shuffled(g)); err != nil {
			return err
		}
	}
	return dir.timeDetecting(ctx, sample, noisyDisk.functions)
}

func shuffled(g model.Graph) model.Graph {
	dice := random.NewKey(1).Rand()
	place := dice.Perm(g.Len())
	result := model.Graph{Cloud: space.Cloud{Window: g.Window, X: make([]float64, len(g.X))}}
	for node, to := range place {
		copy(result.At(to), g.At(node))
	}
	for _, k := range dice.Perm(len(g.Edges)) {
		result.Edges = append(result.Edges, space.Pair{I: int32(place[g.Edges[k].I]), J: int32(place[g.Edges[k].J])})
	}
	return result
}

// folder holds a graph's files.
type folder string

func (f folder) nodes() string { return filepath.Join(string(f), "nodes.csv") }
func (f folder) edges() string { return filepath.Join(string(f), "edges.csv") }

func (f folder) store(g model.Graph) error {
	return errors.Join(
		os.WriteFile(f.nodes(), dataset.NodesCSV(g.Cloud), 0o666),
		os.WriteFile(f.edges(), dataset.EdgesCSV(g.Edges), 0o666))
}

func (f folder) timeReading(ctx context.Context, name string, g model.Graph) error {
	if err := f.store(g); err != nil {
		return err
	}
	own, err := fastest(func() error {
		_, err := dataset.Read(ctx, f.nodes(), f.edges())
		return err
	})
	if err != nil {
		return err
	}
	peer := math.Inf(1)
	for range *repeats {
		command := exec.CommandContext(ctx, *python, "-c", readWithPandas, f.nodes(), f.edges())
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err != nil {
			return fmt.Errorf("%s: %w", *python, err)
		}
		seconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
		if err != nil {
			return err
		}
		peer = min(peer, seconds)
	}
	printRow(name, own, "pandas.read_csv", peer, "under 1")
	return nil
}

func (f folder) timeDetecting(ctx context.Context, sample *model.Sample, functions connect.Pair) error {
	var given detect.Result
	alone, aloneErr := fastest(func() (err error) {
		given, err = detect.Multiscale(ctx, detect.Input{Graph: sample.Graph, Functions: functions})
		return err
	})
	storeErr := f.store(sample.Graph)
	var fitted detect.Result
	whole, wholeErr := fastest(func() (err error) {
		fitted, err = f.detect(ctx)
		return err
	})
	if err := errors.Join(aloneErr, storeErr, wholeErr); err != nil {
		return err
	}
	printRow("`detect`: read, fit, check, label and write", whole, "the estimator alone", alone, "at most 2")
	fmt.Printf("\nOverlap %.4f with the fitted functions, and %.4f with the true ones.\n",
		detect.Overlap(fitted.Labels, sample.Labels), detect.Overlap(given.Labels, sample.Labels))
	return nil
}

// detect does all that the command does. It writes to a new folder, since equal files would not be written again.
func (f folder) detect(ctx context.Context) (detect.Result, error) {
	found, err := experiments.Detect(ctx, experiments.DetectOptions{Nodes: f.nodes(), Edges: f.edges()})
	if err != nil {
		return detect.Result{}, err
	}
	out, err := os.MkdirTemp(string(f), "out")
	if err == nil {
		_, err = found.Write(out, nil)
	}
	return found.Result, err
}

// timeTwoCores times one core and two by turns.
func (f folder) timeTwoCores(ctx context.Context, s setting) error {
	sample, err := s.draw(ctx)
	if err != nil {
		return err
	}
	if err := f.store(sample.Graph); err != nil {
		return err
	}
	size := sample.Graph.Len()
	var results [2]detect.Result
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for round := range 2 * *repeats {
		k := round % 2
		runtime.GOMAXPROCS(1 + k)
		seconds, err := timed(func() (err error) {
			results[k], err = f.detect(ctx)
			return err
		})
		if err != nil {
			return err
		}
		least[k] = min(least[k], seconds)
	}
	speedUp, same := least[0]/least[1], reflect.DeepEqual(results[0], results[1])
	fmt.Printf("| %s | %d | %.2f s | %.2f s | %.2f | %s | %s |\n",
		s.name, size, least[0], least[1], speedUp, yesOrNo(same), yesOrNo(same && speedUp >= twoCoreTarget))
	return nil
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "**no**"
}

// fastest returns the least seconds that some work takes.
func fastest(work func() error) (float64, error) {
	least := math.Inf(1)
	for range *repeats {
		seconds, err := timed(work)
		if err != nil {
			return 0, err
		}
		least = min(least, seconds)
	}
	return least, nil
}

// timed returns the seconds that some work takes. It starts without the memory of the last, as a command does.
func timed(work func() error) (float64, error) {
	debug.FreeOSMemory()
	start := time.Now()
	err := work()
	return time.Since(start).Seconds(), err
}

func printRow(name string, seconds float64, peer string, peerSeconds float64, target string) {
	fmt.Printf("| %s | %.2f s | %s %.2f s | %.2f | %s |\n",
		name, seconds, peer, peerSeconds, seconds/peerSeconds, target)
}
