package journal

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files lists the journal files in dir, which need not exist.
func Files(dir string) ([]string, error) { return FilesEnding(dir, extension) }

// FilesEnding lists the files in dir, which need not exist, that have the suffix and are not hidden.
func FilesEnding(dir, suffix string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []string
	for _, e := range entries {
		if name := e.Name(); !e.IsDir() && strings.HasSuffix(name, suffix) && name[0] != '.' {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files, nil
}

// Damage is a stretch of a file that holds no sound record.
type Damage struct {
	File           string
	Offset, Length int64
}

func (d Damage) String() string {
	return fmt.Sprintf("%s is damaged: %d bytes from byte %d were skipped, and the sound records kept",
		d.File, d.Length, d.Offset)
}

// Reader reads journal files and remembers how far it got in each. The zero value is ready to use.
type Reader struct {
	// Damage lists what was skipped. A record cut short at the end of a file is not damage: its writer was
	// killed, or is still at work.
	Damage []Damage

	offsets map[string]int64
	window  window
}

// Read hands visit each record of the files that this reader has not seen yet. The record is valid during the call.
func (r *Reader) Read(paths []string, visit func(*Record) error) error {
	if r.offsets == nil {
		r.offsets = map[string]int64{}
	}
	for _, path := range paths {
		reached, damage, err := r.window.read(path, span{r.offsets[path], math.MaxInt64}, visit)
		if err != nil {
			return err
		}
		r.offsets[path] = reached
		r.Damage = append(r.Damage, damage...)
	}
	return nil
}

// window is the part of a file that is in memory.
type window struct {
	file        *os.File
	size, start int64
	bytes       []byte
	err         error
}

// read visits the sound records in a part of a file. It returns where a later read should start.
func (w *window) read(path string, part span, visit func(*Record) error) (int64, []Damage, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return 0, nil, err
	}
	*w = window{file: file, size: min(info.Size(), part.end), bytes: w.bytes[:0]}

	record := Record{File: path}
	var damage []Damage
	soundEnd := part.start
	for at := soundEnd; at < w.size && w.err == nil; {
		body := w.bodyAt(at)
		switch err := record.decode(body); {
		case errors.Is(err, errNewer):
			return 0, nil, fmt.Errorf("%s: %w", path, err)
		case err != nil:
			at++
			continue
		}
		if at > soundEnd {
			damage = append(damage, Damage{path, soundEnd, at - soundEnd})
		}
		soundEnd = at + frameSize + int64(len(body))
		record.place = span{at, soundEnd}
		if err := visit(&record); err != nil {
			return 0, nil, fmt.Errorf("%s: %w", path, err)
		}
		at = soundEnd
	}
	if !w.cutShortAt(soundEnd) {
		damage = append(damage, Damage{path, soundEnd, w.size - soundEnd})
		soundEnd = w.size
	}
	return soundEnd, damage, w.err
}

// peek returns the n bytes at an offset, or fewer at the end of the file.
func (w *window) peek(at, n int64) []byte {
	remaining := max(w.size-at, 0)
	n = min(n, remaining)
	if at < w.start || at+n > w.start+int64(len(w.bytes)) {
		length := int(min(max(n, bufferCap), remaining))
		w.start = at
		w.bytes = slices.Grow(w.bytes[:0], length)[:length]
		if _, err := w.file.ReadAt(w.bytes, at); err != nil {
			w.err = fmt.Errorf("reading %s: %w", w.file.Name(), err)
		}
	}
	return w.bytes[at-w.start:][:n]
}

// bodyAt returns the body of the record at an offset, or nil unless it is whole and has the right checksum.
func (w *window) bodyAt(at int64) []byte {
	frame := w.peek(at, frameSize)
	if len(frame) < frameSize || string(frame[:len(marker)]) != marker {
		return nil
	}
	length, checksum := int64(le.Uint32(frame[lengthAt:])), le.Uint32(frame[checksumAt:])
	if at+frameSize+length > w.size {
		return nil
	}
	if body := w.peek(at+frameSize, length); crc32.Checksum(body, castagnoli) == checksum {
		return body
	}
	return nil
}

// cutShortAt reports whether the file ends at the offset, or within a record that starts there.
func (w *window) cutShortAt(at int64) bool {
	frame := w.peek(at, frameSize)
	if !strings.HasPrefix(marker, string(frame[:min(len(frame), len(marker))])) {
		return false
	}
	return len(frame) < frameSize || at+frameSize+int64(le.Uint32(frame[lengthAt:])) > w.size
}
