package dataset

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the limit on one file's text, which is held in memory while it is read. It is room for 10⁸ nodes.
const MaxFileBytes = 8 << 30

// source is the text of a file, and its name for messages.
type source struct{ name, text string }

// lineCount returns about the number of lines, whatever ends them.
func (s source) lineCount() int {
	return max(strings.Count(s.text, "\n"), strings.Count(s.text, "\r")) + 1
}

func (o Options) load(path string) (source, error) {
	text, err := o.readText(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err == nil {
		text, err = arrayAsTable(text)
	}
	if err != nil {
		return source{}, fault(path, 0, "%v", err)
	}
	s := source{path, text}
	if err := s.checkFormat(); err != nil {
		return source{}, err
	}
	return s, s.checkLines()
}

// checkLines refuses a text in which a whole stretch of the longest length has no line end.
func (s source) checkLines() error {
	const longest = 16 << 20 // bytes; a row of maxColumns numbers has a tenth of that
	for rest := s.text; len(rest) > longest; rest = rest[longest:] {
		if !strings.ContainsAny(rest[:longest], "\r\n") {
			return fault(s.name, 0, "a line is longer than the limit of %s: give one row to a line", humanize.IBytes(longest))
		}
	}
	return nil
}

// readText unpacks a file whose name ends in .gz.
func (o Options) readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if err := o.checkText(info.Size()); err != nil {
		return "", err
	}
	const bufferBytes = 1 << 16 // the decoder alone would ask the system for 4 KB at a time
	buffered := bufio.NewReaderSize(file, bufferBytes)
	var bytes io.Reader = buffered
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return "", err
		}
		bytes = paddedGzip{unpacked, buffered}
	}
	return o.readAll(transform.NewReader(bytes, unicode.BOMOverride(transform.Nop)), info.Size()+1)
}

// readAll reads in pieces, since a buffer that grows would take several times the memory of its text.
func (o Options) readAll(r io.Reader, firstPiece int64) (string, error) {
	const laterPieces = 4 << 20
	var pieces []string
	var total int64
	for size := firstPiece; ; size = laterPieces {
		var piece strings.Builder
		piece.Grow(int(size))
		count, readErr := io.CopyN(&piece, r, size)
		pieces, total = append(pieces, piece.String()), total+count
		if err := o.checkText(total); err != nil {
			return "", err
		}
		if errors.Is(readErr, io.EOF) {
			return strings.Join(pieces, ""), nil
		}
		if readErr != nil {
			return "", readErr
		}
	}
}

// checkText refuses a text that is too long. Two files are held at once, and a packed one twice for a moment.
func (o Options) checkText(bytes int64) error {
	if o.Memory > 0 && float64(bytes) > o.Memory/4 {
		return fmt.Errorf("its text is above the limit of %s, a quarter of the %s of memory here: %s",
			size(o.Memory/4), size(o.Memory), useMoreMemory)
	}
	if bytes > MaxFileBytes {
		return fmt.Errorf("its text is above the limit of %s", humanize.IBytes(MaxFileBytes))
	}
	return nil
}

// checkGraph refuses a graph that is too large to be fitted and labelled.
func (o Options) checkGraph(nodes, edges source) error {
	const perNode, perEdge = 100, 70 // bytes beside the text, from the live heap of detect at mean degrees 6 to 46
	need := float64(len(nodes.text) + len(edges.text) + perNode*nodes.lineCount() + perEdge*edges.lineCount())
	if o.Memory > 0 && need > o.Memory {
		return fault(edges.name, 0, "the graph needs about %s of memory, above the limit of %s here: %s",
			size(need), size(o.Memory), useMoreMemory)
	}
	return nil
}

const useMoreMemory = "give a part of the graph, or use a larger machine or job"

func size(bytes float64) string { return humanize.SIWithDigits(bytes, 1, "B") }

// paddedGzip reads as the gzip program does, which skips the zeros with which archivers fill a last block.
type paddedGzip struct {
	member *gzip.Reader
	file   *bufio.Reader
}

func (g paddedGzip) Read(p []byte) (int, error) {
	g.member.Multistream(false)
	count, err := g.member.Read(p)
	if !errors.Is(err, io.EOF) {
		return count, err
	}
	for next, _ := g.file.Peek(1); string(next) == "\x00"; next, _ = g.file.Peek(1) {
		_, _ = g.file.Discard(1) // the byte is in the buffer
	}
	return count, g.member.Reset(g.file) // which gives io.EOF if no member follows
}
