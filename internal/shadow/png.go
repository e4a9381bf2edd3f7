package shadow

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"slices"
	"sync"

	"github.com/scatter/scatter/internal/pngchunk"
)

var compressors = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for a wrong level
	return w
}}

// PNG returns part of a baked shadow as a 4-bit grey PNG, or nil if that part is all in the sun.
// Package png cannot write that depth, which halves both the work and the file.
func PNG(shade *image.Gray, part image.Rectangle) []byte {
	if shade == nil {
		return nil
	}
	stride := 1 + (part.Dx()+1)/2 // each row begins with its filter: none
	rows := make([]byte, stride*part.Dy())
	for y := range part.Dy() {
		for x, value := range shade.Pix[shade.PixOffset(part.Min.X, part.Min.Y+y):][:part.Dx()] {
			rows[y*stride+1+x/2] |= value & (0xf0 >> (x & 1 * 4))
		}
	}
	if !slices.ContainsFunc(rows, func(b byte) bool { return b != 0 }) {
		return nil
	}
	var compressed bytes.Buffer
	w := compressors.Get().(*zlib.Writer)
	defer compressors.Put(w)
	w.Reset(&compressed)
	_, _ = w.Write(rows) // a bytes.Buffer cannot fail
	_ = w.Close()

	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(part.Dx())), uint32(part.Dy()))
	data := pngchunk.Append([]byte(pngchunk.Signature), "IHDR", append(header, 4, 0, 0, 0, 0))
	return pngchunk.Append(pngchunk.Append(data, "IDAT", compressed.Bytes()), "IEND", nil)
}
