package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/geosweep/geosweep/experiments/space"
)

const (
	cleanNodes = "id,x1,x2\n7,0.5,-1.25\n30,1.5,2\n4,3,0.75\n"
	cleanEdges = "source,target\n7,30\n30,4\n"
)

func store(t testing.TB, nodes, edges string) (nodesPath, edgesPath string) {
	t.Helper()
	nodesPath, edgesPath = filepath.Join(t.TempDir(), "nodes.csv"), filepath.Join(t.TempDir(), "edges.csv")
	err := errors.Join(os.WriteFile(nodesPath, []byte(nodes), 0o666), os.WriteFile(edgesPath, []byte(edges), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	return nodesPath, edgesPath
}

func read(t *testing.T, nodes, edges string) (*Data, error) {
	t.Helper()
	nodesPath, edgesPath := store(t, nodes, edges)
	return Read(t.Context(), nodesPath, edgesPath)
}

func parse(nodes, edges string) (*Data, error) {
	return Options{}.parseText(nodes, edges)
}

func (o Options) parseText(nodes, edges string) (*Data, error) {
	data, err := o.parseNodes(context.Background(), source{"nodes.csv", nodes})
	if err != nil {
		return nil, err
	}
	return data, data.parseEdges(context.Background(), source{"edges.csv", edges})
}

func mustParse(t *testing.T, nodes, edges string) *Data {
	t.Helper()
	data, err := parse(nodes, edges)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantClean(t *testing.T, nodes, edges string) {
	t.Helper()
	data, err := read(t, nodes, edges)
	isClean(t, data, err)
}

func isClean(t *testing.T, data *Data, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(data.IDs, []string{"7", "30", "4"}) ||
		!slices.Equal(data.X, []float64{0.5, -1.25, 1.5, 2, 3, 0.75}) ||
		!slices.Equal(data.Edges, []space.Pair{{I: 0, J: 1}, {I: 1, J: 2}}) {
		t.Errorf("read ids %q, coordinates %v, edges %v", data.IDs, data.X, data.Edges)
	}
}

func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	if fault := (*Error)(nil); !errors.As(err, &fault) {
		t.Fatalf("got %v, want a fault with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func TestWaysOfSavingGiveTheSameGraph(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"byte-order mark": func(s string) string { return "\ufeff" + s },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"CRLF":             replacing("\n", "\r\n"),
		"CR":               replacing("\n", "\r"),
		"tabs":             replacing(",", "\t"),
		"aligned":          replacing(",", " \t ", "\n", "  \n  "),
		"decimal commas":   replacing(",", ";", ".", ",", "-", "−"),
		"spaced":           replacing(",", " , "),
		"empty rows":       replacing("\n", "\n\n,,\n"),
		"empty columns":    replacing("\n", ",,\n"),
		"comments":         replacing("\n", "\n# a \"comment, 1, 2\n#9,1,2\n"),
		"upper case":       strings.ToUpper,
		"no last line end": strings.TrimSpace,
		"no header":        func(s string) string { return s[strings.Index(s, "\n")+1:] },
		"title": func(s string) string {
			return "Graph 1: x and y from source to target,,\nExported today\n\n" + s
		},
		"title, no header": func(s string) string { return "My graph\n" + s[strings.Index(s, "\n")+1:] },
		"NumPy's header":   func(s string) string { return "# " + strings.ReplaceAll(s, ",", " ") },
		"header twice":     func(s string) string { return s + s[:strings.Index(s, "\n")+1] },
		"quoted": func(s string) string {
			return `"` + replacing(",", `","`, "\n", "\"\n\"")(strings.TrimSpace(s)) + `"`
		},
	} {
		t.Run(name, func(t *testing.T) { wantClean(t, change(cleanNodes), change(cleanEdges)) })
	}
}

func TestColumnsAreFoundByName(t *testing.T) {
	for _, nodes := range []string{
		"Y (m),note,Node ID,X (m)\n-1.25,\"a, \"\"b\"\"\nc\",7,0.5\n2,,30,1.5\n0.75,z,4,3\n",
		",id,x0,x1\n0,7,0.5,-1.25\n1,30,1.5,2\n2,4,3,0.75\n",
		",x,y,colour\n7,0.5,-1.25,red\n30,1.5,2\n4,3,0.75,red\n",
		"station,easting,northing\n7,0.5,-1.25\n30,1.5,2\n4,3,0.75\n",
		"\"x\" \"y\"\n\"7\" 0.5 -1.25\n\"30\" 1.5 2\n\"4\" 3 0.75\n",
	} {
		wantClean(t, nodes, cleanEdges)
	}
	for _, edges := range []string{
		"weight,To,From\n4,7,30\n7,4,30\n",
		"7 30 {}\n30 4 {'weight': 2, 'kind': 'a'}\n",
		"# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n7\t30\n30\t4\n",
		"left,right\n7.0,3e+01\n3.000000000000000000e+01,4\n",
	} {
		wantClean(t, cleanNodes, edges)
	}
}

func TestIDsThatLookLikeSomethingElse(t *testing.T) {
	data := mustParse(t, "id,x\na,1\nb,2\n\"#go\",3\n007,4\n7,5\nx,6\nNew York,7\n",
		"a,b\n#go,007\n#gone,7\n7,New York\n")
	if want := []space.Pair{{I: 0, J: 1}, {I: 2, J: 3}, {I: 4, J: 6}}; !slices.Equal(data.Edges, want) {
		t.Errorf("edges %v, want %v", data.Edges, want)
	}
	if data := mustParse(t, "x1 1.5 2.5\nx2 3.5 4.5\n", ""); len(data.IDs) != 2 {
		t.Errorf("nodes %q", data.IDs)
	}
}

func TestLoopsAndRepeatsAreDroppedAndCounted(t *testing.T) {
	data := mustParse(t, cleanNodes, "7,30\n4,4\n30,7\n4,7\n7,30\n")
	if len(data.Edges) != 2 || data.SelfLoops != 1 || data.Repeats != 2 {
		t.Errorf("edges %v, %d loops, %d repeats", data.Edges, data.SelfLoops, data.Repeats)
	}
}

func TestFaultsNameFileAndLine(t *testing.T) {
	numbered, labelled := "", ""
	for i := range 12 {
		numbered += fmt.Sprintf("%d,7,30\n", i)
		labelled += fmt.Sprintf("%d,0.5,%d\n", i, i%2)
	}
	for _, c := range []struct{ nodes, edges, where, what string }{
		{cleanNodes, cleanEdges + "\n4,5\n", "edges.csv, line 5", `unknown id "5"`},
		{cleanNodes, "8,9\n7,30\n", "edges.csv, line 1", `unknown id "8"`},
		{cleanNodes, "7,bob\n7,30\n", "edges.csv, line 1", `unknown id "bob"`},
		{cleanNodes, "7,30\n4\n", "edges.csv, line 2", "an id is missing"},
		{"id,x\n1,1\n1230,2\n", "1,1230\n1,1.23E+03\n", "edges.csv, line 2", "unknown id"},
		{cleanNodes, "7,30\n#N/A,4\n", "edges.csv, line 2", `unknown id "#N/A"`},
		{cleanNodes, "\n", "edges.csv", "empty"},
		{cleanNodes + "Total,5,1.5\n", "", "nodes.csv, line 5", "totals"},
		{cleanNodes, numbered, "edges.csv, line 1", "may number the rows"},
		{"id,x\nann,1\nbob,2\n", "cy,di\nann,bob\n", "edges.csv, line 1", "if it is a header"},
		{"id,x\nann,1\nbob,2\n", "from,to\nann,Bob\n", "edges.csv, line 2", `did you mean "bob"`},
		{cleanNodes + "30,1,1\n", "", "nodes.csv, line 5", "repeated from line 3"},
		{cleanNodes + "5,1\n", "", "nodes.csv, line 5", "missing"},
		{cleanNodes + ",1,1\n", "", "nodes.csv, line 5", "id is missing"},
		{cleanNodes + "5,NaN,1\n", "", "nodes.csv, line 5", "finite"},
		{cleanNodes + "5,1,1e999\n", "", "nodes.csv, line 5", "finite"},
		{cleanNodes + "5,1,5,2,5\n", "", "nodes.csv, line 5", "5 fields"},
		{cleanNodes + "\"5,1,2\n", "", "nodes.csv, line 5", "quotation mark"},
		{cleanNodes + "#go,1,2\n", "", "nodes.csv, line 5", "comment or a node"},
		{"1,,2.5\n2,1.5,2.5\n3,1.5,2.5\n", "", "nodes.csv, line 1", "no coordinates"},
		{"id x y size\n1 2 3 4\n2 3 4\n3 1 1 1\n", "", "nodes.csv, line 3", "which is missing"},
		{"id;x\n1;1,234\n2;987\n", "", "nodes.csv, line 2", "thousands"},
		{"id;x\n1;1.234\n2;987,5\n", "", "nodes.csv, line 3", "one decimal mark"},
		{"id,x,y,X\n1,2,3,4\n", "", "nodes.csv, line 1", "one set of coordinates"},
		{"id,x1,x3\n1,2,3\n", "", "nodes.csv, line 1", "one set of coordinates"},
		{"id,lat,lon\n1,120,3\n", "", "nodes.csv, line 2", "not degrees"},
		{"x,y\n1,2\n", "", "nodes.csv, line 1", "no column of ids"},
		{"0.5,1.5,2.5\n", "", "nodes.csv, line 1", "does not look like ids"},
		{labelled, "", "nodes.csv, line 1", "may or may not be a coordinate"},
		{"id,a,b\n1,2,3\n", "", "nodes.csv, line 1", "id,x,y"},
		{"id,x\n", "", "nodes.csv", "no nodes"},
		{"", "", "nodes.csv", "no nodes"},
		{"PK\x03\x04\x00", "", "nodes.csv", "ZIP"},
	} {
		_, err := read(t, c.nodes, c.edges)
		t.Run(c.what, func(t *testing.T) { wantFault(t, err, c.where, c.what) })
	}
}

func TestTruthMayUseAnyLabels(t *testing.T) {
	data := mustParse(t, cleanNodes, cleanEdges)
	for text, want := range map[string][]int8{
		"id,label\n7,-1\n30,+1\n4,1.0\n":       {-1, 1, 1},
		"Party;Node\nred;4\nBlue;30\nRED;7\n":  {1, -1, 1},
		"4,c\n7,a\n30,b\n":                     {2, 3, 1},
		"7 0\n30 0\n4 1\n":                     {1, 1, -1},
		"id,x,community\n7,1,A\n30,2,a\n4,3,A": {1, -1, 1},
	} {
		if got, err := data.parseTruth(source{"truth.csv", text}); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"7,a\n30,b\n7,a\n": "line 3: node \"7\" is repeated",
		"7,a\n30,b\n5,a\n": "line 3: unknown id",
		"7,a\n30,b\n":      "no label for node \"4\"",
	} {
		_, err := data.parseTruth(source{"truth.csv", text})
		wantFault(t, err, want)
	}
}

func TestLabelsKeepIDsAsText(t *testing.T) {
	data := mustParse(t, "id,x\n=1+1,1\n-5,2\n\"a,\"\"b\"\"\",3\n007,4\n@ann,5\n", "")
	labels := []int8{1, -1, 1, 1, -1}
	got := string(data.LabelsCSV(labels, []float64{1, 0.5, 0.75, 1, 1}, []float64{1, 0.6, 1, 1, 1}))
	want := "id,label,confidence,confidence_if_model\n'=1+1,1,1.0000,1.0000\n-5,-1,0.5000,0.6000\n" +
		"\"a,\"\"b\"\"\",1,0.7500,1.0000\n007,1,1.0000,1.0000\n'@ann,-1,1.0000,1.0000\n"
	if got != want || data.FormulaIDs() != 2 {
		t.Errorf("%d formulas in\n%s", data.FormulaIDs(), got)
	}
	if back, err := data.parseTruth(source{"labels.csv", got}); !slices.Equal(back, labels) {
		t.Errorf("read back %v, %v", back, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(cleanNodes, cleanEdges, "id,label\n7,1\n30,1\n4,-1\n")
	f.Add("title\n# id x\n\"a\" 1,5\nb 2\r", "a;b;\"x\ny\"\n", "a 1\nb 2")
	f.Add("1\t0.5\n2\t1e9\n", "% c\nto|from\n1|2.0\n", "label,who\nx,1\ny,2")
	f.Add("id,lat,lon\na,50,7\nb,-3,170\n", "u,v,w\na,b,1\n", "a,1\nb,2")
	f.Add("id,pos\na,\"(1, 2)\"\nb,[3 4]\n", "%%MatrixMarket matrix coordinate real\n2 2 1\n1 2 3\n", "")
	f.Fuzz(func(t *testing.T, nodes, edges, truth string) {
		options := []Options{{}, {RowNumbers: new(1)}, columns("1,x,3", "2,1,3"), {SkipUnknown: true, TruthColumns: []string{"2", "1"}}}
		data, err := options[len(truth)%len(options)].parseText(nodes, edges)
		if err != nil {
			wantFault(t, err)
			return
		}
		if len(data.X) != len(data.IDs)*data.D || slices.ContainsFunc(data.X, math.IsNaN) {
			t.Fatalf("%d nodes with coordinates %v", len(data.IDs), data.X)
		}
		for k, e := range data.Edges {
			if e.I < 0 || e.I >= e.J || int(e.J) >= len(data.IDs) || slices.Contains(data.Edges[:k], e) {
				t.Fatalf("edges %v", data.Edges)
			}
		}
		if _, err := data.parseTruth(source{"truth.csv", truth}); err != nil {
			wantFault(t, err)
		}
		placed, err := data.Place(space.Window{})
		if err != nil {
			wantFault(t, err)
		} else if !(slices.Min(placed.X) >= 0 && slices.Max(placed.X) <= placed.Window.Side) {
			t.Fatalf("%v lie outside %v", placed.X, placed.Window)
		}
	})
}
