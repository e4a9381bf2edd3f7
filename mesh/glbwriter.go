package mesh

import (
	"errors"
	"io"
	"math"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/gltf"
)

// WriteGLB writes m as one GLB file with its textures. One mesh always gives the same bytes.
func WriteGLB(w io.Writer, m *Mesh) error {
	if m.Triangles() == 0 {
		return errors.New("a mesh with no triangles cannot be written as glTF")
	}
	b := glbBuilder{gltf.NewBuilder(), map[*Texture]int{}}
	attributes := b.addVertices(m)
	var primitives []gltf.Primitive
	for _, part := range m.Parts {
		material, err := b.addMaterial(part.Material)
		if err != nil {
			return err
		}
		if len(part.Indices) > 0 {
			primitives = append(primitives, gltf.Primitive{Attributes: attributes, Indices: new(b.addIndices(part.Indices, len(m.Positions))), Material: &material})
		}
	}
	b.Meshes = []gltf.Mesh{{Primitives: primitives}}
	b.Nodes = []gltf.Node{{Mesh: new(0)}}
	b.Scenes[0].Nodes = []int{0}
	return b.WriteGLB(w)
}

type glbBuilder struct {
	*gltf.Builder
	images map[*Texture]int
}

func (b glbBuilder) addVertices(m *Mesh) map[string]int {
	attributes := map[string]int{}
	add := func(name, kind string, count int, values any) {
		if count > 0 {
			attributes[name] = b.AddAccessor(gltf.Accessor{ComponentType: gltf.Float32, Type: kind, Count: count}, values, gltf.ArrayBuffer)
		}
	}
	add("POSITION", "VEC3", len(m.Positions), m.Positions)
	add("NORMAL", "VEC3", len(m.Normals), m.Normals)
	add("TEXCOORD_0", "VEC2", len(m.UVs), m.UVs)
	add("COLOR_0", "VEC3", len(m.Colors), m.Colors)
	box, positions := geom.BoxOf(m.Positions), &b.Accessors[attributes["POSITION"]]
	positions.Min, positions.Max = []float64{box.Min.X, box.Min.Y, box.Min.Z}, []float64{box.Max.X, box.Max.Y, box.Max.Z}
	return attributes
}

func (b glbBuilder) addIndices(indices []uint32, vertices int) int {
	accessor := gltf.Accessor{ComponentType: gltf.Uint32, Type: "SCALAR", Count: len(indices)}
	if vertices > math.MaxUint16 {
		return b.AddAccessor(accessor, indices, gltf.ElementArrayBuffer)
	}
	short := make([]uint16, len(indices))
	for i, v := range indices {
		short[i] = uint16(v)
	}
	accessor.ComponentType = gltf.Uint16
	return b.AddAccessor(accessor, short, gltf.ElementArrayBuffer)
}

func (b glbBuilder) addMaterial(m Material) (int, error) {
	material := gltf.Material{Name: m.Name, PBR: gltf.PBR{BaseColorFactor: &m.Color}, DoubleSided: m.DoubleSided, Extras: extras{m.Cutoff, m.ClampUV}.json()}
	switch m.Alpha {
	case Cut:
		material.AlphaMode, material.AlphaCutoff = "MASK", &m.Cutoff
	case Blend:
		material.AlphaMode = "BLEND"
	}
	if m.Texture != nil {
		if _, ok := b.images[m.Texture]; !ok {
			data, err := m.Texture.encode()
			if err != nil {
				return 0, err
			}
			b.images[m.Texture] = gltf.Add(&b.Images, gltf.Image{MimeType: mimeType(data), BufferView: new(b.AddView(data, 0))})
		}
		wrap := map[bool]int{false: gltf.Repeat, true: gltf.ClampToEdge}
		sampler := gltf.Add(&b.Samplers, gltf.Sampler{WrapS: wrap[m.ClampUV[0]], WrapT: wrap[m.ClampUV[1]]})
		material.PBR.BaseColorTexture = &gltf.TextureInfo{Index: gltf.Add(&b.Textures, gltf.Texture{Source: new(b.images[m.Texture]), Sampler: &sampler})}
	}
	return gltf.Add(&b.Materials, material), nil
}
