package journal

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	extension = ".journal"
	bufferCap = 256 << 10 // large enough that system calls cost little beside the copying
)

// Writer appends records to a new file, which it creates with its first write. It never touches an older file, so
// a record that a crash cut short stays the last of its file. It is safe for concurrent use.
type Writer struct {
	path string

	mu       sync.Mutex
	file     *os.File
	buffer   []byte
	unsynced bool
	err      error // the first failure to write; nothing is written after it
}

// NewWriter returns a writer into dir whose file name starts with prefix.
func NewWriter(dir, prefix string) *Writer {
	stem := fmt.Sprintf("%s-%s-%s", prefix, time.Now().UTC().Format("20060102T150405"), rand.Text()[:8])
	return &Writer{path: filepath.Join(dir, fileName(stem, thisProcessor()))}
}

// Path returns the writer's file.
func (w *Writer) Path() string { return w.path }

// Append buffers a record.
func (w *Writer) Append(r *Record) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.buffer = r.appendTo(w.buffer)
	if len(w.buffer) >= bufferCap {
		w.write()
	}
	return w.err
}

// Flush hands the buffered records to the operating system, where they outlive the process.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.write()
	return w.err
}

// Sync puts every record on the disk, where it outlives a power cut. Appends do not wait for it.
func (w *Writer) Sync() error {
	w.mu.Lock()
	w.write()
	file, unsynced, err := w.file, w.unsynced, w.err
	w.unsynced = false
	w.mu.Unlock()
	if err != nil || !unsynced {
		return err
	}
	return file.Sync()
}

// Close syncs and closes the file.
func (w *Writer) Close() error {
	err := w.Sync()
	if w.file == nil {
		return err
	}
	return errors.Join(err, w.file.Close())
}

func (w *Writer) write() {
	pending := w.buffer
	w.buffer = w.buffer[:0]
	if len(pending) == 0 || w.err != nil {
		return
	}
	if w.file == nil {
		if w.file, w.err = os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); w.err != nil {
			return
		}
		syncDir(filepath.Dir(w.path))
	}
	_, w.err = w.file.Write(pending)
	w.unsynced = true
}

// syncDir makes a new file's name outlive a power cut, on the systems that can sync a folder.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
