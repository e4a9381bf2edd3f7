package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

// body is a plant or an object that has colliders.
type body struct {
	*built.InGame
	placement // in the export, but for the level's origin
	id, name  string
	kind      *built.Kind // nil for an object
}

// bodyGroup is the bodies of a layer, or the objects.
type bodyGroup struct {
	layer  *built.Layer // nil for the objects
	name   string       // an identifier
	bodies func(visit func(*body) error) error
}

func writeCollision(s *scene, out *output) error {
	switch extension(out.path) {
	case ".json":
		return writeCollisionJSON(s, out)
	case ".usd", ".usda":
		return writeCollisionUSD(s, out)
	}
	return writeCollisionGLTF(s, out)
}

func (s *scene) bodyGroups() (groups []bodyGroup) {
	names := layerIdentifiers(s.build)
	for _, layer := range s.layers {
		if slices.ContainsFunc(layer.Kinds, func(k built.Kind) bool { return len(k.Colliders) > 0 }) {
			groups = append(groups, bodyGroup{layer, names[layer], func(visit func(*body) error) error { return s.plantBodies(layer, visit) }})
		}
	}
	if s.withGround {
		groups = append(groups, bodyGroup{nil, objectsName, s.objectBodies})
	}
	return groups
}

// plantBodies counts only the plants that it visits as written.
func (s *scene) plantBodies(layer *built.Layer, visit func(*body) error) error {
	var count Count
	defer func() { *s.written[layer.Name] = count }()
	return s.patches(layer, func(p *built.Patch) error {
		before := count.Plants
		for i := range p.Plants {
			plant := &p.Plants[i]
			kind := &layer.Kinds[plant.Shape]
			if len(kind.Colliders) == 0 || !kind.Colliders[0].Stops(plant) {
				continue
			}
			b := &body{&kind.InGame, s.placePlant(p, plant), p.ID(plant), nameOf(kind), kind}
			if kind.Colliders[0].Type == built.CapsuleCollider { // which is then the only one
				// A stretch moves it, and does not widen it.
				b.at = b.at.Add(b.transform().X.Scale(kind.Colliders[0].At[0] * (1 - b.scale.Y/b.scale.X)))
				b.scale.X = b.scale.Y
			}
			count.Plants++
			s.out.colliders += len(b.Colliders)
			if err := visit(b); err != nil {
				return err
			}
		}
		count.Patches += min(count.Plants-before, 1)
		return nil
	})
}

func (s *scene) objectBodies(visit func(*body) error) error {
	for i := range s.build.Objects {
		if o := &s.build.Objects[i]; len(o.Colliders) > 0 && s.holdsObject(*o) {
			s.out.colliders += len(o.Colliders)
			if err := visit(&body{&o.InGame, s.placeObject(o), fmt.Sprint("object:", i+1), o.Name, nil}); err != nil {
				return err
			}
		}
	}
	return nil
}

// middleOf returns a capsule's middle, mirrored if the level is.
func (s *scene) middleOf(c *built.Collider) geom.Vec3 {
	middle := built.Vec(c.At)
	if s.build.Mirrored {
		middle.Z = 0 - middle.Z // never a negative zero
	}
	return middle
}

// shared returns one collider for all that have the same mesh, as objects do.
func (s *scene) shared(c *built.Collider) *built.Collider {
	if c.Mesh == "" {
		return c
	}
	s.firstWith[c.Mesh] = cmp.Or(s.firstWith[c.Mesh], c)
	return s.firstWith[c.Mesh]
}

// shapeOf returns a collider's bare triangles, mirrored if the level is.
func (s *scene) shapeOf(c *built.Collider) (*mesh.Mesh, error) {
	if c = s.shared(c); s.shapes[c] != nil {
		return s.shapes[c], nil
	}
	shape := c
	if c.Type == built.CapsuleCollider {
		shape = &built.Collider{Type: built.HullCollider, Points: capsulePoints(c)}
	}
	surface, err := s.build.Surface(shape)
	if err != nil {
		return nil, err
	}
	// Vertices that differ only in how they are drawn become one.
	m, numbers := &mesh.Mesh{Parts: make([]mesh.Part, 1)}, map[[3]float32]uint32{}
	for _, part := range surface.Parts {
		for _, v := range part.Indices {
			p := surface.Positions[v]
			if _, known := numbers[p]; !known {
				numbers[p], m.Positions = uint32(len(m.Positions)), append(m.Positions, p)
			}
			m.Parts[0].Indices = append(m.Parts[0].Indices, numbers[p])
		}
	}
	if m.Triangles() == 0 {
		return nil, diag.Errorf(diag.Pos{File: s.build.Dir}, "a collider has no surface; build again")
	}
	s.mirror(m)
	s.shapes[c] = m
	return m, nil
}

// capsulePoints returns the corners of a prism with rounded ends, whose sides are within 1% of a capsule's radius.
func capsulePoints(c *built.Collider) (points [][3]float32) {
	const sides = 16
	from, to, radius := c.Capsule(geom.Identity)
	wider := 2 / (1 + math.Cos(math.Pi/sides))
	ring := func(middle geom.Vec3, latitude float64, corners int) {
		rise, reach := geom.SinCos(latitude)
		for i := range corners {
			sin, cos := geom.SinCos(360 * float64(i) / float64(corners))
			points = append(points, middle.Add(geom.Vec3{X: cos * reach * wider, Y: rise, Z: sin * reach * wider}.Scale(radius)).To32())
		}
	}
	ring(from, -90, 1)
	ring(from, -45, sides/2)
	ring(from, 0, sides)
	ring(to, 0, sides)
	ring(to, 45, sides/2)
	ring(to, 90, 1)
	return points
}

// checkBodies refuses an export whose nodes alone are too many for glTF.
func (s *scene) checkBodies() error {
	const textPerNode = 150 // on the low side
	var nodes int64
	for _, layer := range s.layers {
		_, plants, err := s.census(layer)
		if err != nil {
			return err
		}
		for i, count := range plants {
			if colliders := layer.Kinds[i].Colliders; len(colliders) > 0 && colliders[0].SoftBelow == 0 {
				nodes += count * int64(len(colliders))
			}
		}
	}
	return s.checkGLTFSize(nodes*textPerNode, 0)
}

// writeCollisionGLTF names each node so that Godot makes a static body of it. No other name ends in a word that Godot acts on.
func writeCollisionGLTF(s *scene, out *output) error {
	if err := s.checkBodies(); err != nil {
		return err
	}
	return writeGLTFFile(s, out, func(g *gltfWriter) error {
		names, meshes := identifiers{}, map[stretched]int{}
		for _, group := range s.bodyGroups() {
			var children []int
			err := group.bodies(func(b *body) error {
				e, err := s.extrasOf(b.InGame)
				if e.ID = b.id; b.kind != nil {
					e.Plant, e.Variant = b.kind.Name, b.kind.Variant
				}
				// Physics engines want an even scale, so a stretch goes into the mesh.
				stretch := float32(b.scale.X / b.scale.Y)
				b.scale.X = b.scale.Y
				for i := 0; i < len(b.Colliders) && err == nil; i++ {
					shape := stretched{s.shared(&b.Colliders[i]), stretch}
					if _, known := meshes[shape]; !known {
						meshes[shape], err = g.addShape(shape, b.name)
					}
					node := placedNode(names.add(b.name+"_"+b.id)+godotSuffix, meshes[shape], s.inWorld(b.placement))
					e.Shape = shape.Type
					node.Extras = e
					children = append(children, g.AddNode(node))
				}
				return cmp.Or(err, g.Err())
			})
			if err != nil {
				return err
			}
			g.addGroup(group.name+"_bodies", children, nil)
		}
		return nil
	})
}

// godotSuffix keeps a node's own triangles. For -convcolonly Godot 3 makes a hull of voxels, which widens a tall trunk by a tenth or more.
const godotSuffix = "-colonly"

// stretched is a collider, widened along X.
type stretched struct {
	*built.Collider
	by float32
}

func (g *gltfWriter) addShape(shape stretched, name string) (int, error) {
	m, err := g.scene.shapeOf(shape.Collider)
	if err != nil {
		return 0, err
	}
	positions := slices.Clone(m.Positions)
	for i := range positions {
		positions[i][0] *= shape.by
	}
	primitive := gltf.Primitive{Attributes: g.AddVertices(positions, nil, nil, nil), Indices: new(g.AddIndices(m.Parts[0].Indices, len(positions)))}
	return g.AddMesh(gltf.Mesh{Name: identifiers{}.add(name) + "_" + shape.Type, Primitives: []gltf.Primitive{primitive}}), nil
}

// writeCollisionUSD gives each body a prim, since some readers of UsdPhysics pass over a PointInstancer.
func writeCollisionUSD(s *scene, out *output) error {
	return writeStage(s, out, func(u *usdWriter) error {
		for _, group := range s.bodyGroups() {
			u.open("Xform", group.name)
			names, likenesses, written := identifiers{}, map[*built.InGame]string{}, map[string]string{}
			err := group.bodies(func(b *body) error {
				defer u.close()
				if likenesses[b.InGame] == "" {
					likenesses[b.InGame] = fmt.Sprintf("%#v", *b.InGame)
				}
				first, known := written[likenesses[b.InGame]]
				metadata := []string{"prepend references = <" + first + ">"}
				if !known {
					metadata = customData(b.InGame)
				}
				u.open("Xform", names.add(b.name+"_"+b.id), metadata...)
				u.line("custom string scatter:id = %s", quoted(b.id))
				if u.writePlacement(b.placement); known {
					return u.spill()
				}
				written[likenesses[b.InGame]] = u.here()
				if err := u.writeNames(b.InGame); err != nil {
					return err
				}
				return u.writeColliders(b.Colliders)
			})
			if u.close(); err != nil {
				return err
			}
		}
		return nil
	})
}
