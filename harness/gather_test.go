package harness_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/harness"
)

func TestGatherGivesWhatRunAndReadGive(t *testing.T) {
	dir := t.TempDir()
	coins := []*coin{{seed: 1}, {seed: 2}, {seed: 3}}
	run(t, dir, &harness.Plan{Cells: []harness.Cell{coins[0].cell(7, 0.5), coins[1].cell(7, 0.5)}})
	folder, err := harness.Open(dir, harness.Shard{})
	check(t, err)
	defer folder.Close() //nolint:errcheck // a scratch folder

	for _, step := range []struct {
		coins       []int
		trials, ran int
	}{{[]int{0}, 10, 3}, {[]int{2}, 5, 5}, {[]int{0, 1}, 20, 23}, {[]int{2, 0}, 20, 15}, {[]int{1}, 4, 0}} {
		plan := &harness.Plan{}
		for _, i := range step.coins {
			plan.Cells = append(plan.Cells, coins[i].cell(step.trials, 0.5))
		}
		results, progress, err := folder.Gather(t.Context(), plan, harness.Options{})
		check(t, err)
		if progress.Ran != step.ran {
			t.Errorf("%v: progress %+v", step, progress)
		}
		for i := range plan.Cells {
			got, want := results.Series(i)[0], read(t, plan, dir).Series(i)[0]
			if !slices.Equal(got.Values(1), want.Values(1)) ||
				fmt.Sprint(got.Estimate(1)) != fmt.Sprint(want.Estimate(1)) {
				t.Errorf("%v: cell %d has %v, want %v", step, i, got.Values(1), want.Values(1))
			}
		}
	}
}
