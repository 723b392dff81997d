package dataset

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the limit on one file's text, which is held in memory while it is read. It is room for 10⁸ nodes.
const MaxFileBytes = 8 << 30

// source is the text of a file, and its name for messages.
type source struct{ name, text string }

func load(path string) (source, error) {
	text, err := readText(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return source{}, fault(path, 0, "%v", err)
	}
	return source{path, text}, nil
}

var errTooLarge = errors.New("the file is above the limit of 8 GiB")

// readText unpacks a file whose name ends in .gz.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if info.Size() > MaxFileBytes {
		return "", errTooLarge
	}
	const bufferBytes = 1 << 16 // the decoder alone would ask the system for 4 KB at a time
	var bytes io.Reader = bufio.NewReaderSize(file, bufferBytes)
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if bytes, err = gzip.NewReader(bytes); err != nil {
			return "", err
		}
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	decoded := transform.NewReader(bytes, unicode.BOMOverride(transform.Nop))
	size, err := io.Copy(&text, io.LimitReader(decoded, MaxFileBytes+1))
	if size > MaxFileBytes {
		return "", errTooLarge
	}
	return text.String(), err
}
