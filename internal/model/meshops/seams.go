package meshops

import (
	"slices"

	"github.com/scatter/scatter/mesh"
)

// WithOpenSeams returns a mesh whose vertices are doubled where triangles need different second UVs. Its triangles keep their order.
func WithOpenSeams(source *mesh.Mesh) *mesh.Mesh {
	if len(source.Seams) == 0 {
		return source
	}
	m := &mesh.Mesh{
		Positions: slices.Clip(source.Positions), Normals: slices.Clip(source.Normals), UVs: slices.Clip(source.UVs), Colors: slices.Clip(source.Colors),
		Tangents: slices.Clip(source.Tangents), SecondUVs: slices.Clip(source.SecondUVs), Alphas: slices.Clip(source.Alphas),
	}
	for _, part := range source.Parts {
		m.Parts = append(m.Parts, mesh.Part{Material: part.Material, Indices: slices.Clone(part.Indices)})
	}
	type double struct {
		of uint32
		uv [2]float32
	}
	torn, doubles := map[[3]uint32][3][2]float32{}, map[double]uint32{}
	for _, seam := range source.Seams {
		torn[seam.Triangle] = seam.UVs
	}
	for _, part := range m.Parts {
		for triangle := range slices.Chunk(part.Indices, 3) {
			uvs, isTorn := torn[[3]uint32(triangle)]
			for k, v := range triangle {
				if !isTorn || uvs[k] == m.SecondUVs[v] {
					continue
				}
				want := double{v, uvs[k]}
				if doubles[want] == 0 {
					doubles[want], m.SecondUVs = uint32(len(m.Positions)), append(m.SecondUVs, want.uv)
					m.Positions, m.Normals, m.UVs, m.Colors = again(m.Positions, v), again(m.Normals, v), again(m.UVs, v), again(m.Colors, v)
					m.Tangents, m.Alphas = again(m.Tangents, v), again(m.Alphas, v)
				}
				triangle[k] = doubles[want]
			}
		}
	}
	return m
}

// again appends one of a list's own elements, unless the list is nil.
func again[T any](list []T, i uint32) []T {
	if list == nil {
		return nil
	}
	return append(list, list[i])
}
