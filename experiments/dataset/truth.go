package dataset

import (
	"context"
	"math"
	"slices"
	"strings"
)

var labelNames = []string{"label", "truth", "truelabel", "community", "class", "group", "cluster", "block"}

// ReadTruth reads a label for each node. The file may use any values, up to 127 of them. If it has two, the result has
// ±1, and keeps the signs of a file that uses those. More are numbered from 1, in the order in which they appear.
func (d *Data) ReadTruth(path string) ([]int8, error) {
	s, err := d.options.load(path)
	if err != nil {
		return nil, err
	}
	return d.parseTruth(s)
}

func (d *Data) isTruthRow(fields []string) bool { return len(fields) > 1 && d.knows(fields[0]) }

// openTruth finds the layout of a file of labels, with the columns of the id and the label.
func (d *Data) openTruth(s source) (*table, []int, error) {
	if names := d.options.TruthColumns; names != nil {
		if len(names) != 2 {
			return nil, nil, fault(s.name, 0, "--truth-columns needs the id and the label, such as id,label")
		}
		return choice{"--truth-columns", names, d.isTruthRow, d.knows}.open(s)
	}
	isHeader := func(fields []string) bool {
		hasName := column(fields, labelNames...) >= 0 || column(fields, idNames...) >= 0
		return len(fields) > 1 && hasName && !d.isTruthRow(fields)
	}
	t := findHeader(s, isHeader, d.isTruthRow)
	if t == nil {
		t = d.openBare(s, d.isTruthRow)
		t.width = 2
		return t, []int{0, 1}, nil
	}
	id, label := column(t.header, idNames...), column(t.header, labelNames...)
	switch {
	case id < 0 && label > 0:
		id = 0
	case id < 0 && t.width == 2:
		id = 1
	case label < 0 && t.width == 2:
		label = 1 - id
	case id < 0 || label < 0:
		return nil, nil, fault(s.name, t.headerLine, "the columns of ids and labels were not found: "+
			"choose them with --truth-columns")
	}
	return t, []int{id, label}, t.checkUnique(id, label)
}

func (d *Data) parseTruth(s source) ([]int8, error) {
	t, columns, err := d.openTruth(s)
	if err != nil {
		return nil, err
	}
	truth := make([]int8, len(d.IDs))
	var values []string
	err = t.eachRow(context.Background(), d.knows, func() error {
		id, value := t.field(columns[0]), t.field(columns[1])
		node := d.index.find(id)
		k := slices.Index(values, value)
		if k < 0 {
			k = slices.IndexFunc(values, func(known string) bool { return sameLabel(known, value) })
		}
		switch {
		case node < 0 && (d.options.SkipUnknown || d.endsOnly):
			return nil
		case node < 0:
			return d.unknownID(t, id, values == nil, "--truth-columns")
		case value == "":
			return t.fault("the label of node %.40q is missing: give every node one", d.IDs[node])
		case truth[node] != 0:
			return t.fault("node %.40q is repeated: give each node one row", d.IDs[node])
		case k < 0 && len(values) == math.MaxInt8:
			return t.fault("with %.40q the labels pass the limit of %d different ones: "+
				"check the column, or choose it with --truth-columns", value, math.MaxInt8)
		case k < 0:
			k = len(values)
			values = append(values, value)
		}
		truth[node] = int8(k + 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if node := slices.Index(truth, 0); node >= 0 {
		return nil, fault(s.name, 0, "no label for node %.40q of %s: give every node one", d.IDs[node], d.nodesFile)
	}
	if len(values) > 2 {
		return truth, nil
	}
	signs := [...]int8{1, -1}
	if sameLabel(values[0], "-1") {
		signs = [...]int8{-1, 1}
	}
	for node, number := range truth {
		truth[node] = signs[number-1]
	}
	return truth, nil
}

// sameLabel holds for "+1" and "1.0", and for "Red" and "red". "A" and "a" may be meant as the two labels.
func sameLabel(a, b string) bool {
	x, aIsNumber := parseNumber(a)
	y, bIsNumber := parseNumber(b)
	if aIsNumber && bIsNumber {
		return x == y
	}
	return len(a) > 1 && strings.EqualFold(a, b)
}
