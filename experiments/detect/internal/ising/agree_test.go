package ising

import (
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/random"
)

func TestComparingGivesTheSameMatchesEverywhere(t *testing.T) {
	const nodes = 60
	r := random.NewKey(10).Rand()
	histories := make([]history, nodes)
	for i := range histories { // most are a few records from one history, or from its opposite
		flip := -r.Uint64N(2)
		histories[i] = history{flip, flip}
		for range r.IntN(3) * r.IntN(2+i%2*40) {
			histories[i].early ^= 1 << r.IntN(64)
			histories[i].late ^= r.Uint64N(2) << r.IntN(64)
		}
	}
	listed := 0
	for i := range int32(nodes) {
		row := make([]link, r.IntN(12))
		for k := range row {
			row[k].to = r.Int32N(nodes)
		}
		gotSafe, wantSafe := make([]int32, len(row)+1), make([]int32, len(row)+1)
		got, gotFound := compare(histories, i, row, gotSafe)
		want, wantFound := comparePortable(histories, i, row, wantSafe)
		if got != want || !slices.Equal(gotSafe[:gotFound], wantSafe[:wantFound]) {
			t.Errorf("node %d has %v and %v, want %v and %v", i, got, gotSafe[:gotFound], want, wantSafe[:wantFound])
		}
		listed += wantFound
	}
	if listed == 0 {
		t.Error("no pair was safe to tie")
	}
}
