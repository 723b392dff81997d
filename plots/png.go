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
	if err := encoder.Encode(&encoded, d.rasterise().paletted()); err != nil {
		return nil, err
	}
	return slices.Insert(encoded.Bytes(), headerEnd, resolutionChunk()...), nil
}

// pngChunk returns a chunk as the PNG specification lays it out: length, type, data and checksum.
func pngChunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
	chunk = append(chunk, body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}

// resolutionChunk tells LaTeX and word processors how large to print the image. Package png cannot write one.
func resolutionChunk() []byte {
	const (
		dotsPerMetre = dotsPerInch * 10000 / 254
		unitIsMetre  = 1
	)
	data := binary.BigEndian.AppendUint32(nil, dotsPerMetre)
	data = binary.BigEndian.AppendUint32(data, dotsPerMetre)
	return pngChunk("pHYs", append(data, unitIsMetre))
}

func (b *bitmap) paletted() *image.Paletted {
	palette, nearest := b.palette()
	img := image.NewPaletted(image.Rect(0, 0, b.width, b.height), palette)
	for i, p := range b.pixels {
		img.Pix[i] = nearest[p]
	}
	return img
}

// palette picks up to 256 colours, each time the one whose pixels are worst served so far, and maps every colour to
// the nearest pick. Flat areas keep their exact colours; only a few edge pixels move.
func (b *bitmap) palette() (palette color.Palette, nearest []uint8) {
	const stride = 7 // a sample of the pixels is enough to weigh the colours
	counts := make([]int, len(b.colours))
	for i := 0; i < len(b.pixels); i += stride {
		counts[b.pixels[i]]++
	}
	nearest = make([]uint8, len(b.colours))
	gaps := slices.Repeat([]int{math.MaxInt32}, len(b.colours))
	next := 0 // white
	for len(palette) <= math.MaxUint8 {
		chosen := b.colours[next]
		worst := 0
		for i, c := range b.colours {
			if gap := squaredGap(c, chosen); gap < gaps[i] {
				gaps[i] = gap
				nearest[i] = uint8(len(palette))
			}
			if harm := gaps[i] * (counts[i] + 1); harm > worst {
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

func squaredGap(a, b color.NRGBA) int {
	red := int(a.R) - int(b.R)
	green := int(a.G) - int(b.G)
	blue := int(a.B) - int(b.B)
	return red*red + green*green + blue*blue
}
