package experiments_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/experiments/detect"
)

const noisyDiskInABox = `
trials = 5
measure = ["overlap"]
[sweep]
lambda = 6
d = 2
n = 400
boundary = "box"
[[connection]]
name = "noisy-disk"
f_in  = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
`

// This writes one sample's files, and labels them without knowing the functions.
func ExampleDetect() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "graph")
	check(err)
	sweep, err := experiments.Parse("example", []byte(noisyDiskInABox), experiments.Options{})
	check(err)
	_, files, err := sweep.WriteSample(ctx, dir, 0, []string{"none"})
	check(err)

	found, err := experiments.Detect(ctx, experiments.DetectOptions{Nodes: files[0], Edges: files[1], Truth: files[2]})
	check(err)
	fmt.Printf("%s of radius %.2f, overlap %.1f\n",
		found.Fit.In.Shape, found.Model.Functions.Range(), detect.Overlap(found.Labels, found.Truth))
	check(os.RemoveAll(dir))
	// Output: disk of radius 1.00, overlap 1.0
}

// This sweeps an estimator of one's own, which splits the window down the middle.
func ExampleOptions_ownEstimator() {
	halves := func(_ context.Context, in detect.Input) (result detect.Result, _ error) {
		for node := range in.Graph.Len() {
			label := int8(1)
			if in.Graph.At(node)[0] < in.Graph.Window.Side/2 {
				label = -1
			}
			result.Labels, result.Confidence = append(result.Labels, label), append(result.Confidence, 0.5)
		}
		return result, nil
	}
	dir, err := os.MkdirTemp("", "sweep")
	check(err)
	sweep, err := experiments.Parse("example", []byte(noisyDiskInABox), experiments.Options{
		Set:        []string{`estimators=["halves", "multiscale"]`},
		Estimators: []detect.Estimator{{Name: "halves", Estimate: halves, Revision: 1}},
	})
	check(err)
	report, err := sweep.Run(context.Background(), dir, experiments.RunOptions{Formats: []string{"none"}})
	check(err)
	for _, metric := range []string{"overlap_halves", "overlap_multiscale"} {
		fmt.Printf("%s %.1f\n", metric, report.Table.Curve(sweep.Points[0].Place(), metric)[0].Mean)
	}
	check(os.RemoveAll(dir))
	// Output:
	// overlap_halves 0.0
	// overlap_multiscale 1.0
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
