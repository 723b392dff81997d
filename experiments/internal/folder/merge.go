package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/geosweep/geosweep/harness"
)

// Merge copies the journals of other folders into dir. Where dir has no sweep or no bounds, it takes those of the
// first folder that has them. Of plans that differ only by rounding, it keeps the same one in any order.
// It refuses a folder that would be left without a plan.
func Merge(dir string, others []string) error {
	plans, err := Load(dir)
	if len(others) == 0 || err != nil && !errors.Is(err, ErrEmpty) {
		return err
	}
	if err := Check(dir); err != nil {
		return err
	}
	var sweepFrom, boundsFrom string
	for _, other := range others {
		theirs, err := Load(other)
		if err != nil {
			return err
		}
		isFirst := plans.Sweep.Config == nil && theirs.Sweep.Config != nil
		if isFirst || theirs.Sweep.Plan.Precedes(plans.Sweep.Plan) {
			plans.Sweep, sweepFrom = theirs.Sweep, other
		}
		if plans.Bounds.Config == nil && theirs.Bounds.Config != nil {
			theirs.Bounds.Plan.Merge(plans.Bounds.Plan) // attempts outlive a plan that was deleted
			plans.Bounds, boundsFrom = theirs.Bounds, other
			continue
		}
		plans.Bounds.Plan.Merge(theirs.Bounds.Plan)
	}
	// Nothing is copied unless the folders agree, on the searches' trials as on the sweep's.
	if _, err := plans.Findings(harness.KeepCounts, append([]string{dir}, others...)...); err != nil {
		return err
	}
	if err := harness.Merge(plans.Sweep.Plan, dir, others); err != nil {
		return err
	}
	if err := copyConfig(configFile, sweepFrom, dir); err != nil {
		return err
	}
	if err := copyConfig(boundsConfigFile, boundsFrom, dir); err != nil {
		return err
	}
	if sweepFrom != "" {
		if err := plans.Sweep.Plan.Save(filepath.Join(dir, planFile)); err != nil {
			return err
		}
	}
	if err := plans.Bounds.Plan.SaveAttempts(dir); err != nil || plans.Bounds.Config == nil {
		return err
	}
	return plans.Bounds.Plan.Save(dir, harness.Shard{})
}

// copyConfig does nothing if there is no folder to copy from, or it lacks the config.
func copyConfig(name, from, to string) error {
	if from == "" {
		return nil
	}
	text, err := os.ReadFile(filepath.Join(from, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = saveConfig(to, name, text, false)
	return err
}
