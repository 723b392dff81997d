package dataset

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"
)

// otherFormats are known by how their files start. For a format of graphs, reader is the Python that reads a path.
var otherFormats = []struct{ name, start, reader string }{
	{name: "a ZIP archive or a workbook", start: `^PK\x03\x04`},
	{name: "packed with gzip, but its name does not end in .gz", start: `^\x1f.\x08`},
	{name: "packed with bzip2, xz or zstd", start: `^(BZh\d1AY|.7zXZ\x00|\(./.[\x00-\x04$d])`},
	{name: "a Parquet, NumPy or HDF5 file", start: `^(PAR1\x15|.NUMPY[\x01-\x03]|.HDF\r\n)`},
	{"GML", `(?m)^\s*graph\s*\[`, `networkx.read_gml(%q, label="id")`},
	{"GraphML", `<graphml\b`, `networkx.read_graphml(%q)`},
	{"GEXF", `<gexf\b`, `networkx.read_gexf(%q)`},
	{"Pajek", `(?ims)^\s*\*vertices\s+\d.*\bpos\b`, `networkx.read_pajek(%q)`},
	{"Pajek", `(?im)^\s*\*vertices\s+\d`, `igraph.Graph.Read_Pajek(%q)`}, // NetworkX may drop the coordinates
	{"DOT", `(?m)^\s*(strict\s+)?(di)?graph(\s+("[^"]*"|\w+))?\s*\{`, `networkx.nx_pydot.read_dot(%q)`},
	{"JSON", `^\s*(\{\s*"|\[\s*[\[{])`, `networkx.node_link_graph(json.load(open(%q)), edges="edges")`},
}

type coordinateSign struct{ sign, x string }

// coordinateSigns show where such a file keeps its coordinates. The first that matches gives Python's x.
var coordinateSigns = []coordinateSign{
	{`\bpos\b`, `"pos"`},
	{`viz:position`, `["viz.position.x", "viz.position.y"]`},
	{`graphics\s*\[`, `["graphics.x", "graphics.y"]`},
	{`"z"|\bz +[-\d]|(?m)^\s*1\s+".*"([ \t]+[-\d.e]+){3}`, `["x", "y", "z"]`},
	{``, `["x", "y"]`},
}

// checkFormat refuses a file that is no table, and says how to go on.
func (s source) checkFormat() error {
	const examined = 4096 // bytes, which leave room for a licence
	starts := func(sign string) bool {
		return regexp.MustCompile(sign).MatchString(s.text[:min(len(s.text), examined)])
	}
	for _, format := range otherFormats {
		if !starts(format.start) {
			continue
		}
		if format.reader == "" {
			return fault(s.name, 0, "this is %s: unpack it, or save the table as CSV", format.name)
		}
		graph := fmt.Sprintf(format.reader, s.name)
		modules, _, _ := strings.Cut(graph, ".")
		if format.name == "JSON" {
			modules += ", json"
			if strings.Contains(s.text, `"links"`) {
				graph = strings.Replace(graph, `edges="edges"`, `edges="links"`, 1)
			}
		}
		found, _ := lo.Find(coordinateSigns, func(c coordinateSign) bool { return starts(c.sign) })
		return fault(s.name, 0, "this is %s, and detect reads tables: save the nodes and the edges as two CSV files, "+
			"or use Python, where x names the attributes that hold the coordinates:\n"+
			"    import geosweep, %s\n    geosweep.detect(%s, x=%s)", format.name, modules, graph, found.x)
	}
	return nil
}
