package raycast

import (
	"sync"

	"github.com/scatter/scatter/internal/base/geom"
)

// Body is a shape in its place.
type Body struct {
	Shape     *Shape
	Transform geom.Transform // its axes must be at right angles
	Box       geom.Box
}

// Place returns a body of this shape.
func (s *Shape) Place(transform geom.Transform) Body {
	return Body{Shape: s, Transform: transform, Box: transform.Box(s.Box)}
}

// instance is what a ray needs of a body.
type instance struct {
	shape  *Shape
	origin geom.Vec3
	back   [3][3]float32 // rows that turn a direction into the mesh's space
}

func (b *Body) instance() instance {
	m := &b.Transform
	row := func(axis geom.Vec3) [3]float32 { return axis.Scale(1 / axis.Dot(axis)).To32() }
	return instance{b.Shape, m.Origin, [3][3]float32{row(m.X), row(m.Y), row(m.Z)}}
}

func (in *instance) local(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.Dot(geom.From32(in.back[0])), Y: v.Dot(geom.From32(in.back[1])), Z: v.Dot(geom.From32(in.back[2]))}
}

// cast is Shape.cast for the part of a ray between two distances.
func (in *instance) cast(r *Ray, start, end float64, closest bool) (distance float64, met face, found bool) {
	var q query
	q.aim(in.local(r.At(start).Sub(in.origin)), in.local(r.direction), end-start)
	met, found = in.shape.cast(&q, closest)
	return start + float64(q.reach), met, found
}

func (in *instance) hit(r *Ray, distance float64, body int32, met face) Hit {
	n := in.shape.normal(met)
	normal := geom.From32(in.back[0]).Scale(n.X).Add(geom.From32(in.back[1]).Scale(n.Y)).Add(geom.From32(in.back[2]).Scale(n.Z))
	return r.hit(distance, normal, body, met.part)
}

// Scene is bodies, numbered from 0 as they are added. After its first ray it takes no more, and is safe for concurrent use.
type Scene struct {
	instances []instance
	boxes     []geom.Box

	once   sync.Once
	tree   tree
	bounds geom.Box
	middle geom.Vec3 // the tree counts from here
}

// NewScene returns an empty scene.
func NewScene() *Scene { return new(Scene) }

// Add copies b.
func (s *Scene) Add(b *Body) {
	s.instances, s.boxes = append(s.instances, b.instance()), append(s.boxes, b.Box)
}

func (s *Scene) build() {
	for i, b := range s.boxes {
		if i == 0 {
			s.bounds = b
		}
		s.bounds = geom.Box{Min: s.bounds.Min.Min(b.Min), Max: s.bounds.Max.Max(b.Max)}
	}
	s.middle = s.bounds.Min.Lerp(s.bounds.Max, 0.5)
	items := make([]item, len(s.boxes))
	for i := range items {
		items[i] = item{s.boxOf(&s.boxes[i]), int32(i)}
	}
	s.tree, s.boxes = newTree(items, 1, func(leaf []item) int32 { return leaf[0].number }), nil
}

func (s *Scene) boxOf(b *geom.Box) box {
	return box{b.Min.Sub(s.middle).To32(), b.Max.Sub(s.middle).To32()}
}

// aim returns how far along r the query starts.
func (s *Scene) aim(q *query, r *Ray) (start float64) {
	s.once.Do(s.build)
	start = r.approach(&s.bounds)
	q.aim(r.At(start).Sub(s.middle), r.direction, r.length-start)
	return start
}

// Trace calls hit, until it returns false, for each body whose mesh the ray meets. Near bodies tend to come first.
// Those for which counts returns false are passed through.
func (s *Scene) Trace(r *Ray, counts, hit func(body int32) bool) {
	var q query
	start := s.aim(&q, r)
	s.tree.visit(0, &q, func(body int32, enter float32) {
		if !counts(body) {
			return
		}
		if _, _, found := s.instances[body].cast(r, start+float64(enter), r.length, false); found && !hit(body) {
			q.reach = -1
		}
	})
}

// Closest returns where a ray first meets a body. Those for which counts returns false are passed through; nil counts all.
func (s *Scene) Closest(r *Ray, counts func(body int32) bool) (Hit, bool) {
	var q query
	var nearest face
	start, end, owner := s.aim(&q, r), r.length, int32(-1)
	s.tree.visit(0, &q, func(body int32, enter float32) {
		if counts != nil && !counts(body) {
			return
		}
		if distance, met, found := s.instances[body].cast(r, start+float64(enter), end, true); found {
			end, nearest, owner, q.reach = distance, met, body, float32(distance-start)
		}
	})
	if owner < 0 {
		return Hit{}, false
	}
	return s.instances[owner].hit(r, end, owner, nearest), true
}

// Within calls visit for each body whose box touches b.
func (s *Scene) Within(b geom.Box, visit func(body int32)) {
	s.once.Do(s.build)
	around := s.boxOf(&b)
	s.tree.within(0, &around, visit)
}

// Reshape gives a body another shape, which is met only inside the box of its first. No ray may be under way.
func (s *Scene) Reshape(body int32, shape *Shape) { s.instances[body].shape = shape }

// First is Closest with the ground in the way too.
func (s *Scene) First(r *Ray, ground *Relief, counts func(body int32) bool) (Hit, bool) {
	hit, found := s.Closest(r, counts)
	if found {
		r = new(r.Cut(hit.Distance))
	}
	if buried, isBuried := ground.Closest(r); isBuried {
		return buried, true
	}
	return hit, found
}
