package cut

import (
	"cmp"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// clip appends what of a convex polygon is on the side of a plane that its normal points to.
func clip(out, polygon []vec, on, normal vec) []vec {
	if len(polygon) == 0 {
		return out
	}
	p := polygon[len(polygon)-1]
	hp := p.Sub(on).Dot(normal)
	for _, q := range polygon {
		hq := q.Sub(on).Dot(normal)
		if (hp >= 0) != (hq >= 0) {
			out = append(out, p.Lerp(q, hp/(hp-hq)))
		}
		if hq >= 0 {
			out = append(out, q)
		}
		p, hp = q, hq
	}
	return out
}

// touch sums the polygons in which two things meet.
type touch struct {
	area       float64
	at, normal vec     // each times the area
	from       vec     // a point of it
	reach      float64 // the square of the furthest that another is from that one
}

// add adds a polygon as it is seen along a normal.
func (t *touch) add(polygon []vec, normal vec) {
	for i := 2; i < len(polygon); i++ {
		triangle := solid.Triangle{polygon[0], polygon[i-1], polygon[i]}
		if t.area == 0 {
			t.from = polygon[0]
		}
		area, middle := float64(math.Abs(triangle.Normal().Dot(normal))/2), triangle.Middle()
		t.area, t.at, t.normal = t.area+area, t.at.Add(middle.Scale(area)), t.normal.Add(normal.Scale(area))
		t.reach = max(t.reach, middle.Sub(t.from).Dot(middle.Sub(t.from)))
	}
}

// addOver is add for what of a polygon lies over a triangle.
func (t *touch) addOver(triangle solid.Triangle, polygon []vec, normal vec) {
	var room [3][8]vec
	for k, p := range triangle {
		polygon = clip(room[k][:0], polygon, p, normal.Cross(triangle[(k+1)%3].Sub(p)))
	}
	t.add(polygon, normal)
}

// touches are by the two clumps, the lower first.
type touches map[[2]int32]*touch

// add adds a place where clump a meets clump b, with its normal from a.
func (all touches) add(a, b int, more touch) {
	if more.area == 0 || a == b {
		return
	}
	if a > b {
		a, b, more.normal = b, a, more.normal.Scale(-1)
	}
	t := all[[2]int32{int32(a), int32(b)}]
	if t == nil {
		t = &touch{from: more.from}
		all[[2]int32{int32(a), int32(b)}] = t
	}
	t.area, t.at, t.normal = t.area+more.area, t.at.Add(more.at), t.normal.Add(more.normal)
	t.reach = max(t.reach, more.reach, more.from.Sub(t.from).Dot(more.from.Sub(t.from)))
}

// contacts finds where clumps touch one another.
func (b *breaker) contacts(clumps []clump) (contacts []Contact) {
	if len(clumps) < 2 {
		return nil
	}
	all := touches{}
	b.alongCracks(all, clumps)
	b.betweenBodies(all, clumps)
	b.alongTies(all, clumps)
	for between, t := range all {
		if t.area <= 6*b.hair*math.Sqrt(t.reach) { // they meet only along an edge
			continue
		}
		if t.normal.Len() < 0.05*t.area { // one is all round the other, or tied to it
			t.normal = clumps[between[1]].center().Sub(clumps[between[0]].center())
		}
		contacts = append(contacts, Contact{int(between[0]), int(between[1]), t.area, t.at.Scale(1 / t.area), t.normal.Unit()})
	}
	slices.SortFunc(contacts, func(c, d Contact) int { return cmp.Or(c.A-d.A, c.B-d.B) })
	return contacts
}

// alongCracks overlaps the faces on the two sides of each facet of a crack.
func (b *breaker) alongCracks(all touches, clumps []clump) {
	lumps, owners, _ := flatten(clumps)
	type link struct{ lump, face, next int32 }
	faces := 0
	for _, l := range lumps {
		faces += len(l.Faces)
	}
	links := make([]link, 1, 1+faces)
	first := make(map[solid.Facet]int32, faces/4) // of each facet's list
	var facets []solid.Facet
	for i, l := range lumps {
		for n := 0; n < len(l.Faces); {
			facet := l.Faces[n].Facet
			if _, ok := b.crackOf(facet); !ok {
				n++
				continue
			}
			head := first[facet]
			if head == 0 && !facet.IsBack() {
				facets = append(facets, facet)
			}
			for ; n < len(l.Faces) && l.Faces[n].Facet == facet; n++ {
				links, head = append(links, link{int32(i), int32(n), head}), int32(len(links))
			}
			first[facet] = head
		}
	}
	type face struct {
		at    solid.Triangle
		clump int
	}
	var sides [2][]face
	var boxes []geom.Box
	for _, facet := range facets {
		normal, _ := b.crackOf(facet)
		areas, single := [2]float64{}, [2]bool{true, true}
		for k, side := range sides {
			side = side[:0]
			for i := first[facet+solid.Facet(k)]; i > 0; i = links[i].next {
				l := lumps[links[i].lump]
				f := face{l.Triangle(l.Faces[links[i].face]), owners[links[i].lump]}
				side = append(side, f)
				areas[k], single[k] = areas[k]+f.at.Normal().Dot(normal), single[k] && f.clump == side[0].clump
			}
			sides[k] = side
		}
		// Mostly one clump has all of one side, and so meets all of the other.
		switch front, back := sides[0], sides[1]; {
		case len(back) == 0:
		case single[0] && math.Abs(areas[0]+areas[1]) < 1e-9*areas[0]:
			for i := range back {
				var t touch
				t.add(back[i].at[:], normal)
				all.add(front[0].clump, back[i].clump, t)
			}
		case single[1] && math.Abs(areas[0]+areas[1]) < 1e-9*areas[0]:
			for i := range front {
				var t touch
				t.add(front[i].at[:], normal)
				all.add(front[i].clump, back[0].clump, t)
			}
		default:
			boxes = boxes[:0]
			for _, g := range back {
				boxes = append(boxes, g.at.Box())
			}
			for _, f := range front {
				box := f.at.Box().Grow(b.hair)
				for i := range back {
					if solid.Touch(&box, &boxes[i]) {
						var t touch
						t.addOver(f.at, back[i].at[:], normal)
						all.add(f.clump, back[i].clump, t)
					}
				}
			}
		}
	}
}

// flatten lists the lumps of some clumps, and the clump of each.
func flatten(clumps []clump) (lumps []*lump, owners []int, tree *solid.Tree) {
	var boxes []geom.Box
	for i, c := range clumps {
		for _, l := range c {
			lumps, owners, boxes = append(lumps, l), append(owners, i), append(boxes, l.box)
		}
	}
	return lumps, owners, solid.NewTree(boxes)
}

// betweenBodies finds where separate bodies touch.
func (b *breaker) betweenBodies(all touches, clumps []clump) {
	lumps, owners, tree := flatten(clumps)
	var near []int32
	for i, l := range lumps {
		near = tree.Touching(l.box.Grow(b.reach), near[:0])
		for _, j := range near {
			if other := lumps[j]; owners[j] != owners[i] && other.body != l.body && cmp.Or(len(l.Faces)-len(other.Faces), i-int(j)) < 0 {
				all.add(owners[i], owners[j], b.facing(l, other))
			}
		}
	}
}

// facing sums the faces of two lumps that look at one another from within reach.
func (b *breaker) facing(l, other *lump) touch {
	sum, known := l.facing[other]
	if known {
		return sum
	}
	var near []int32
	for _, f := range l.Faces {
		t := l.Triangle(f)
		box := t.Box().Grow(b.reach)
		if !solid.Touch(&box, &other.box) {
			continue
		}
		normal := t.Normal().Unit()
		near = other.tree().Touching(box, near[:0])
		for _, g := range near {
			if facing := other.Triangle(other.Faces[g]); facing.Normal().Unit().Dot(normal) < -0.05 {
				var room [2][6]vec
				polygon := clip(room[0][:0], facing[:], t[0].Sub(normal.Scale(3*b.hair)), normal)
				polygon = clip(room[1][:0], polygon, t[0].Add(normal.Scale(b.reach)), normal.Scale(-1))
				sum.addOver(t, polygon, normal)
			}
		}
	}
	if l.facing == nil {
		l.facing = map[*lump]touch{}
	}
	l.facing[other] = sum
	return sum
}

// groundContacts gives each clump that reaches y = 0 the area that it stands on, or that it has under the ground.
func (b *breaker) groundContacts(clumps []clump) (contacts []Contact) {
	down, lowest := vec{Y: -1}, math.Inf(1)
	for _, l := range slices.Concat(clumps...) {
		lowest = min(lowest, l.box.Min.Y)
	}
	level := b.reach
	if lowest > 0 && lowest < min(b.size/100, 0.05) { // its foot was meant to be on the ground
		level += lowest
	}
	for i, c := range clumps {
		var t touch
		for _, l := range c {
			for _, f := range l.Faces {
				if l.box.Min.Y > level {
					break
				}
				if at := l.Triangle(f); at.Normal().Y < 0 {
					var room [4]vec
					t.add(clip(room[:0], at[:], vec{Y: level}, down), down)
				}
			}
		}
		if t.area > 0 {
			at := t.at.Scale(1 / t.area)
			// A piece that passes through the ground is held there.
			at.Y = min(0, slices.MaxFunc(c, func(p, q *lump) int { return cmp.Compare(p.box.Max.Y, q.box.Max.Y) }).box.Max.Y)
			contacts = append(contacts, Contact{i, -1, t.area, at, down})
		}
	}
	return contacts
}
