package plots

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"slices"
)

func (d *drawing) png() ([]byte, error) {
	const headerEnd = 33 // the signature and the IHDR chunk
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&encoded, d.rasterise()); err != nil {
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
