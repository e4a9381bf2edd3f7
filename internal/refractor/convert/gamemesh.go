package convert

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/srgb"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/refractor"
	"github.com/scatter/scatter/internal/refractor/classic"
	"github.com/scatter/scatter/internal/refractor/sm"
	"github.com/scatter/scatter/mesh"
)

// writeMesh writes NAME.sm, NAME.rs and their textures, unless a mesh of that name is there already.
func (o *gameOutput) writeMesh(name string, m *mesh.Mesh) {
	if _, written := o.digests[strings.ToLower(name)]; written {
		return
	}
	o.meshNames, name = append(o.meshNames, name), strings.ToLower(name)
	o.digests[name] = o.digest(m)
	if meshops.DetailDigest(m) != nil {
		o.loseAmong("meshes' normal, roughness and metal maps, second UVs and vertex alpha", name)
	}
	m = o.withMeanColors(name, m)
	file := sm.File{Box: classic.Box(m)}
	var shaders []sm.Shader
	for _, part := range m.Parts {
		shader := o.shader(name, part.Material)
		for _, surface := range surfaces(m, part) {
			surface.Material = fmt.Sprintf("%s_Material%d", name, len(shaders))
			shader.Name = surface.Material
			file.Surfaces, shaders = append(file.Surfaces, surface), append(shaders, shader)
		}
	}
	o.Files[refractor.MeshFolder+"/"+name+".sm"] = file.Bytes()
	o.writeText(refractor.MeshFolder+"/"+name+".rs", sm.FormatShaders(shaders))
}

// withMeanColors moves a mesh's vertex colours into its materials.
func (o *gameOutput) withMeanColors(name string, m *mesh.Mesh) *mesh.Mesh {
	if m.Colors == nil {
		return m
	}
	o.loseAmong("vertex colours, of which each material keeps the mean", name)
	plain := *m
	plain.Colors, plain.Parts = nil, slices.Clone(m.Parts)
	for i, part := range m.Parts {
		var sum geom.Vec3
		for _, v := range part.Indices {
			sum = sum.Add(geom.From32(m.Colors[v]))
		}
		for c, v := range sum.Scale(1 / float64(max(len(part.Indices), 1))).To32() {
			plain.Parts[i].Material.Color[c] *= v
		}
	}
	return &plain
}

// surfaces gives a part vertices of its own, and cuts it where 16-bit indices would not reach.
func surfaces(m *mesh.Mesh, part mesh.Part) (cut []sm.Surface) {
	const mostVertices = math.MaxUint16
	run := len(part.Indices)
	if len(m.Positions) > mostVertices {
		run = mostVertices // a multiple of 3
	}
	for indices := range slices.Chunk(part.Indices, max(run, 1)) {
		used := slices.Compact(slices.Sorted(slices.Values(indices)))
		if len(m.Parts) == 1 && len(m.Positions) <= mostVertices { // unused vertices count toward the budget too
			used = used[:0]
			for v := range m.Positions {
				used = append(used, uint32(v))
			}
		}
		var s sm.Surface
		for _, v := range used {
			s.Vertices = append(s.Vertices, sm.Vertex{Position: m.Positions[v], Normal: m.Normals[v], UV: m.UVs[v]})
		}
		for _, v := range indices {
			local, _ := slices.BinarySearch(used, v)
			s.Indices = append(s.Indices, uint16(local))
		}
		cut = append(cut, s)
	}
	return cut
}

func (o *gameOutput) shader(name string, material mesh.Material) sm.Shader {
	shader := sm.Shader{TwoSided: material.DoubleSided, Transparent: material.Alpha == mesh.Blend}
	if material.Alpha == mesh.Cut {
		shader.AlphaTest = material.Cutoff
	}
	for c, v := range material.Color[:3] {
		shader.Diffuse[c] = float32(math.Round(float64(srgb.Byte(v))*1000/255) / 1000)
	}
	if material.Texture != nil {
		shader.Texture = o.writeTexture(name, material.Texture.Image)
	}
	return shader
}
