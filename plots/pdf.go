package plots

import (
	"bytes"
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

	page := pdfPage{doc: doc, opacity: 255, embedded: map[*typeface]bool{}}
	for _, s := range d.shapes {
		page.shape(s)
	}
	for _, t := range d.texts {
		page.text(t)
	}
	var file bytes.Buffer
	err := doc.Output(&file)
	return file.Bytes(), err
}

type pdfPage struct {
	doc      *fpdf.Fpdf
	opacity  uint8
	embedded map[*typeface]bool
}

func (p *pdfPage) setOpacity(opacity uint8) {
	if opacity != p.opacity {
		p.opacity = opacity
		p.doc.SetAlpha(float64(opacity)/255, "Normal")
	}
}

func (p *pdfPage) shape(s shape) {
	c := s.pen.colour
	p.setOpacity(c.A)
	operation := "F"
	if s.filled() {
		p.doc.SetFillColor(int(c.R), int(c.G), int(c.B))
	} else {
		operation = "D"
		p.doc.SetDrawColor(int(c.R), int(c.G), int(c.B))
		p.doc.SetLineWidth(s.pen.width)
		p.doc.SetDashPattern(s.pen.dashes, 0)
	}
	for _, line := range s.lines {
		p.doc.MoveTo(line[0].x, line[0].y)
		for _, q := range line[1:] {
			p.doc.LineTo(q.x, q.y)
		}
	}
	p.doc.DrawPath(operation)
}

func (p *pdfPage) text(t placedText) {
	c := t.face.colour
	p.setOpacity(c.A)
	p.doc.SetTextColor(int(c.R), int(c.G), int(c.B))
	for _, r := range runsOf(t.text) {
		p.setFont(r.typeface, t.face.size)
		if t.upright {
			p.doc.TransformBegin()
			p.doc.TransformRotate(90, t.anchor.x, t.anchor.y)
		}
		p.doc.Text(t.anchor.x+t.start()+r.offset*t.face.size, t.anchor.y, r.text)
		if t.upright {
			p.doc.TransformEnd()
		}
	}
}

// setFont embeds a typeface at its first use. The file gets only the glyphs that it needs.
func (p *pdfPage) setFont(t *typeface, size float64) {
	name := strings.ReplaceAll(t.family, " ", "")
	if !p.embedded[t] {
		p.embedded[t] = true
		p.doc.AddUTF8FontFromBytes(name, "", bytes.Clone(t.file)) // the library writes to the bytes that it is given
	}
	p.doc.SetFont(name, "", size)
}
