package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// choice is the columns that a user has chosen with a flag.
type choice struct {
	flag    string
	columns []string
	isData  func(chosen []string) bool // the chosen fields are plainly a row of data
	isID    func(field string) bool    // titles and a header have no id and no number among them
}

// open returns the table and the places of the chosen columns.
func (c choice) open(s source) (t *table, places []int, err error) {
	isHeader := func(fields []string) bool { return c.placesIn(fields) != nil }
	if places = c.placesIn(nil); places != nil {
		t = c.byNumber(s, places)
	} else if t = findHeader(s, isHeader, func([]string) bool { return false }); t != nil {
		places = c.placesIn(t.header)
		err = t.checkUnique(places...)
	} else {
		return nil, nil, fault(s.name, 0, "no header has the columns %.200q of %s: "+
			"give their names, or their numbers from 1", strings.Join(c.columns, ","), c.flag)
	}
	if twice := lo.FindDuplicates(places); len(twice) > 0 {
		err = fault(s.name, 0, "%s gives column %d twice", c.flag, twice[0]+1)
	}
	return t, places, err
}

// placesIn returns the place of each column in a header, or nil if one is not there. A number that is not a name
// counts from 1, unless a 0 shows that the numbers are names.
func (c choice) placesIn(header []string) []int {
	places := make([]int, len(c.columns))
	for k, name := range c.columns {
		name = strings.TrimSpace(name)
		places[k] = slices.Index(header, name)
		if places[k] < 0 {
			places[k] = column(header, plainName(name))
		}
		if number, err := strconv.Atoi(name); places[k] < 0 && err == nil && !slices.Contains(c.columns, "0") {
			places[k] = number - 1
		}
		if places[k] < 0 {
			return nil
		}
	}
	return places
}

func (c choice) byNumber(s source, places []int) *table {
	chosen := func(fields []string) []string {
		return lo.Map(places, func(place, _ int) string { return lo.NthOrEmpty(fields, place) })
	}
	t := findData(s, func(fields []string) bool { return c.isData(chosen(fields)) })
	isValue := func(field string) bool { return c.isID(field) || isNumber(field) }
	above := t.skipTitles(func(r row) bool { return !r.marked && slices.ContainsFunc(chosen(r.fields), isValue) })
	if names := above.names(); names != nil && len(names) >= len(t.rowsAhead()[0].fields) {
		t.takeHeader(above, names)
		t.width = len(names)
	}
	return t
}
