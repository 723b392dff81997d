package plots

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
)

// Seal returns a file of [Figure.Encode] with a checksum of itself, as a comment. By [Sealed] a program then knows its
// own unchanged file from one that it must not replace, with no record beside it.
func Seal(file []byte, format string) []byte {
	f := formats[format]
	return slices.Insert(slices.Clone(file), bytes.LastIndex(file, f.ending), f.seal(file)...)
}

// Sealed reports whether a file is as [Seal] returned it.
func Sealed(file []byte, format string) bool {
	f, known := formats[format]
	if !known {
		return false
	}
	end := bytes.LastIndex(file, f.ending)
	start := end - len(f.seal(nil))
	return start >= 0 && bytes.Equal(file[start:end], f.seal(slices.Concat(file[:start], file[end:])))
}

// seal has the same length for every file.
func (f format) seal(file []byte) []byte {
	return f.comment(fmt.Sprintf("as written by geosweep: %08x", crc32.ChecksumIEEE(file)))
}
