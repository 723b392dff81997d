package plots

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
)

func (d *drawing) png() ([]byte, error) {
	const headerEnd = 33 // the signature and the IHDR chunk
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&encoded, paletted(d.rasterise())); err != nil {
		return nil, err
	}
	return slices.Insert(encoded.Bytes(), headerEnd, resolutionChunk()...), nil
}

// resolutionChunk tells LaTeX and word processors how large to print the image. Package png cannot write one.
func resolutionChunk() []byte {
	const (
		dotsPerMetre = dotsPerInch * 10000 / 254
		unitIsMetre  = 1
	)
	body := binary.BigEndian.AppendUint32([]byte("pHYs"), dotsPerMetre)
	body = binary.BigEndian.AppendUint32(body, dotsPerMetre)
	body = append(body, unitIsMetre)
	// A chunk is the length of its data, its type, the data and a checksum.
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(body)-len("pHYs")))
	chunk = append(chunk, body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}

// paletted reduces a page to 256 colours, which makes its file less than half as large.
func paletted(page *image.RGBA) *image.Paletted {
	colours := []color.RGBA{color.RGBA(white)}
	counts := []int{0}
	indices := map[color.RGBA]int{colours[0]: 0}
	eachRun(page, func(c color.RGBA, from, to int) {
		if _, known := indices[c]; !known {
			indices[c] = len(colours)
			colours, counts = append(colours, c), append(counts, 0)
		}
		counts[indices[c]] += to - from
	})
	palette, nearest := choosePalette(colours, counts)
	img := image.NewPaletted(page.Rect, palette)
	eachRun(page, func(c color.RGBA, from, to int) {
		index := nearest[indices[c]]
		for i := from; i < to; i++ {
			img.Pix[i] = index
		}
	})
	return img
}

// eachRun visits each stretch of pixels of one colour, by their numbers in reading order.
func eachRun(page *image.RGBA, visit func(c color.RGBA, from, to int)) {
	pixel := func(i int) [4]uint8 { return [4]uint8(page.Pix[4*i:]) }
	for from, to := 0, 0; to < len(page.Pix)/4; from = to {
		c := pixel(from)
		for to < len(page.Pix)/4 && pixel(to) == c {
			to++
		}
		visit(color.RGBA{c[0], c[1], c[2], c[3]}, from, to)
	}
}

// choosePalette picks up to 256 colours, each time the one whose pixels are worst served so far, and maps every colour
// to the nearest pick. Flat areas keep their exact colours; only a few edge pixels move.
func choosePalette(colours []color.RGBA, counts []int) (palette color.Palette, nearest []uint8) {
	nearest = make([]uint8, len(colours))
	gaps := slices.Repeat([]int{math.MaxInt32}, len(colours))
	next := 0 // white
	for len(palette) <= math.MaxUint8 {
		chosen := colours[next]
		worst := 0
		for i, c := range colours {
			if gap := squaredGap(c, chosen); gap < gaps[i] {
				gaps[i] = gap
				nearest[i] = uint8(len(palette))
			}
			if harm := gaps[i] * counts[i]; harm > worst {
				next, worst = i, harm
			}
		}
		palette = append(palette, chosen)
		if worst == 0 {
			break
		}
	}
	return palette, nearest
}

func squaredGap(a, b color.RGBA) int {
	red := int(a.R) - int(b.R)
	green := int(a.G) - int(b.G)
	blue := int(a.B) - int(b.B)
	return red*red + green*green + blue*blue
}
