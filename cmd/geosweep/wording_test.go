package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/harness"
)

// ownership matches the words that, in a user's own paper, would claim a result for its authors.
var ownership = regexp.MustCompile(`(?i).{0,40}\b(ours?|us|we|the paper|this project)\b.{0,40}`)

func checkWording(t *testing.T, where, text string) {
	t.Helper()
	if found := ownership.FindString(text); found != "" {
		t.Errorf("%s says %q: name the source instead", where, found)
	}
}

func TestOutputNamesItsSources(t *testing.T) {
	dir := t.TempDir()
	out := func(name string) string { return filepath.Join(dir, name) }
	small := []string{"quick", "--set", "n=16", "--set", "trials=2", "--set", "lambda=2"}
	all := [][]string{
		append([]string{"check", "--out", out("run")}, small...),
		append([]string{"run", "--out", out("run"), "--format", "svg",
			"--set", "estimators=multiscale,gbg,propagate,blockmodel",
			"--set", "measure=percolation,sdpi,overlap,structure,pairwise,gbg,flow,distinguish"}, small...),
		{"bounds", "quick", "--out", out("run"), "--precision", "0.3", "--certify", "0", "--format", "svg"},
		{"status", out("run")},
		{"table", out("run"), "--format", "latex"},
		{"plot", out("run"), "--y", "overlap_gbg", "--mark", "lambda1_sdpi,lambda2", "--out", out("plot.svg")},
		append([]string{"sample", "--out", out("sample"), "--format", "svg"}, small...),
		{"detect", "--nodes", out("sample/nodes.csv"), "--edges", out("sample/edges.csv"),
			"--config", out("sample/sampled.toml"), "--out", out("detect"), "--format", "svg"},
		{"presets"},
	}
	for _, newCommand := range commands {
		all = append(all, []string{"help", newCommand().Name()})
	}
	for _, args := range all {
		printed, err := exec.Command("geosweep", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", args, err, printed)
		}
		checkWording(t, strings.Join(args[:min(2, len(args))], " "), string(printed))
	}
	for _, folder := range []string{dir, "../../configs"} {
		for path, text := range filesIn(t, folder) {
			if slices.Contains([]string{".csv", ".svg", ".toml", ".json", ".txt"}, filepath.Ext(path)) {
				checkWording(t, path, text)
			}
		}
	}
}

// TestMessagesNameTheirSources reads the strings that only rare inputs would print.
func TestMessagesNameTheirSources(t *testing.T) {
	files := token.NewFileSet()
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
				checkWording(t, files.Position(literal.Pos()).String(), literal.Value)
			}
		}
		return nil
	}
	for _, root := range []string{".", "../../experiments", "../../harness", "../../plots"} {
		if err := filepath.WalkDir(root, check); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCitationHasTheVersion(t *testing.T) {
	release, _, _ := strings.Cut(harness.Version(), " ")
	if !strings.Contains(readFile(t, "../../CITATION.cff"), "\nversion: "+release+"\n") {
		t.Errorf("CITATION.cff does not have version %s", release)
	}
}
