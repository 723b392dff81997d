package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/geosweep/geosweep/"

// importFault says why a package may not import another, or nothing if it may. Packages of this module are named
// without its path.
func importFault(from, to string) string {
	under := func(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }
	joins := from == "experiments" || under(from, "experiments/internal")
	anyoneMayUse := slices.Contains([]string{"harness/number", "harness/sheet", "harness/replace"}, to)
	switch {
	case under(from, "harness") && (under(to, "experiments") || under(to, "plots") || to == "configs"):
		return "the harness knows no mathematics"
	case under(from, "experiments") && to == "experiments":
		return "the front door is for callers alone"
	case under(from, "experiments") && !joins && (under(to, "harness") && !anyoneMayUse || to == "plots"):
		return "the mathematics knows no harness and no figures"
	case under(from, "experiments/internal/measure") && (under(to, "experiments/internal/ladder") || to == "plots"):
		return "data flows from trials to thresholds"
	case under(from, "experiments/internal/ladder") && (under(to, "experiments/internal/chart") || to == "plots"):
		return "data flows from thresholds to figures"
	case from == "plots" && (under(to, "harness") && !anyoneMayUse || under(to, "experiments")):
		return "plots only takes plain data"
	case from != "plots" && under(to, "codeberg.org/go-pdf/fpdf"):
		return "only plots draws"
	case to == "math/rand" || to == "C":
		return "randomness comes from keys, and there is no cgo"
	}
	return ""
}

func TestImportRules(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	inner := 0
	for line := range strings.Lines(string(listing)) {
		inner += strings.Count(line, module) - 1
		paths := strings.Fields(strings.ReplaceAll(line, module, ""))
		for _, to := range paths[1:] {
			if fault := importFault(paths[0], to); fault != "" {
				t.Errorf("%s imports %s, but %s", paths[0], to, fault)
			}
		}
	}
	if inner == 0 {
		t.Errorf("no import inside the module was seen:\n%s", listing)
	}
}
