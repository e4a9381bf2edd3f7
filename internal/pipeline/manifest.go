package pipeline

import (
	"encoding/binary"
	"image"
	"unsafe"

	"github.com/paulmach/orb/geojson"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/render/shadow"
	"github.com/scatter/scatter/internal/store/built"
)

// describe starts a manifest with what needs no file.
func describe(w *world.World, g grid) *built.Manifest {
	m := &built.Manifest{
		Name: w.Name, Size: [2]float64{w.SizeX, w.SizeZ}, Corner: w.Corner, Seed: w.Seed, Mirrored: w.Mirrored, Wind: (*built.Wind)(w.Wind),
		Ground:      built.Ground{Wraps: w.Terrain.Wraps, WaterLevel: w.WaterLevel, SeaIsFlat: w.SeaIsFlat},
		Sun:         built.Sun{Direction: array(w.Sun.Direction), Shadow: w.Sun.Shadow, Texel: w.Sun.Texel},
		Objects:     []built.Object{},
		Zones:       []built.Zone{},
		RegionCount: [2]int{g.count.X, g.count.Y},
	}
	for i, material := range w.Materials {
		m.Materials[i] = built.Material(material)
	}
	for _, z := range w.Zones {
		m.Zones = append(m.Zones, built.Zone{
			Kind: z.Kind, Name: z.Name, Geometry: geojson.NewGeometry(z.Geometry), Width: z.Width, Radius: z.Radius, Height: z.Height,
		})
		if last := &m.Zones[len(m.Zones)-1]; z.Kind == world.PaintZone {
			last.Layer, last.Material = z.Layer, &z.Material
		}
	}
	return m
}

func describeLayer(l *world.Layer) *built.Layer {
	return &built.Layer{
		Name: l.Name, Like: l.Traits.Name, Sampler: l.Sampler, ViewDistance: l.ViewDistance, CloseDistance: l.CloseDistance, FadeRange: l.FadeRange,
		FarDistance: l.FarDistance,
		GroundBlend: l.GroundBlend, SplitAlpha: l.SplitAlpha, CellSize: l.CellSize, VertexLimit: l.VertexLimit,
		Density: l.Density, PatchesPerCell: l.PatchesPerCell, Atlas: []built.File{}, Kinds: []built.Kind{},
	}
}

func describeExtras(e *world.Extras) built.InGame {
	return built.InGame{Asset: e.Asset, Properties: e.Properties}
}

func (a *assets) describeLODs(lods []world.LOD) (records []built.LOD) {
	for _, lod := range lods {
		stored := a.meshes[lod.Mesh]
		records = append(records, built.LOD{Mesh: stored.file, MeshKey: stored.key, From: lod.From, Vertices: len(lod.Mesh.Positions)})
	}
	return records
}

func (j *job) storeGround() (err error) {
	t := j.world.Terrain
	heights := memoryOf(t.Heights)
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		heights, _ = binary.Append(nil, binary.LittleEndian, t.Heights)
	}
	grid, err := j.storeGrid("ground-heights", "r32", heights, image.Pt(t.Columns, t.Rows))
	j.manifest.Ground.Heights = *grid
	if colors := j.world.ColorMap; colors != nil && err == nil {
		j.manifest.Ground.Colors, err = j.storeGrid("ground-colors", "rgba", colors.Pix[:colors.Rect.Dx()*colors.Rect.Dy()*4], colors.Rect.Size())
	}
	return err
}

func (j *job) storeFields() (err error) {
	for _, f := range j.world.Fields {
		if f.IsBuiltIn() {
			continue
		}
		stored := built.Field{Field: *f}
		if f.Map != nil {
			if stored.Map, err = j.storeGrid("ground-field", "r16", f.Map.Pix, f.Map.Rect.Size()); err != nil {
				return err
			}
		}
		j.manifest.Fields = append(j.manifest.Fields, stored)
	}
	return nil
}

func (j *job) storeGrid(stem, extension string, data []byte, size image.Point) (*built.Grid, error) {
	file, err := j.dir.Put(stem, extension, data)
	return &built.Grid{File: file, Columns: size.X, Rows: size.Y}, err
}

func (j *job) addObject(o *world.Object, stored *storedMesh) {
	if stored.bounds == nil {
		stored.bounds = new(geom.BoxOf(o.Mesh.Positions))
	}
	q, bounds := geom.Euler(o.Yaw, o.Pitch, o.Roll), stored.bounds
	j.manifest.Objects = append(j.manifest.Objects, built.Object{
		Name: o.Name, Mesh: stored.file, MeshKey: stored.key, At: array(o.At), Rotation: [4]float64{q.X, q.Y, q.Z, q.W}, Scale: o.Scale,
		Min: array(bounds.Min), Max: array(bounds.Max),
		InGame: describeExtras(&o.Extras),
	})
	j.addCaster(shadow.Caster{Model: stored.caster, Place: o.Transform()})
}

func (j *job) addCaster(c shadow.Caster) { j.placed.Add(j.sun.Falls(&c), c) }

func array(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func corners(r geom.Rect) [4]float64 { return [4]float64{r.X0, r.Z0, r.X1, r.Z1} }

// memoryOf views values as bytes. They must hold no pointer and no padding.
func memoryOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}
