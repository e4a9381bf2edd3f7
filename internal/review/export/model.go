package export

import (
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
	"github.com/scatter/scatter/patch"
)

// This file turns a build into meshes and placements, mirrored if the level is, for all the 3-D formats.
// Their textures have Encoded set, and need not have an Image.

// placement scales, rotates and then moves a mesh.
type placement struct {
	at       geom.Vec3
	rotation [4]float64
	scale    geom.Vec3
}

func movedTo(at geom.Vec3) placement {
	return placement{at, [4]float64{3: 1}, geom.Vec3{X: 1, Y: 1, Z: 1}}
}

func (p placement) transform() geom.Transform {
	return geom.Place(p.at, geom.Quat{X: p.rotation[0], Y: p.rotation[1], Z: p.rotation[2], W: p.rotation[3]}, p.scale)
}

// model is a mesh in its place.
type model struct {
	name string
	mesh *mesh.Mesh
	// shared names a mesh that other models have too. Without it, the mesh may be overwritten by the next model.
	shared built.File
	placement
	game *built.InGame // nil but for an object
}

// origin returns a round point near at. Counting from it keeps 32-bit positions within a millimetre,
// and on a level of up to 8 km it is the level's own corner.
func origin(at geom.Vec3) geom.Vec3 {
	const step = 8192
	return geom.Vec3{X: max(0, math.Floor(at.X/step)*step), Z: max(0, math.Floor(at.Z/step)*step)}
}

// point turns a point of the level into one of the export. A mirrored level covers the same ground.
func (s *scene) point(at geom.Vec3) geom.Vec3 {
	if s.build.Mirrored {
		at.Z = s.build.Size[1] - at.Z
	}
	return at
}

// place turns a placement in the level into one of the export, for a mesh that mirror has seen.
func (s *scene) place(p placement) placement {
	if p.at = s.point(p.at); s.build.Mirrored {
		p.rotation[0], p.rotation[1] = -p.rotation[0], -p.rotation[1]
	}
	return p
}

// inWorld moves what is at the top of an export by the level's origin.
func (s *scene) inWorld(p placement) placement {
	p.at = p.at.Add(s.build.Corner.Vec())
	return p
}

func (s *scene) placePlant(p *built.Patch, plant *patch.Plant) placement {
	scale := float64(plant.Scale)
	return s.place(placement{p.Position(plant), plant.Quaternion(), geom.Vec3{X: scale * float64(plant.Stretch), Y: scale, Z: scale}})
}

func (s *scene) placeObject(o *built.Object) placement {
	return s.place(placement{built.Vec(o.At), o.Rotation, geom.Vec3{X: o.Scale, Y: o.Scale, Z: o.Scale}})
}

// mirror flips a mesh along Z in place, if the level is mirrored.
func (s *scene) mirror(m *mesh.Mesh) {
	if !s.build.Mirrored {
		return
	}
	for i := range m.Positions {
		m.Positions[i][2] = -m.Positions[i][2]
	}
	for i := range m.Normals {
		m.Normals[i][2] = -m.Normals[i][2]
	}
	for i := range m.Tangents {
		m.Tangents[i][2], m.Tangents[i][3] = -m.Tangents[i][2], -m.Tangents[i][3]
	}
	for _, part := range m.Parts {
		for triangle := range slices.Chunk(part.Indices, 3) {
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
	}
}

// storedMesh returns a copy of one of the build's meshes, without its empty parts.
func (s *scene) storedMesh(file built.File) (*mesh.Mesh, error) {
	stored, err := s.build.Mesh(file)
	if err != nil {
		return nil, err
	}
	return s.copyOf(stored), nil
}

func (s *scene) copyOf(stored *mesh.Mesh) *mesh.Mesh {
	stored = meshops.WithOpenSeams(stored)
	m := &mesh.Mesh{
		Positions: slices.Clone(stored.Positions), Normals: slices.Clone(stored.Normals), UVs: slices.Clip(stored.UVs), Colors: slices.Clip(stored.Colors),
		Tangents: slices.Clone(stored.Tangents), SecondUVs: slices.Clip(stored.SecondUVs), Alphas: slices.Clip(stored.Alphas),
	}
	for _, part := range stored.Parts {
		if len(part.Indices) > 0 {
			m.Parts = append(m.Parts, mesh.Part{Material: part.Material, Indices: slices.Clone(part.Indices)})
		}
	}
	s.mirror(m)
	return m
}

// highMesh is a kind's, mixed toward the ground.
type highMesh struct {
	*swatch
	kind *built.Kind
	name string
	mesh *mesh.Mesh
	lods []*mesh.Mesh // mixed alike
}

func nameOf(kind *built.Kind) string {
	if kind.Variant != "" {
		return kind.Name + "_" + kind.Variant
	}
	return kind.Name
}

func (s *scene) highMesh(layer *built.Layer, kind *built.Kind) (*highMesh, error) {
	if high := s.highs[kind]; high != nil {
		return high, nil
	}
	b, err := s.blenderOf(layer)
	if err != nil {
		return nil, err
	}
	mixed := func(file built.File) (*mesh.Mesh, *swatch, error) {
		m, err := s.storedMesh(file)
		if err != nil {
			return nil, nil, err
		}
		swatch, _, err := b.mix(m)
		return m, swatch, err
	}
	high := &highMesh{kind: kind, name: nameOf(kind)}
	if high.mesh, high.swatch, err = mixed(kind.High); err != nil {
		return nil, err
	}
	for _, lod := range kind.LODs {
		m, _, err := mixed(lod.Mesh)
		if err != nil {
			return nil, err
		}
		high.lods = append(high.lods, m)
	}
	s.highs[kind] = high
	return high, nil
}

// group is some models under one name.
type group struct {
	name   string
	models func(visit func(model) error) error
	extras func() (any, error) // for glTF; may be nil
}

// The names of the groups that are not layers.
const (
	groundName  = "ground"
	objectsName = "objects"
)

// setting returns all that is not plants.
func (s *scene) setting() []group {
	var groups []group
	if !s.groundArea().Empty() {
		groups = append(groups, group{name: groundName, models: s.groundTiles})
	}
	if s.withGround && slices.ContainsFunc(s.build.Objects, s.holdsObject) {
		groups = append(groups, group{name: objectsName, models: s.objects})
	}
	return groups
}

func (s *scene) holdsObject(o built.Object) bool { return s.area.Contains(o.At[0], o.At[2]) }

func (s *scene) objects(visit func(model) error) (err error) {
	meshes := map[built.File]*mesh.Mesh{}
	for _, o := range s.build.Objects {
		if !s.holdsObject(o) {
			continue
		}
		if meshes[o.Mesh] == nil {
			if meshes[o.Mesh], err = s.storedMesh(o.Mesh); err != nil {
				return err
			}
		}
		if err := visit(model{o.Name, meshes[o.Mesh], o.Mesh, s.placeObject(&o), &o.InGame}); err != nil {
			return err
		}
	}
	return nil
}
