package fracture

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/mesh"
)

// filled returns a mesh's parts that have triangles. m may be nil.
func filled(m *mesh.Mesh) []mesh.Part {
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Parts), func(p mesh.Part) bool { return len(p.Indices) == 0 })
}

func swatchTriangle() *mesh.Mesh {
	return &mesh.Mesh{Positions: [][3]float32{{}, {1}, {1: 1}}, Normals: [][3]float32{{2: 1}, {2: 1}, {2: 1}}, UVs: make([][2]float32, 3)}
}

// Swatch returns the pieces' materials, and a GLB of one triangle with each in that order, which has their textures encoded.
// link, unless it is nil, may have it name some of them in place of that.
func (b *Broken) Swatch(link func(*mesh.Mesh) *mesh.Mesh) (materials []mesh.Material, glb []byte, err error) {
	swatch := swatchTriangle()
	for _, p := range b.Cut.Pieces {
		for _, part := range slices.Concat(filled(p.Mesh), filled(p.Riders)) {
			if !slices.Contains(materials, part.Material) {
				materials, swatch.Parts = append(materials, part.Material), append(swatch.Parts, mesh.Part{Material: plainMaps(part.Material), Indices: []uint32{0, 1, 2}})
			}
		}
	}
	if link != nil {
		swatch = link(swatch)
	}
	var data bytes.Buffer
	err = mesh.WriteGLB(&data, swatch)
	return materials, data.Bytes(), err
}

// GLB returns the file that docs/breakable.md describes: a node for each piece, and then a root that has the model. link is as for Swatch.
func (b *Broken) GLB(link func(*mesh.Mesh) *mesh.Mesh) ([]byte, error) {
	g := gltf.NewBuilder(gltf.Stores{})
	materials, err := b.addMaterials(g, link)
	if err != nil {
		return nil, err
	}
	children := map[int][]int{}
	for id, p := range b.Model.Pieces {
		children[p.Parent] = append(children[p.Parent], id)
	}
	for id, p := range b.Cut.Pieces {
		shape := gltf.Mesh{Name: fmt.Sprint("piece_", id)}
		for _, m := range []*mesh.Mesh{p.Mesh, p.Riders} {
			var attributes map[string]int
			for _, part := range filled(m) {
				if attributes == nil {
					attributes = g.AddVertices(m.Positions, m.Normals, m.UVs, m.Colors)
					g.AddDetails(attributes, m.Tangents, m.SecondUVs, m.Alphas)
				}
				shape.Primitives = append(shape.Primitives, gltf.Primitive{
					Attributes: attributes, Indices: new(g.AddIndices(part.Indices, len(m.Positions))), Material: new(slices.Index(materials, part.Material)),
				})
			}
		}
		g.AddNode(gltf.Node{Name: shape.Name, Mesh: new(g.AddMesh(shape)), Children: children[id], Extras: map[string]int{"piece": id}})
	}
	g.AddRoot(gltf.Node{Name: "pieces", Children: children[breakable.None], Extras: map[string]any{"scatter": b.Model}})
	var data bytes.Buffer
	err = g.WriteGLB(&data)
	return data.Bytes(), err
}

// addMaterials copies them from a file that package mesh wrote, so that they are just as in the whole mesh's.
func (b *Broken) addMaterials(g *gltf.Builder, link func(*mesh.Mesh) *mesh.Mesh) ([]mesh.Material, error) {
	materials, data, err := b.Swatch(link)
	if err != nil {
		return nil, err
	}
	swatch, err := gltf.Parse("", data, nil)
	if err != nil {
		return nil, err
	}
	return materials, copyMaterials(g, swatch)
}

func copyMaterials(to *gltf.Builder, from *gltf.File) error {
	for _, image := range from.Images {
		if image.BufferView == nil {
			gltf.Add(&to.Head.Images, image)
			continue
		}
		encoded, err := from.View(*image.BufferView)
		if err != nil {
			return err
		}
		to.EmbedImage(encoded)
	}
	for _, extension := range from.ExtensionsUsed {
		to.Use(extension)
	}
	to.Head.Materials, to.Head.Textures, to.Head.Samplers = from.Materials, from.Textures, from.Samplers
	return nil
}

// plainMaps drops the maps that glTF has no place for. A whole mesh's file has those in a buffer of its own.
func plainMaps(m mesh.Material) mesh.Material {
	if m.Surface == nil {
		return m
	}
	s := *m.Surface
	for _, slot := range meshops.SlotsOf(&s) {
		if *slot != nil && gltf.MimeType((*slot).Encoded) == "" {
			*slot = nil
		}
	}
	if s.RoughnessMap != s.MetallicMap {
		s.RoughnessMap, s.MetallicMap = nil, nil
	}
	if s.MetallicMap == nil && m.Surface.MetallicMap != nil { // its factor alone would make it all metal
		s.Metallic = 0
	}
	m.Surface = &s
	return m
}
