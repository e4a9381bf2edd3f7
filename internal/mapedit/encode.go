// Package mapedit writes material maps, in the form that the designer chose for them.
package mapedit

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"

	"github.com/scatter/scatter/materialmap"
)

// Encode returns a file that materialmap.Read reads as m. With no original it is a 4-bit PNG whose palette is colors.
func Encode(original []byte, m *materialmap.Map, materials []materialmap.Material, colors [16][3]uint8) ([]byte, error) {
	if original != nil {
		return nil, errors.New("only new maps can be written")
	}
	img := &image.Paletted{Pix: m.Cells, Stride: m.Width, Rect: image.Rect(0, 0, m.Width, m.Height)}
	for _, c := range colors {
		img.Palette = append(img.Palette, color.NRGBA{c[0], c[1], c[2], 255})
	}
	var out bytes.Buffer
	err := png.Encode(&out, img)
	return out.Bytes(), err
}
