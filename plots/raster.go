package plots

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

const (
	dotsPerInch  = 300
	dotsPerPoint = dotsPerInch / Inch
)

// bitmap is an image whose pixels index a growing list of colours.
//
// It stands in for an RGBA image because a report may draw hundreds of figures. A figure has few colours and long
// runs of each, so a blend is worked out once and then looked up, and the image is already close to the palette form
// that keeps a PNG small and quick to compress. BenchmarkPNG compares the two in time and size.
type bitmap struct {
	width, height int
	pixels        []uint16
	colours       []color.NRGBA // white first
	index         map[color.NRGBA]uint16
	blends        [1 << 12]blend // a cache
}

// blend remembers what an ink, at some opacity, makes of a colour.
type blend struct {
	ink           color.NRGBA
	under, result uint16
}

// dots returns the size of the page in pixels.
func (d *drawing) dots() image.Rectangle {
	return image.Rect(0, 0, int(math.Round(d.width*dotsPerPoint)), int(math.Round(d.height*dotsPerPoint)))
}

func (d *drawing) rasterise() *bitmap {
	size := d.dots().Size()
	b := &bitmap{
		width:   size.X,
		height:  size.Y,
		pixels:  make([]uint16, size.X*size.Y),
		colours: []color.NRGBA{white},
		index:   map[color.NRGBA]uint16{white: 0},
	}
	d.eachMask(b.paint)
	return b
}

// eachMask hands over how much of each pixel each shape and text covers, in the order of drawing.
func (d *drawing) eachMask(paint func(ink color.NRGBA, mask *image.Alpha)) {
	m := masker{page: d.dots()}
	for _, s := range d.shapes {
		paint(s.pen.colour, m.mask(s.outlines()))
	}
	for _, t := range d.texts {
		paint(t.face.colour, m.mask(t.outlines()))
	}
}

// masker turns outlines into masks, and reuses its memory.
type masker struct {
	page       image.Rectangle
	rasterizer vector.Rasterizer
	alpha      []uint8
}

// mask covers only the rectangle around the outlines. It is valid until the next call.
func (m *masker) mask(outlines [][]point) *image.Alpha {
	var bounds image.Rectangle
	for _, outline := range outlines {
		for _, p := range outline {
			x, y := int(p.x*dotsPerPoint), int(p.y*dotsPerPoint)
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	bounds = bounds.Intersect(m.page)
	if bounds.Empty() {
		return &image.Alpha{}
	}
	inMask := func(p point) (x, y float32) {
		return float32(p.x*dotsPerPoint - float64(bounds.Min.X)), float32(p.y*dotsPerPoint - float64(bounds.Min.Y))
	}
	m.rasterizer.Reset(bounds.Dx(), bounds.Dy())
	m.rasterizer.DrawOp = draw.Src
	for _, outline := range outlines {
		m.rasterizer.MoveTo(inMask(outline[0]))
		for _, p := range outline[1:] {
			m.rasterizer.LineTo(inMask(p))
		}
		m.rasterizer.ClosePath()
	}
	area := bounds.Dx() * bounds.Dy()
	m.alpha = slices.Grow(m.alpha[:0], area)[:area]
	mask := &image.Alpha{Pix: m.alpha, Stride: bounds.Dx(), Rect: m.rasterizer.Bounds()}
	m.rasterizer.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	mask.Rect = bounds
	return mask
}

// paint blends the ink into the pixels that the mask covers.
func (b *bitmap) paint(ink color.NRGBA, mask *image.Alpha) {
	const block = 32 // pixels; most of the mask of a line is blank, and is skipped in blocks
	var blank [block]uint8
	for y := range mask.Rect.Dy() {
		coverage := mask.Pix[y*mask.Stride:][:mask.Stride]
		row := b.pixels[(mask.Rect.Min.Y+y)*b.width+mask.Rect.Min.X:]
		for x := 0; x < len(coverage); x += block {
			part := coverage[x:min(x+block, len(coverage))]
			if !bytes.Equal(part, blank[:len(part)]) {
				b.paintRun(ink, row[x:], part)
			}
		}
	}
}

func (b *bitmap) paintRun(ink color.NRGBA, pixels []uint16, coverage []uint8) {
	const (
		shades = 8 // of coverage; more are invisible at print resolution
		step   = 256 / shades
	)
	var lastShade int
	var lastUnder, result uint16
	for x, cover := range coverage {
		shade := (int(cover) + step/2) / step
		if shade == 0 {
			continue
		}
		if shade != lastShade || pixels[x] != lastUnder {
			lastShade, lastUnder = shade, pixels[x]
			result = b.over(faded(ink, float64(shade)/shades), pixels[x])
		}
		pixels[x] = result
	}
}

// over returns the index of the colour that an ink makes of another.
func (b *bitmap) over(ink color.NRGBA, under uint16) uint16 {
	hash := int(under)*67 + int(ink.A)*13 + int(ink.G) // any small primes serve
	known := &b.blends[hash%len(b.blends)]
	if known.ink == ink && known.under == under {
		return known.result
	}
	mix := func(top, bottom uint8) uint8 {
		return uint8((int(top)*int(ink.A) + int(bottom)*int(255-ink.A) + 127) / 255)
	}
	old := b.colours[under]
	result := b.indexOf(color.NRGBA{mix(ink.R, old.R), mix(ink.G, old.G), mix(ink.B, old.B), 255})
	*known = blend{ink, under, result}
	return result
}

func (b *bitmap) indexOf(c color.NRGBA) uint16 {
	// With 32 levels in each channel there are 2¹⁵ coarse colours, so an index always fits in 16 bits.
	const mostExact = 1 << 15
	if len(b.colours) >= mostExact {
		coarse := func(level uint8) uint8 { return level/8*8 + 7 }
		c = color.NRGBA{coarse(c.R), coarse(c.G), coarse(c.B), 255}
	}
	index, known := b.index[c]
	if !known {
		index = uint16(len(b.colours))
		b.colours = append(b.colours, c)
		b.index[c] = index
	}
	return index
}
