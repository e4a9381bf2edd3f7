package cards

import (
	"image"

	"github.com/scatter/scatter/internal/atlas"
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
	"github.com/scatter/scatter/mesh"
)

// bake turns a fitted cloud into a mesh in metres. Wherever a photo shows both meshes,
// the texel in sight takes the high mesh's colour, and the corners round it the high mesh's normal.
func bake(c *cloud, s *survey) *mesh.Mesh {
	picture := image.NewNRGBA(image.Rectangle{Max: c.size})
	for i, alpha := range c.alpha {
		picture.Pix[4*i+3] = uint8(float32(alpha*255) + 0.5)
	}
	m := c.mesh(s.scale, picture, nil)
	low := raster.NewModel(m)
	canvas := raster.NewCanvas(c.size)
	normals := make([]geom.Vec3, len(m.Positions))
	area := float32(1 / square(s.scale*c.density))
	var frame raster.Frame
	for i := range s.photos {
		p := &s.photos[i]
		s.drawAs(p, low, &frame)
		for j, pixel := range p.pixels {
			seen, hit := frame.Hits[pixel], p.hits[j]
			if seen.Face < 0 {
				continue
			}
			face, source := &low.Faces[seen.Face], &s.high.Faces[hit.Face]
			u, v := low.UV(face, seen.WB, seen.WC)
			color := s.high.Albedo(source, hit.WB, hit.WC, area)
			// What lies on the card is in the same place from every side, so favouring it keeps the picture sharp.
			apart := float32((seen.Depth - hit.Depth) * float32(s.scale))
			canvas.Add(raster.Texel(v, c.size.Y, true)*c.size.X+raster.Texel(u, c.size.X, true), [4]float32{color[0], color[1], color[2], 1}, 1/(1+float32(apart*apart)))
			normal := geom.From32(source.Blend(s.high.Mesh.Normals, hit.WB, hit.WC))
			for k, share := range [3]float32{1 - seen.WB - seen.WC, seen.WB, seen.WC} {
				normals[face.Corners[k]] = normals[face.Corners[k]].Add(normal.Scale(square(float64(share))))
			}
		}
	}
	for _, normal := range normals {
		m.Normals = append(m.Normals, normal.Unit().To32())
	}
	colors := canvas.Image()
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:i+3], colors.Pix[i:])
	}
	return m
}

// mesh returns the cloud, which has scale units a metre, as a mesh in metres.
func (c *cloud) mesh(scale float64, picture *image.NRGBA, normals [][3]float32) *mesh.Mesh {
	m := &mesh.Mesh{Normals: normals}
	var indices []uint32
	for i, card := range c.cards {
		for _, face := range card.faces {
			first := len(m.Positions)
			indices = append(indices, uint32(first+face[0]), uint32(first+face[1]), uint32(first+face[2]))
		}
		for j, corner := range card.corners {
			u, v := c.texel(i, card.flat[j])
			m.Positions = append(m.Positions, corner.Scale(1/scale).To32())
			m.UVs = append(m.UVs, [2]float32{u / float32(c.size.X), v / float32(c.size.Y)})
		}
	}
	m.Parts = []mesh.Part{{Material: atlas.Material(picture), Indices: indices}}
	return m
}
