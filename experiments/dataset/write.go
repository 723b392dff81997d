package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/harness/sheet"
)

// The usual widths of fields with their separators, for sizing buffers.
const idBytes, coordinateBytes, labelBytes = 8, 19, 3

// NodesCSV returns the table id,x1,…,xd. Ids count from 0, and coordinates read back exactly.
func NodesCSV(cloud space.Cloud) []byte {
	text := slices.Grow([]byte("id"), (1+cloud.Len())*(idBytes+coordinateBytes*cloud.Window.D))
	for axis := range cloud.Window.D {
		text = strconv.AppendInt(append(text, ",x"...), int64(axis+1), 10)
	}
	for node := range cloud.Len() {
		text = strconv.AppendInt(append(text, '\n'), int64(node), 10)
		for _, x := range cloud.At(node) {
			text = strconv.AppendFloat(append(text, ','), x, 'g', -1, 64)
		}
	}
	return append(text, '\n')
}

// IDsCSV is [NodesCSV] for nodes without coordinates.
func IDsCSV(nodes int) []byte {
	return []byte(strings.Join(slices.Concat([]string{"id"}, rowNumbers(0, nodes)), "\n") + "\n")
}

// EdgesCSV returns the table source,target, with the ids of [NodesCSV].
func EdgesCSV(edges []space.Pair) []byte {
	text := slices.Grow([]byte("source,target\n"), 2*idBytes*len(edges))
	for _, e := range edges {
		text = append(strconv.AppendInt(text, int64(e.I), 10), ',')
		text = append(strconv.AppendInt(text, int64(e.J), 10), '\n')
	}
	return text
}

// TruthCSV returns the table id,label, with the ids of [NodesCSV].
func TruthCSV(labels []int8) []byte {
	text := slices.Grow([]byte("id,label\n"), (idBytes+labelBytes)*len(labels))
	for node, label := range labels {
		text = append(strconv.AppendInt(text, int64(node), 10), ',')
		text = append(strconv.AppendInt(text, int64(label), 10), '\n')
	}
	return text
}

// LabelsCSV returns the table id,label,confidence,confidence_if_model, in the order of the nodes' file. Ids are
// as they were given, except that an apostrophe goes before those of [Data.FormulaIDs].
func (d *Data) LabelsCSV(labels []int8, confidence, ifModel []float64) []byte {
	const rowBytes = idBytes + labelBytes + len(",0.5000,0.5000")
	text := slices.Grow([]byte("id,label,confidence,confidence_if_model"), len(d.IDs)*rowBytes)
	for node, id := range d.IDs {
		text = appendField(append(text, '\n'), id)
		text = strconv.AppendInt(append(text, ','), int64(labels[node]), 10)
		text = strconv.AppendFloat(append(text, ','), confidence[node], 'f', 4, 64)
		text = strconv.AppendFloat(append(text, ','), ifModel[node], 'f', 4, 64)
	}
	return append(text, '\n')
}

// appendField appends a user's text, in quotation marks where a reader would split or trim it.
func appendField(text []byte, field string) []byte {
	field = sheet.Text(field)
	if strings.ContainsAny(field, ",\"\r\n") || field != strings.TrimSpace(field) {
		field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
	}
	return append(text, field...)
}

// FormulaIDs counts the ids that a spreadsheet would run as formulas.
func (d *Data) FormulaIDs() int { return lo.CountBy(d.IDs, sheet.IsFormula) }
