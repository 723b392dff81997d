package harness

import (
	"math/rand/v2"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/journal"
)

// sampleRoom is how many records [Sample] holds to choose from.
const sampleRoom = 4096

// Stored is a finished trial, as the journal has it.
type Stored struct {
	Cell *Cell
	journal.Record
}

// Sample returns up to count of a folder's finished trials of the cells, at any intensity. Running one again must
// give the same values. The first few already spread over the cells, the intensities and the runs that stored them.
// The choice does not depend on the values.
func Sample(cells []Cell, dir string, count int) ([]Stored, error) {
	pool, err := drawRecords(cells, dir)
	ofFile, ofCell, ofLambda := map[string]int{}, map[*Cell]int{}, map[float64]int{}
	repeats := func(s Stored) int { return ofFile[s.File] + ofCell[s.Cell] + ofLambda[s.Lambdas[0]] }
	var chosen []Stored
	for range min(count, len(pool)) {
		s, best := lo.MinIndexBy(pool, func(a, b Stored) bool { return repeats(a) < repeats(b) })
		pool = slices.Delete(pool, best, best+1)
		chosen = append(chosen, s)
		ofFile[s.File]++
		ofCell[s.Cell]++
		ofLambda[s.Lambdas[0]]++
	}
	return chosen, err
}

// drawRecords returns a uniform sample of the cells' finished trials in random order, by reservoir sampling.
func drawRecords(cells []Cell, dir string) (pool []Stored, err error) {
	byID := map[journal.ID]*Cell{}
	for i := range cells {
		byID[hashID(cells[i].idText())] = &cells[i]
	}
	files, err := journal.Files(journalDir(dir))
	if err != nil {
		return nil, err
	}
	source := rand.New(rand.NewPCG(1, 1))
	seen := 0
	err = new(journal.Reader).Read(files, func(record *journal.Record) error {
		cell := byID[record.ID]
		if cell == nil || record.Failure != "" {
			return nil
		}
		s := Stored{Cell: cell, Record: *record}
		s.Lambdas, s.Values = slices.Clone(s.Lambdas), slices.Clone(s.Values)
		seen++
		if len(pool) < sampleRoom {
			pool = append(pool, s)
		} else if i := source.IntN(seen); i < sampleRoom {
			pool[i] = s
		}
		return nil
	})
	source.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	return pool, err
}
