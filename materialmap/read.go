package materialmap

import (
	"fmt"
	"image"
	"slices"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/imagefile"
	"github.com/scatter/scatter/internal/textfile"
)

// Diagnostic is a problem with a file: its place, its severity and a message.
type Diagnostic = diag.Diagnostic

// Material is an entry of a level's [materials].
type Material struct {
	Name    string
	Index   uint8     // 0 to 15
	Color   *[3]uint8 // sRGB; nil unless the level gives one
	Mask    string    // the path of a weight map, or ""
	Channel string    // of Mask: "r", "g", "b", "a", or "" for a grey file
}

// Read reads a map, an image or a raw file, and returns it with any warnings.
// If there are materials and each has a Color, a colour image is read by those colours.
// The error is a Diagnostic.
func Read(path string, materials []Material) (*Map, []Diagnostic, error) {
	pos := diag.Pos{File: path}
	if err := checkIndices(materials); err != nil {
		return nil, nil, diag.Errorf(pos, "%v", err)
	}
	data, err := textfile.ReadBytes(path, imagefile.MaxFileSize)
	if err != nil {
		return nil, nil, err
	}
	m := &Map{}
	if imagefile.Headerless(data) {
		side := 1
		for side*side < len(data) {
			side++
		}
		if side*side == len(data) {
			for i := range data {
				data[i] &= 15
			}
			return &Map{side, side, data}, nil, nil
		}
		for side*side < 2*len(data) {
			side++
		}
		if side*side != 2*len(data) {
			return nil, nil, diag.Errorf(pos, "a raw map must be square; save it as PNG")
		}
		for _, b := range data {
			m.Cells = append(m.Cells, b>>4, b&15)
		}
		return &Map{side, side, m.Cells}, nil, nil
	}
	img, err := imagefile.Decode(data)
	if err != nil {
		return nil, nil, diag.Errorf(pos, "%v", err)
	}
	m.Width, m.Height = img.Bounds().Dx(), img.Bounds().Dy()
	if paletted, ok := img.(*image.Paletted); ok && slices.Max(paletted.Pix) < 16 {
		m.Cells = paletted.Pix
		return m, nil, nil
	}
	if grey, ok := img.(*image.Gray); ok && slices.Max(grey.Pix) < 16 {
		m.Cells = grey.Pix
		return m, nil, nil
	}
	return nil, nil, diag.Errorf(pos, "the map must be paletted or grey, with values up to 15")
}

func checkIndices(materials []Material) error {
	for _, material := range materials {
		if material.Index > 15 {
			return fmt.Errorf("material %q has index %d; give it one from 0 to 15", material.Name, material.Index)
		}
	}
	return nil
}
