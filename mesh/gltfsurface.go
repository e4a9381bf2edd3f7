package mesh

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/format/gltf"
)

// Nothing that scatter draws needs what this file reads, so what is malformed is left out, and is no error.

// The attributes and the keys of extras under which WriteGLB keeps what would change how a viewer draws the mesh, or has no place.
const (
	seamsKey   = "scatter_seams"
	surfaceKey = "scatter_surface"
)

// storedSurface is a Surface that a glTF material cannot hold until its pictures are converted.
type storedSurface struct {
	Factors [4]float32
	Maps    [4]*storedMap
}

type storedMap struct {
	gltf.Map
	View *int
}

// storedSeams are two accessors, with an element for each corner.
type storedSeams struct{ Corners, UVs int }

// fromExtras decodes one key of some extras.
func fromExtras(all any, key string, into any) bool {
	table, _ := all.(map[string]any)
	if table[key] == nil {
		return false
	}
	text, err := json.Marshal(table[key])
	return err == nil && json.Unmarshal(text, into) == nil
}

func uvSetOf(info *gltf.TextureInfo) int {
	switch {
	case info == nil:
		return 0
	case info.Extensions.Transform != nil:
		return valueOr(info.Extensions.Transform.TexCoord, info.TexCoord)
	}
	return info.TexCoord
}

// secondSet returns the set that becomes a mesh's SecondUVs, given that of its UVs.
func secondSet(first int) int { return 1 - min(first, 1) }

// surface reads a material, whose colour has had a transform baked into the mesh.
func (r *gltfReader) surface(m *gltf.Material, baked *uvTransform) *Surface {
	var stored storedSurface
	if fromExtras(m.Extras, surfaceKey, &stored) {
		return r.storedSurface(&stored)
	}
	_, color := baseColor(m)
	s, share := matte, func(v float32) float32 { return geom.Clamp(v, 0, 1) }
	s.Metallic, s.Roughness = share(m.PBR.MetallicFactor.Value), share(valueOr(m.PBR.RoughnessFactor, 1))
	// A file that says nothing of metal means none, whatever the format's default.
	if s.RoughnessMap = r.readMap(m.PBR.MetallicRoughnessTexture, uvSetOf(color), baked); s.RoughnessMap != nil {
		if s.MetallicMap = s.RoughnessMap; !m.PBR.MetallicFactor.Given {
			s.Metallic = 1
		}
	}
	if s.NormalMap = r.readMap(m.NormalTexture, uvSetOf(color), baked); s.NormalMap != nil {
		s.NormalScale = valueOr(m.NormalTexture.Scale, 1)
	}
	if s.OcclusionMap = r.readMap(m.OcclusionTexture, uvSetOf(color), baked); s.OcclusionMap != nil {
		s.OcclusionStrength = share(valueOr(m.OcclusionTexture.Strength, 1))
	}
	return s.unlessMatte()
}

func (r *gltfReader) storedSurface(stored *storedSurface) *Surface {
	f := stored.Factors
	s := &Surface{Metallic: f[0], Roughness: f[1], NormalScale: f[2], OcclusionStrength: f[3]}
	for i, slot := range s.maps() {
		if m := stored.Maps[i]; m != nil {
			if *slot = new(Map(m.Map)); m.View != nil {
				data, _ := r.file.View(*m.View)
				r.mapPictures[*slot] = r.embedded("", data)
			}
		}
	}
	return s
}

func (r *gltfReader) readMap(info *gltf.TextureInfo, colorSet int, baked *uvTransform) *Map {
	set := uvSetOf(info)
	if info == nil {
		return nil
	}
	// One that cannot be had keeps a name, so that an export can say that it is missing.
	missing := &Map{Name: fmt.Sprintf("textures[%d]", info.Index), Scale: [2]float64{1, 1}}
	if set != colorSet && set != secondSet(colorSet) {
		missing.Name += fmt.Sprintf(", on TEXCOORD_%d", set)
		return missing
	}
	texture, err := gltf.Element(r.file, "textures", r.file.Textures, info.Index)
	if err != nil {
		return missing
	}
	source := imageOf(texture)
	if source == nil || *source < 0 || *source >= len(r.file.Images) {
		return missing
	}
	if r.images[*source] == nil {
		r.images[*source], _ = r.readImage(*source)
	}
	if set != colorSet {
		baked = nil
	}
	name, t := r.file.Images[*source].URI, info.Extensions.Transform
	if gltf.IsDataURI(name) || name == "" {
		name = fmt.Sprintf("images[%d]", *source)
	}
	m := r.newMap(r.images[*source], name, new(textureTransform(t)), baked)
	if m.SecondUVs = set != colorSet; baked == nil && t != nil { // as it was written, with no rounding
		m.Offset, m.Scale, m.Rotation = t.Offset, valueOr(t.Scale, [2]float64{1, 1}), t.Rotation
	}
	if sampler, err := gltf.Element(r.file, "samplers", r.file.Samplers, valueOr(texture.Sampler, -1)); err == nil {
		for axis, wrap := range [2]int{sampler.WrapS, sampler.WrapT} {
			m.Clamp[axis], m.Mirror[axis] = wrap == gltf.ClampToEdge, wrap == gltf.MirroredRepeat
		}
	}
	return m
}

// detailSet is the accessors of what some vertices have for an engine alone; -1 is none.
type detailSet struct {
	tangent, secondUV, alpha int
	alphaWidth               int // the alpha is the last of so many components
}

func (r *gltfReader) detailSet(p *gltf.Primitive, colorSet int) detailSet {
	d := detailSet{accessorOf(p.Attributes, "TANGENT"), accessorOf(p.Attributes, fmt.Sprint("TEXCOORD_", secondSet(colorSet))), accessorOf(p.Attributes, gltf.AlphaAttribute), 1}
	if color, err := gltf.Element(r.file, "accessors", r.file.Accessors, accessorOf(p.Attributes, "COLOR_0")); err == nil && color.Type == "VEC4" {
		d.alpha, d.alphaWidth = p.Attributes["COLOR_0"], 4
	}
	if len(p.Targets) > 0 || accessorOf(p.Attributes, "JOINTS_0") >= 0 { // a pose would turn them
		d.tangent = -1
	}
	return d
}

// appendDetails reads those of the last vertices of a shape.
func (r *gltfReader) appendDetails(shape *Mesh, d detailSet, count int) {
	var details Mesh
	if d.tangent >= 0 {
		details.Tangents, _ = appendAttribute(nil, r.file, d.tangent, count, [4]float32{})
	}
	if d.secondUV >= 0 {
		details.SecondUVs, _ = appendAttribute(nil, r.file, d.secondUV, count, [2]float32{})
	}
	if d.alpha >= 0 {
		if values, err := r.file.Floats(d.alpha, count, d.alphaWidth); err == nil {
			for element := range slices.Chunk(values, d.alphaWidth) {
				details.Alphas = append(details.Alphas, element[d.alphaWidth-1])
			}
		}
	}
	appendDetails(shape, &details, len(shape.Positions)-count)
}

// readSeams reads those of a file that WriteGLB wrote.
func (r *gltfReader) readSeams() {
	var stored storedSeams
	if len(r.file.Nodes) != 1 || !fromExtras(r.file.Nodes[0].Extras, seamsKey, &stored) || r.mesh.SecondUVs == nil {
		return
	}
	count, err := r.file.Count(stored.Corners)
	if err != nil || count%3 != 0 || count > 3*r.mesh.Triangles() {
		return
	}
	corners, err := r.file.Indices(stored.Corners, count)
	uvs, _ := appendAttribute(nil, r.file, stored.UVs, count, [2]float32{})
	for i := 0; i < len(uvs) && err == nil; i += 3 {
		r.mesh.Seams = append(r.mesh.Seams, Seam{[3]uint32(corners[i:]), [3][2]float32(uvs[i:])})
	}
}
