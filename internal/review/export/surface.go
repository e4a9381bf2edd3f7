package export

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/internal/format/imagefile"
	"github.com/scatter/scatter/mesh"
)

// surfaces converts each one once.
type surfaces struct {
	made     map[*mesh.Surface]*gltf.Surface
	problems []string
}

func (all *surfaces) warn(format string, args ...any) {
	all.problems = append(all.problems, fmt.Sprintf(format, args...))
}

// of returns a material's surface as glTF and USD want it: in PNG or JPEG files, with roughness and metalness in one.
func (all *surfaces) of(m *mesh.Material) *gltf.Surface {
	s := m.Surface
	if made := all.made[s]; made != nil {
		return made
	}
	made := &gltf.Surface{
		Metallic: s.Metallic, Roughness: s.Roughness, NormalScale: s.NormalScale, OcclusionStrength: s.OcclusionStrength,
		Normal: all.converted(s.NormalMap, m.Name), Occlusion: all.converted(s.OcclusionMap, m.Name),
	}
	switch {
	case s.MetallicMap == nil && s.Metallic == 0, s.MetallicMap != nil && s.RoughnessMap != nil && bytes.Equal(s.MetallicMap.Encoded, s.RoughnessMap.Encoded):
		made.MetallicRoughness = all.converted(s.RoughnessMap, m.Name)
	default:
		rough, metal := all.picture(s.RoughnessMap, m.Name), all.picture(s.MetallicMap, m.Name)
		if rough != nil {
			made.MetallicRoughness = withPicture(s.RoughnessMap, packed(rough, metal))
		} else if metal != nil {
			made.MetallicRoughness = withPicture(s.MetallicMap, packed(rough, metal))
		}
		if metal == nil && s.MetallicMap != nil {
			made.Metallic = 0
		}
	}
	if made.MetallicRoughness == nil && s.MetallicMap != nil { // or all of it would be metal
		made.Metallic = 0
	}
	if all.made == nil {
		all.made = map[*mesh.Surface]*gltf.Surface{}
	}
	all.made[s] = made
	return made
}

// picture decodes a map. It warns of one that is missing or broken, and returns nil.
func (all *surfaces) picture(m *mesh.Map, material string) *image.NRGBA {
	if m == nil {
		return nil
	}
	if m.Encoded == nil {
		all.warn("the map %q of the material %q was not found when the level was built, so it is left out; put it beside the mesh, and build again", m.Name, material)
		return nil
	}
	picture, err := imagefile.DecodeColor(m.Encoded)
	if err != nil {
		all.warn("cannot read the map %q of the material %q (%v), so it is left out; save it as a PNG, and build again", cmp.Or(m.Name, "in the mesh's file"), material, err)
		return nil
	}
	return picture
}

func (all *surfaces) converted(m *mesh.Map, material string) *gltf.Map {
	if m == nil || gltf.MimeType(m.Encoded) != "" {
		return (*gltf.Map)(m)
	}
	if picture := all.picture(m, material); picture != nil {
		return withPicture(m, picture)
	}
	return nil
}

func withPicture(m *mesh.Map, picture *image.NRGBA) *gltf.Map {
	made := gltf.Map(*m)
	made.Encoded, _ = encodePNG(picture) // which fails only for an empty picture, and no reader gives one
	return &made
}

// packed puts one picture's green and another's blue together, at the larger size. A nil one is white.
func packed(green, blue *image.NRGBA) *image.NRGBA {
	var size image.Point
	for _, picture := range []*image.NRGBA{green, blue} {
		if picture != nil && picture.Rect.Dx()*picture.Rect.Dy() > size.X*size.Y {
			size = picture.Rect.Size()
		}
	}
	joined := &image.NRGBA{Pix: slices.Repeat([]uint8{255}, 4*size.X*size.Y), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	for channel, picture := range []*image.NRGBA{1: green, 2: blue} {
		for i := 0; picture != nil && i < size.X*size.Y; i++ {
			joined.Pix[4*i+channel] = picture.Pix[picture.PixOffset(i%size.X*picture.Rect.Dx()/size.X, i/size.X*picture.Rect.Dy()/size.Y)+channel]
		}
	}
	return joined
}
