package raycast

import (
	"math"
	"slices"
	"testing"

	"github.com/scatter/scatter/internal/base/convex"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/terrain"
	"github.com/scatter/scatter/internal/testkit/testmesh"
)

// cross finds a ray on a triangle's plane, and then asks on which side of each edge that point is.
func cross(r *Ray, c [3]geom.Vec3) (distance float64, normal geom.Vec3) {
	normal = c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Unit()
	distance = c[0].Sub(r.origin).Dot(normal) / r.direction.Dot(normal)
	inside := distance >= 0 && distance <= r.length
	for i := range c {
		inside = inside && c[(i+1)%3].Sub(c[i]).Cross(r.At(distance).Sub(c[i])).Dot(normal) >= 0
	}
	if !inside {
		return math.Inf(1), normal
	}
	return distance, normal
}

func TestTracingAgreesWithTryingEveryFace(t *testing.T) {
	for _, corner := range []geom.Vec3{{}, {X: 100_000, Z: 70_000}} {
		random := geom.Random(5)
		var boxes [][6]float32
		for range 12 {
			x, y, z := float32(random.Range(-3, 3)), float32(random.Range(0, 6)), float32(random.Range(-3, 3))
			boxes = append(boxes, [6]float32{x, y, z, x + 1, y + 0.5, z + 1})
		}
		anywhere := func() geom.Vec3 {
			return corner.Add(geom.Vec3{X: random.Range(-30, 30), Y: random.Range(0, 8), Z: random.Range(-30, 30)})
		}
		roof, shape, one := NewShape(testmesh.Boxes([6]float32{-400, 7, -400, 400, 7.1, 400})), NewShape(testmesh.Boxes(boxes...)), geom.Vec3{X: 1, Y: 1, Z: 1}
		bodies := []Body{roof.Place(geom.Place(corner, geom.Euler(0, 0, 0), one)), shape.Place(geom.Identity)}
		for range 40 {
			bodies = append(bodies, shape.Place(geom.Place(anywhere(), geom.Euler(random.Range(0, 360), random.Range(-40, 40), 0), geom.Vec3{X: 1.5, Y: 1, Z: 1})))
		}
		scene := NewScene()
		for i := range bodies {
			scene.Add(&bodies[i])
		}
		hits, counts := 0, func(n int32) bool { return n != 5 }
		for i := range 600 {
			from, to := anywhere(), anywhere()
			switch i % 6 {
			case 0:
				to.X = from.X
			case 1:
				to.X, to.Z = from.X, from.Z
			case 2:
				from = to.Lerp(from, 1e5)
			case 3:
				to = from.Lerp(to, 1e5)
			}
			r := NewRay(from, to)
			var got, want []int32
			first := Hit{Distance: math.Inf(1)}
			for n, b := range bodies {
				for c := range convex.Triangles(b.Shape.Mesh, b.Transform) {
					if distance, normal := cross(&r, c); distance <= r.length && counts(int32(n)) {
						if want = slices.Compact(append(want, int32(n))); distance < first.Distance {
							first = Hit{Distance: distance, Normal: normal, Body: int32(n)}
						}
					}
				}
			}
			scene.Trace(&r, counts, func(n int32) bool {
				got = append(got, n)
				return true
			})
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("from %v to %v: got %v, want %v", from, to, got, want)
			}
			hit, found := scene.Closest(&r, counts)
			if found != (want != nil) || found && (hit.Body != first.Body || hit.Point.Sub(r.At(first.Distance)).Len() > 1e-3 ||
				math.Abs(hit.Normal.Dot(first.Normal)) < 0.9999 || hit.Normal.Dot(r.direction) > 0) {
				t.Fatalf("from %v to %v: got %+v, want %+v", from, to, hit, first)
			}
			hits += len(want)

			around := geom.Box{Min: to.Sub(one), Max: to.Add(one)}
			got, want = nil, nil
			scene.Within(around, func(n int32) { got = append(got, n) })
			for n, b := range bodies {
				if low, high := b.Box.Min.Max(around.Min), b.Box.Max.Min(around.Max); low.Min(high) == low && !slices.Contains(got, int32(n)) {
					t.Fatalf("body %d is within %v", n, around)
				}
			}
		}
		if hits < 150 {
			t.Errorf("only %d hits", hits)
		}
	}
}

func TestNoRaySlipsOutOfAClosedMesh(t *testing.T) {
	box, random := NewShape(testmesh.Boxes([6]float32{-1, -2, -3, 1, 2, 3})), geom.Random(1)
	for c := range convex.Triangles(box.Mesh, geom.Identity) {
		for i := range 300 {
			from, edge := geom.Vec3{X: random.Range(-0.9, 0.9), Y: random.Range(-1, 1)}, c[i%3].Lerp(c[(i+1)%3], float64(i%10)/9)
			if r := NewRay(from, from.Lerp(edge, 2)); !box.Stops(&r) {
				t.Fatalf("a ray from %v leaves through %v", from, edge)
			}
		}
	}
}

func TestTheGroundIsMetWhereSmallStepsFindIt(t *testing.T) {
	random, heights := geom.Random(2), make([]float32, 41*33)
	for i := range heights {
		if heights[i] = float32(random.Range(0, 0.5)); random.Int(150) == 0 {
			heights[i] = 15
		}
	}
	ground, hits := NewRelief(terrain.New(60, 80, 41, 33, heights, false)), 0
	for i := range 1500 {
		anywhere := func() geom.Vec3 {
			return geom.Vec3{X: random.Range(-10, 70), Y: random.Range(-0.5, 6), Z: random.Range(-10, 90)}
		}
		from, to := anywhere(), anywhere()
		if i%10 == 0 {
			to.X, to.Z = from.X, from.Z
		}
		r := NewRay(from, to)
		gap := func(distance float64) float64 { p := r.At(distance); return p.Y - ground.Height(p.X, p.Z) }
		hit, found := ground.Closest(&r)
		end := r.length
		if found {
			if hits, end = hits+1, hit.Distance; end > 0 && math.Abs(gap(end)) > 1e-6 || gap(end+1e-5) >= 0 {
				t.Fatalf("from %v to %v: the ray does not go under at %v", from, to, hit.Point)
			}
		}
		for distance := 0.0; distance < end; distance += 0.05 {
			if gap(distance) < -1e-6 {
				t.Fatalf("from %v to %v: the ray is under the ground at %v", from, to, r.At(distance))
			}
		}
	}
	if hits < 300 || hits > 1200 {
		t.Errorf("%d hits", hits)
	}
}

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	random, met := geom.Random(3), 0
	fill := func(all ...*[3][lanes]float32) {
		for _, values := range all {
			for i := range 3 * lanes {
				values[i/lanes][i%lanes] = float32(random.Range(-2, 2))
			}
		}
	}
	for range 2000 {
		var n node
		var p pack
		var q query
		fill(&n.low, &n.high, &p.corner, &p.sideB, &p.sideC)
		q.aim(geom.Vec3{X: random.Float()}, geom.Vec3{X: random.Range(-1, 1), Y: float64(random.Int(2)), Z: random.Float()}, random.Range(0, 4))
		var enter, plainEnter [lanes]float32
		var at, plainAt meetings
		if enters(&n, &q, &enter) != entersPlain(&n, &q, &plainEnter) || enter != plainEnter || meets(&p, &q, &at) != meetsPlain(&p, &q, &plainAt) || at != plainAt {
			t.Fatalf("they differ on %+v", q)
		}
		met += int(min(1, meets(&p, &q, &at)))
	}
	if met < 100 {
		t.Errorf("only %d rays met a face", met)
	}
}
