package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/space"
)

func TestOtherFormatsAreNamed(t *testing.T) {
	for text, want := range map[string][]string{
		"Creator \"me\"\ngraph\n[\n node [ id 1 ]\n]":              {"GML", "import geosweep, networkx\n", "read_gml("},
		"<?xml version='1.0'?>\n<graphml xmlns=\"\">":              {"GraphML", "read_graphml("},
		"<?xml version='1.0'?>\n<gexf version=\"1.2\">":            {"GEXF", "read_gexf("},
		"% roads\n*Vertices 2\n1 \"a\" 0.1 0.2\n2 \"b\" 0.3 0.4\n": {"Pajek", "Read_Pajek("},
		"strict graph roads {\n a -- b\n}":                         {"DOT", "read_dot("},
		"{\n \"nodes\": [{\"id\": 7}]}":                            {"JSON", "networkx, json\n", "node_link_graph("},
		"\x1f\x8b\x08\x00":                                         {"does not end in .gz"},
		"\xfd7zXZ\x00":                                             {"xz", "unpack"},
		"\x28\xb5\x2f\xfd\x24":                                     {"zstd"},
		"\x93NUMPY\x01\x00":                                        {"NumPy", "CSV"},
	} {
		_, err := read(t, text, cleanEdges)
		wantFault(t, err, append(want, "nodes.csv: this is ")...)
		_, err = read(t, cleanNodes, text)
		wantFault(t, err, append(want, "edges.csv: this is ")...)
	}
	wantClean(t, "graph of roads [km]\n"+cleanNodes, "[2020] JSON export\n"+cleanEdges)
}

func TestAllCoordinatesInOneField(t *testing.T) {
	for _, point := range []string{
		"array([X, Y])", "array([ X,  Y ])", "(X, Y)", "[X Y]", "POINT (X Y)", "X, Y", "c(X, Y)",
		"(np.float64(X), np.float64(Y))",
	} {
		at := func(x, y string) string { return `"` + replacing("X", x, "Y", y)(point) + "\"\n" }
		rows := "7,a," + at("0.5", "-1.25") + "30,b," + at("1.5", "2.") + "4,c," + at("3", "7.5e-01")
		wantClean(t, "# index, name, _pos\n"+rows, "# source, target\n7,30\n30,4\n")
		wantClean(t, "id,kind,geometry\n"+rows, cleanEdges)
		data, err := columns("bus,site", "").parseText("bus,kind,site\n"+rows, cleanEdges)
		isClean(t, data, err)
		_, err = parse("id,kind,pos\n"+rows+"5,d,(1 2 3)\n", "")
		wantFault(t, err, "line 5", "give 2 coordinates")
	}
}

var path = []space.Pair{{I: 0, J: 1}, {I: 1, J: 2}}

func TestEdgesMayNameRows(t *testing.T) {
	const rows = "0.5,-1.25\n1.5,2\n\n3,0.75\n"
	for first, edges := range []string{"i,j\n0,1\n2,1\n", "1 2\n3 2\n"} {
		for nodes, chosen := range map[string][]string{
			rows: nil, "x,y\n" + rows: nil, "e,n\n" + rows: {"e", "n"},
			"name,x,y\na,0.5,-1.25\nb,1.5,2\nc,3,0.75\n": nil,
		} {
			data, err := Options{RowNumbers: &first, NodeColumns: chosen}.parseText(nodes, edges)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(data.X, []float64{0.5, -1.25, 1.5, 2, 3, 0.75}) || !slices.Equal(data.Edges, path) {
				t.Errorf("%q gives %v and %v", nodes, data.X, data.Edges)
			}
			_, err = parse(nodes, edges)
			if chosen == nil {
				wantFault(t, err, "--row-numbers")
			}
		}
	}
	_, err := Options{RowNumbers: new(0)}.parseText("x,y\n0.5,1\n,\n1.5,2\n", "0 1\n")
	wantFault(t, err, "line 4", "empty fields")
}

func TestMatrixMarket(t *testing.T) {
	const banner = "%%MatrixMarket matrix coordinate real symmetric\n% a comment\n"
	const matrix = banner + "3 3 3\n2 1 0.5\n2 2 4\n3 2 1\n"
	for _, nodes := range []string{cleanNodes, "id,x\n1,5\n2,6\n3,7\n", "id,x\n0,5\n1,6\n2,7\n"} {
		if data := mustParse(t, nodes, matrix); !slices.Equal(data.Edges, path) || data.SelfLoops != 1 {
			t.Errorf("%q gives %v, and %d loops", nodes, data.Edges, data.SelfLoops)
		}
	}
	const signed = banner + "3 3 3\n2 1 0.5\n3 1 -4\n3 2 1\n"
	for chosen, want := range map[string]int{"1,2": 3, "1,2,3": 2} {
		if data, err := columns("", chosen).parseText(cleanNodes, signed); err != nil || len(data.Edges) != want {
			t.Errorf("--edge-columns %s: %v", chosen, err)
		}
	}
	for _, c := range []struct{ nodes, edges, want string }{
		{cleanNodes, signed, "--edge-columns 1,2,3"},
		{cleanNodes, strings.TrimSuffix(matrix, "3 2 1\n"), "should have 3 entries"},
		{cleanNodes, banner + "4 4 1\n2 1 1\n", "each of the 3 nodes"},
		{cleanNodes, "%%MatrixMarket matrix array real general\n3 3\n", "dense"},
		{"id,x\n2,5\n1,6\n3,7\n", matrix, "not in order"},
		{matrix, matrix, "only the edges"},
	} {
		_, err := parse(c.nodes, c.edges)
		wantFault(t, err, c.want)
	}
}

func gzipped(t *testing.T, text string) []byte {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(text)); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func (o Options) readPacked(t *testing.T, packed []byte) (*Data, error) {
	t.Helper()
	nodes, edges := store(t, cleanNodes, "")
	if err := os.WriteFile(edges+".gz", packed, 0o666); err != nil {
		t.Fatal(err)
	}
	return o.Read(t.Context(), nodes, edges+".gz")
}

func TestGzip(t *testing.T) {
	for _, zeros := range []int{0, 1, 512} {
		members := slices.Concat(gzipped(t, cleanEdges[:17]), gzipped(t, cleanEdges[17:]), make([]byte, zeros))
		data, err := Options{}.readPacked(t, members)
		isClean(t, data, err)
	}
	whole := gzipped(t, cleanEdges)
	_, err := Options{}.readPacked(t, whole[:len(whole)-6])
	wantFault(t, err, "edges.csv.gz", "unexpected EOF")
	_, err = Options{}.readPacked(t, append(whole, "\x007,4\n7,30\n4,30\n"...))
	wantFault(t, err, "edges.csv.gz", "invalid header")
}

func TestWhatMemoryCannotHoldIsRefused(t *testing.T) {
	packed := gzipped(t, cleanEdges+strings.Repeat("7,30\n", 20_000))
	for memory, want := range map[float64]string{2e5: "limit of 50 kB", 1e6: "needs about 1.5 MB"} {
		_, err := Options{Memory: memory}.readPacked(t, packed)
		wantFault(t, err, "edges.csv.gz", want)
	}
	data, err := Options{Memory: 2e6}.readPacked(t, packed)
	isClean(t, data, err)
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	_, err := Options{}.readPacked(t, gzipped(t, cleanEdges+strings.Repeat("7,", 17<<20)))
	wantFault(t, err, "edges.csv.gz", "a line is longer than the limit of 16 MiB")
}
