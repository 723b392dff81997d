package output

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"strings"
)

// planStart is how every plan file starts.
const planStart = `{"format":`

// CheckPlan refuses a folder in which the named plan is the user's own file. A plan that is merely damaged may be
// replaced: the folder then lists the config that goes with it.
func (f *Folder) CheckPlan(name, config string) error {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(data) == 0 || bytes.HasPrefix(data, []byte(planStart)) {
		return err
	}
	if present, own, _ := f.read(config); present != nil && own {
		return nil
	}
	return foreign(f.path(name))
}

// adopt lists the files of a folder that geosweep 0.1.0 wrote, which has no list. It tells them by how they start.
func (f *Folder) adopt() {
	const tableStart = "connection,d,n,boundary,"
	swept := f.starts("plan.json", planStart)
	if swept {
		f.own(Configs, "", "resolved.toml")
		f.own(Tables, tableStart, "summary.csv")
	}
	if swept || f.starts("bounds-plan.json", planStart) {
		f.own(Tables, tableStart, "thresholds.csv", "failures.csv")
		for _, listing := range []string{".drawn", ".drawn-bounds"} {
			drawn, _ := os.ReadFile(f.path(path.Join(figuresDir, listing))) // missing if nothing was drawn
			for _, name := range append(strings.Fields(string(drawn)), listing) {
				f.own(Figures, "", path.Join(figuresDir, path.Base(name)))
			}
		}
	}
	if f.starts("sampled.toml", "# Written by geosweep sample") {
		f.adoptSample()
	}
	if f.starts("labels.csv", "id,label,confidence\n") {
		f.own(Graph, "", "labels.csv")
		f.own(Graph, "# Fitted by geosweep detect", "fitted.toml")
		f.ownPictures("labels", "fit")
	}
}

// adoptSample goes by the checksums in sampled.toml.
func (f *Folder) adoptSample() {
	record, _ := os.ReadFile(f.path("sampled.toml"))
	for _, name := range []string{"nodes.csv", "edges.csv", "truth.csv"} {
		data, _ := os.ReadFile(f.path(name))
		line := fmt.Appendf(nil, "# %s: %d bytes, CRC-32 %08x\n", name, len(data), crc32.ChecksumIEEE(data))
		if bytes.Contains(record, line) {
			f.list.add(Graph, File{name, data})
		}
	}
	f.own(Graph, "", "sampled.toml")
	f.ownPictures("sample", "estimate", "cells", "propagation", "block-model")
}

func (f *Folder) ownPictures(stems ...string) {
	for _, stem := range stems {
		stem = path.Join(figuresDir, stem)
		f.own(Graph, "", stem+".png", stem+".svg", stem+".pdf")
	}
}

func (f *Folder) starts(name, start string) bool {
	data, err := os.ReadFile(f.path(name))
	return err == nil && bytes.HasPrefix(data, []byte(start))
}

// own lists those of the named files that have the given start.
func (f *Folder) own(group Group, start string, names ...string) {
	for _, name := range names {
		if data, err := os.ReadFile(f.path(name)); err == nil && bytes.HasPrefix(data, []byte(start)) {
			f.list.add(group, File{name, data})
		}
	}
}
