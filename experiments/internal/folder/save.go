package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
)

// The tables of a sweep. Those of thresholds are in [ladder.Tables].
const (
	SummaryFile  = "summary.csv"
	TimingsFile  = "timings.csv"
	FailuresFile = "failures.csv"
)

// Check refuses a folder that a report cannot be written to, so that no work is done in vain.
func Check(dir string) error {
	_, err := output.Open(dir)
	return err
}

// SaveSweep makes this the folder's sweep. If that takes an earlier sweep's rows out of the tables, it keeps that sweep's
// config, and returns its path.
func SaveSweep(dir string, config *spec.Config, plan harness.Plan) (replaced string, err error) {
	if plan.Config, err = json.Marshal(config); err != nil {
		return "", err
	}
	if err := Check(dir); err != nil {
		return "", err
	}
	stored, earlier, unreadable := loadPlan(dir)
	isPlan := unreadable == nil && len(stored.Cells) > 0
	if !isPlan && !errors.Is(unreadable, fs.ErrNotExist) {
		if err := output.MoveAside(dir, planFile); err != nil {
			return "", err
		}
	}
	losesRows := isPlan && !hasRowsOf(config, earlier)
	if replaced, err = saveConfig(dir, configFile, stamped(config, "run"), losesRows); err != nil {
		return "", err
	}
	return replaced, plan.Save(filepath.Join(dir, planFile))
}

// Ask makes a request the folder's last of the bounds command, and saves it. The records of earlier ones stay, as far
// as they can be read. It also returns what [SaveSweep] does.
func Ask(dir string, request ladder.Request, shard harness.Shard) (b Bounds, replaced string, err error) {
	if err := Check(dir); err != nil {
		return b, "", err
	}
	plan, err := search.LoadPlan(dir)
	damaged := errors.Is(err, harness.ErrDamaged)
	if err != nil && !damaged {
		return b, "", err
	}
	earlier, err := newBounds(plan)
	if err != nil {
		return b, "", err
	}
	losesRows := damaged || !lo.Every(thresholdsOf(request), thresholdsOf(earlier.Request))
	command := "bounds"
	if request.Config.Precision != 0 {
		command += fmt.Sprintf(" --precision %g", request.Config.Precision)
	}
	if replaced, err = saveConfig(dir, boundsConfigFile, stamped(request.Config, command), losesRows); err != nil {
		return b, "", err
	}
	if damaged {
		if err := output.MoveAside(dir, search.PlanFile); err != nil {
			return b, "", err
		}
	}
	plan.Ask(request.Config, request.Searches())
	return Bounds{request, plan}, replaced, plan.Save(dir, shard)
}

// stamped returns a config, with all its defaults, under the version and the command that used it.
func stamped(c *spec.Config, command string) []byte {
	header := fmt.Sprintf("# The config of `geosweep %s`, version %s, with every default.\n", command, harness.Version())
	return append([]byte(header), c.TOML...)
}

// saveConfig replaces one of the folder's configs. If asked to keep the earlier one, it returns the path of the copy.
func saveConfig(dir, name string, text []byte, keepEarlier bool) (kept string, err error) {
	err = harness.Exclusively(dir, func() error {
		out, err := output.Open(dir)
		if err != nil {
			return err
		}
		files := []output.File{{Name: name, Data: text}}
		earlier, missing := os.ReadFile(filepath.Join(dir, name))
		if keepEarlier && missing == nil && !bytes.Equal(earlier, text) {
			copyName := fmt.Sprintf("earlier/%.4x-%s", sha256.Sum256(earlier), name)
			files = append([]output.File{{Name: copyName, Data: earlier}}, files...)
			kept = filepath.Join(dir, copyName)
		}
		return out.Write(output.Configs, files...)
	})
	return kept, err
}
