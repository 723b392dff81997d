//go:build validate

package experiments

import "testing"

// This takes about two minutes of one core.
func TestValidateTheDefaultCertifiedBound(t *testing.T) {
	sweep := boundsSweep(t, noisyConnection, "d=2")
	var tables []string
	for _, workers := range []int{1, 5} {
		dir, options := t.TempDir(), briefly(0)
		options.Workers = workers
		if found := rung(t, runBounds(t, sweep, dir, options), certified); !(found.Value <= 4.3) {
			t.Errorf("%+v", found)
		}
		if again := runBounds(t, sweep, dir, options); again.Progress.Ran > 0 {
			t.Errorf("ran %d trials again", again.Progress.Ran)
		}
		wantOneLevel(t, dir)
		tables = append(tables, contents(t, dir)[certificatesFile])
	}
	if tables[0] != tables[1] {
		t.Errorf("one worker gives\n%s\nand five give\n%s", tables[0], tables[1])
	}
}
