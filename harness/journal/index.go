package journal

import "cmp"

// Index remembers where in each file the records of each experiment lie, so that repeated looks at a few
// experiments need not read the rest again. The zero value is empty.
type Index struct {
	reader Reader
	spans  map[holding]span
}

// holding is an experiment's records in one file.
type holding struct {
	path string
	id   ID
}

// span is a stretch of a file. The zero value is empty.
type span struct{ start, end int64 }

// hull returns the shortest span that holds both.
func (s span) hull(t span) span {
	if s.end == 0 || t.end == 0 {
		return cmp.Or(s, t)
	}
	return span{min(s.start, t.start), max(s.end, t.end)}
}

// Read hands visit, once each, the records of these experiments in the files, and any that lie among them.
func (x *Index) Read(paths []string, ids []ID, visit func(*Record) error) error {
	if x.spans == nil {
		x.spans = map[holding]span{}
	}
	err := x.reader.Read(paths, func(record *Record) error { // which sees only what is new
		at := holding{record.File, record.ID}
		x.spans[at] = x.spans[at].hull(record.place)
		return nil
	})
	for _, path := range paths {
		var wanted span
		for _, id := range ids {
			wanted = wanted.hull(x.spans[holding{path, id}])
		}
		if err == nil && wanted.end > 0 {
			_, _, err = x.reader.window.read(path, wanted, visit)
		}
	}
	return err
}
