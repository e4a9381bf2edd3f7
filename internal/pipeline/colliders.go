package pipeline

import (
	"context"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/collider"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/place/site"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

// softHeight is that under which automatic ground cover is driven over, unless the script gives it a trunk.
const softHeight = 1.5

// shaper makes colliders. Each one's MeshKey is a hash of what it was made from, so the next build need not make it again.
type shaper struct {
	*assets
	made    map[string][]built.Collider     // by that key
	artists map[*mesh.Mesh][]built.Collider // by their first shape, since many objects may have the same
	err     error
}

// storeColliders gives every kind and object in the manifest its colliders.
func (j *job) storeColliders(ctx context.Context, a *assets) error {
	s := &shaper{assets: a, made: map[string][]built.Collider{}, artists: map[*mesh.Mesh][]built.Collider{}}
	if last := j.dir.Previous; last != nil {
		for _, layer := range last.Layers {
			for i := range layer.Kinds {
				s.remember(layer.Kinds[i].Colliders)
			}
		}
		for i := range last.Objects {
			s.remember(last.Objects[i].Colliders)
		}
	}
	for _, l := range j.layers {
		for i := range l.kinds {
			if err := ctx.Err(); err != nil {
				return err
			}
			l.record.Kinds[i].Colliders = s.ofKind(l, &l.kinds[i])
		}
	}
	for i := range j.world.Objects {
		j.manifest.Objects[i].Colliders = s.ofObject(&j.world.Objects[i])
	}
	return s.err
}

func (s *shaper) remember(colliders []built.Collider) {
	if len(colliders) > 0 && !slices.ContainsFunc(colliders, func(c built.Collider) bool { return c.Mesh != "" && !s.dir.Has(c.Mesh) }) {
		s.made[colliders[0].MeshKey] = colliders
	}
}

// once makes the colliders of a recipe, unless they are known. Their MeshKey is the recipe's hash.
func (s *shaper) once(recipe key, makeThem func() []built.Collider) []built.Collider {
	name := recipe.String()
	if _, known := s.made[name]; !known {
		colliders := makeThem()
		for i := range colliders {
			colliders[i].MeshKey = name
		}
		s.made[name] = colliders
	}
	return s.made[name]
}

func (s *shaper) ofKind(l *layer, k *meshedEntry) []built.Collider {
	v := &k.variant
	own := v.Model.File
	if v.TrunkGiven && !k.Solid && !l.lays(k.entry) { // the script's word goes before the file's
		own = nil
	}
	if colliders, given := s.given(&v.Extras, own, k.high); given {
		return colliders
	}
	switch {
	case v.Extras.Collision == world.TrunkCollision && !k.Solid:
		return s.trunkOf(k, 0)
	case k.Solid:
		return s.once(newKey().add("solid", k.high.key), func() []built.Collider { return hulls(collider.Solid(k.high.mesh)...) })
	case l.lays(k.entry) && !k.isTree():
		return s.once(newKey().add("piece", k.high.key), func() []built.Collider {
			if corners := collider.Piece(k.high.mesh); corners != nil {
				return hulls(corners)
			}
			return []built.Collider{{Type: built.MeshCollider, Mesh: k.high.file}}
		})
	case l.Traits.GroundCover && !v.TrunkGiven && v.TrunkRadius > 0:
		softBelow := softHeight / max(geom.BoxOf(k.high.mesh.Positions).Max.Y, 1e-6)
		least, most := site.ScaleRange(k.Entry)
		if softBelow <= least {
			return s.trunkOf(k, 0)
		}
		if most < softBelow && !slices.ContainsFunc(l.Placements, func(p world.Placement) bool { return p.Entry == k.entry }) {
			return nil
		}
		return s.trunkOf(k, softBelow)
	}
	return s.trunkOf(k, 0)
}

func (s *shaper) ofObject(o *world.Object) []built.Collider {
	stored := s.meshes[o.Mesh]
	if colliders, given := s.given(&o.Extras, o.File, stored); given {
		return colliders
	}
	return []built.Collider{{Type: built.MeshCollider, Mesh: stored.file, MeshKey: stored.key}}
}

// given returns the colliders that a collision key asks for, or else those in the mesh's own file.
func (s *shaper) given(e *world.Extras, file *world.MeshFile, drawn *storedMesh) (colliders []built.Collider, given bool) {
	switch {
	case e.Collision == world.NoCollision:
		return nil, true
	case e.Collision == world.HullCollision:
		return s.once(newKey().add("hull", drawn.key), func() []built.Collider { return hulls(collider.Hull(drawn.mesh)) }), true
	case e.Collision == world.MeshCollision:
		return s.ofArtist(e.Colliders), true
	case e.Collision == "" && file != nil && file.Colliders != nil:
		return s.ofArtist(file.Colliders), true
	}
	return nil, false
}

// ofArtist makes a hull of each shape that is convex, and stores the bare triangles of the others.
func (s *shaper) ofArtist(shapes []*mesh.Mesh) []built.Collider {
	if len(shapes) == 0 {
		return nil
	} else if known := s.artists[shapes[0]]; known != nil {
		return known
	}
	recipe, bare := newKey().add("artist"), make([]*mesh.Mesh, len(shapes))
	for i, m := range shapes {
		var indices []uint32
		for _, part := range m.Parts {
			indices = append(indices, part.Indices...)
		}
		bare[i] = &mesh.Mesh{Positions: m.Positions, Parts: []mesh.Part{{Material: mesh.Material{Color: [4]float32{1, 1, 1, 1}}, Indices: indices}}}
		recipe.bytes(memoryOf(m.Positions)).bytes(memoryOf(indices))
	}
	s.artists[shapes[0]] = s.once(recipe, func() (colliders []built.Collider) {
		for _, m := range bare {
			if corners := collider.Convex(m); corners != nil {
				colliders = append(colliders, hulls(corners)...)
				continue
			}
			stored := &storedMesh{mesh: m, key: recipe.String()}
			if err := s.store(stored); err != nil {
				s.err = err
			}
			colliders = append(colliders, built.Collider{Type: built.MeshCollider, Mesh: stored.file})
		}
		return colliders
	})
	return s.artists[shapes[0]]
}

func hulls(all ...[]geom.Vec3) (colliders []built.Collider) {
	for _, corners := range all {
		c := built.Collider{Type: built.HullCollider}
		for _, p := range corners {
			c.Points = append(c.Points, p.To32())
		}
		if corners != nil {
			colliders = append(colliders, c)
		}
	}
	return colliders
}

func (s *shaper) trunkOf(k *meshedEntry, softBelow float64) []built.Collider {
	radius := k.variant.TrunkRadius
	if radius == 0 {
		return nil
	}
	return s.once(newKey().add("trunk", k.high.key, radius, softBelow), func() []built.Collider {
		var at geom.Vec3 // a trunk that is only a little off keeps to the axis
		if middle := meshops.Measure(k.high.mesh).TrunkAt; geom.Hypot(middle[0], middle[1]) > radius/4 {
			at = geom.Vec3{X: math.Round(middle[0]*100)/100 + 0, Z: math.Round(middle[1]*100)/100 + 0}
		}
		bottom, top := collider.Trunk(k.high.mesh, at, radius)
		bottom, top = math.Floor(bottom*100), math.Ceil(top*100) // centimetres, for the manifest's readers
		return []built.Collider{{Type: built.CapsuleCollider, At: [3]float64{at.X, (bottom + top) / 200, at.Z}, Radius: radius, Height: (top - bottom) / 100, SoftBelow: softBelow}}
	})
}

// lays reports whether a row or a room can lay an entry.
func (l *layer) lays(entry int) bool {
	return l.isModule(entry) || slices.ContainsFunc(l.Rooms, func(r world.RoomStyle) bool {
		return slices.Contains(r.Floor, entry) || slices.ContainsFunc(r.Dressing, func(d world.Dressing) bool { return d.Entry == entry })
	})
}

// isTree tells a tree in an avenue from a hedge, a post or a gate: it has leaves overhead that spread far past its trunk.
func (k *meshedEntry) isTree() bool {
	const overhead = 2.5
	box, trunk := geom.BoxOf(k.high.mesh.Positions), k.variant.TrunkRadius
	return trunk > 0 && box.Max.Y > overhead && min(box.Max.X-box.Min.X, box.Max.Z-box.Min.Z) > 6*trunk &&
		slices.ContainsFunc(k.high.mesh.Parts, func(p mesh.Part) bool { return p.Material.Alpha != mesh.Opaque })
}
