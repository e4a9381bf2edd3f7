package solid

import (
	"math"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/geom"
)

var noBox = geom.Box{
	Min: vec{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)},
	Max: vec{X: math.Inf(-1), Y: math.Inf(-1), Z: math.Inf(-1)},
}

func with(b geom.Box, p vec) geom.Box { return geom.Box{Min: b.Min.Min(p), Max: b.Max.Max(p)} }

// Union returns the box round two.
func Union(a, b geom.Box) geom.Box { return geom.Box{Min: a.Min.Min(b.Min), Max: a.Max.Max(b.Max)} }

// Touch reports whether two boxes meet.
func Touch(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

// Tree is a hierarchy of boxes.
type Tree struct {
	boxes []geom.Box
	items []int32
	nodes []node // each before those below it
}

type node struct {
	box        geom.Box
	start, end int32 // a leaf's items
	after      int32 // the first node that is not below this one
}

// NewTree files boxes, which it keeps.
func NewTree(boxes []geom.Box) *Tree {
	t := &Tree{boxes: boxes, items: disjoint.New[int32](len(boxes)), nodes: make([]node, 0, len(boxes)*2/3+1)}
	t.build(0, int32(len(boxes)), 0)
	return t
}

func (t *Tree) build(start, end int32, depth int) {
	self := len(t.nodes)
	t.nodes = append(t.nodes, node{})
	box := noBox
	if end-start <= 5 {
		for _, i := range t.items[start:end] {
			box = Union(box, t.boxes[i])
		}
		t.nodes[self] = node{box, start, end, int32(self + 1)}
		return
	}
	for k := start; k < end; k += 1 + (end-start)/12 { // a sample is enough to choose a plane by
		b := &t.boxes[t.items[k]]
		box = with(box, b.Min.Add(b.Max))
	}
	size, axis := box.Max.Sub(box.Min), World[2]
	if size.X >= size.Y && size.X >= size.Z {
		axis = World[0]
	} else if size.Y >= size.Z {
		axis = World[1]
	}
	middle, plane := start, box.Min.Lerp(box.Max, 0.5).Dot(axis)
	for k := start; k < end; k++ {
		if b := &t.boxes[t.items[k]]; b.Min.Add(b.Max).Dot(axis) < plane {
			t.items[k], t.items[middle] = t.items[middle], t.items[k]
			middle++
		}
	}
	if middle == start || middle == end || depth > 48 {
		middle = (start + end) / 2
	}
	t.build(start, middle, depth+1)
	left, right := t.nodes[self+1].box, len(t.nodes)
	t.build(middle, end, depth+1)
	t.nodes[self] = node{box: Union(left, t.nodes[right].box), after: int32(len(t.nodes))}
}

// Box returns the bounds of all.
func (t *Tree) Box() geom.Box { return t.nodes[0].box }

// Touching appends the boxes that meet one.
func (t *Tree) Touching(box geom.Box, found []int32) []int32 {
	for at := int32(0); int(at) < len(t.nodes); {
		n := &t.nodes[at]
		if !Touch(&n.box, &box) {
			at = n.after
			continue
		}
		for _, i := range t.items[n.start:n.end] {
			if Touch(&t.boxes[i], &box) {
				found = append(found, i)
			}
		}
		at++
	}
	return found
}

// Nearest returns the item that is nearest to p and how far it is, or −1 and limit if none is nearer than that.
func (t *Tree) Nearest(p vec, limit float64, distance func(item int32) float64) (int32, float64) {
	best := int32(-1)
	gap := func(b *geom.Box) float64 { return p.Sub(p.Max(b.Min).Min(b.Max)).Len() }
	var visit func(at int32)
	visit = func(at int32) {
		n := &t.nodes[at]
		if gap(&n.box) >= limit {
			return
		}
		for _, i := range t.items[n.start:n.end] {
			if gap(&t.boxes[i]) < limit {
				if d := distance(i); d < limit {
					best, limit = i, d
				}
			}
		}
		if n.after > at+1 {
			near, far := at+1, t.nodes[at+1].after
			if gap(&t.nodes[far].box) < gap(&t.nodes[near].box) {
				near, far = far, near
			}
			visit(near)
			visit(far)
		}
	}
	visit(0)
	return best, limit
}
