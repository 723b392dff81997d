package plots

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

func (d *drawing) pdf() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.width, Ht: d.height}})
	// The library always writes two dates. Fixed ones, and a fixed order, give equal figures equal bytes.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCatalogSort(true)
	doc.SetProducer("geosweep", false)
	doc.AddPage()
	doc.SetLineJoinStyle("bevel")
	for _, s := range d.shapes {
		s.writeTo(doc)
	}
	for _, t := range d.texts {
		t.writeTo(doc)
	}
	var file bytes.Buffer
	err := doc.Output(&file)
	return d.nameFonts(file.Bytes()), err
}

// libraryName is the name under which the PDF library knows a typeface. The library writes it after "utf8", and the
// two together are as long as the name that [drawing.nameFonts] gives, so no offset in the file moves.
func (t *typeface) libraryName() string { return "tag" + strings.ToLower(t.postScriptName()) }

func (t *typeface) postScriptName() string { return strings.ReplaceAll(t.family, " ", "") }

// nameFonts gives each font the name of a subset: six capitals, a plus and its own name (ISO 32000-1, 9.6.4). The
// capitals come from the text, so that the subsets of different figures stay apart in one document.
func (d *drawing) nameFonts(file []byte) []byte {
	for _, t := range []*typeface{textTypeface, symbolTypeface} {
		digest := sha256.New()
		digest.Write([]byte(t.family))
		for _, line := range d.texts {
			digest.Write([]byte(line.text))
		}
		tag := digest.Sum(nil)[:6]
		for i, b := range tag {
			tag[i] = 'A' + b%26
		}
		name := fmt.Appendf(nil, "/%s+%s", tag, t.postScriptName())
		file = bytes.ReplaceAll(file, []byte("/utf8"+t.libraryName()), name)
	}
	return file
}

func (s shape) writeTo(doc *fpdf.Fpdf) {
	c := s.pen.colour
	doc.SetAlpha(float64(c.A)/255, "Normal")
	operation := "F"
	if s.filled() {
		doc.SetFillColor(int(c.R), int(c.G), int(c.B))
	} else {
		operation = "D"
		doc.SetDrawColor(int(c.R), int(c.G), int(c.B))
		doc.SetLineWidth(s.pen.width)
		doc.SetDashPattern(s.pen.dashes, 0)
	}
	for _, line := range s.lines {
		doc.MoveTo(line[0].x, line[0].y)
		for _, q := range line[1:] {
			doc.LineTo(q.x, q.y)
		}
	}
	doc.DrawPath(operation)
}

// writeTo embeds a typeface at its first use. The file gets only the glyphs that it needs.
func (t placedText) writeTo(doc *fpdf.Fpdf) {
	c := t.face.colour
	doc.SetAlpha(float64(c.A)/255, "Normal")
	doc.SetTextColor(int(c.R), int(c.G), int(c.B))
	if t.upright {
		doc.TransformBegin()
		doc.TransformRotate(90, t.anchor.x, t.anchor.y)
		defer doc.TransformEnd()
	}
	for _, r := range runsOf(t.text) {
		name := r.typeface.libraryName()
		if doc.GetFontDesc(name, "").Ascent == 0 {
			doc.AddUTF8FontFromBytes(name, "", bytes.Clone(r.typeface.file)) // the library writes to these bytes
		}
		doc.SetFont(name, "", t.face.size)
		doc.Text(t.anchor.x+t.start()+r.offset*t.face.size, t.anchor.y, r.text)
	}
}
