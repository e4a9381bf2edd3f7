package cards

import (
	"math"
	"slices"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
)

var axes = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}

// sideNormal returns the way that each of a box's six sides faces.
func sideNormal(side int) geom.Vec3 { return axes[side/2].Scale(float64(1 - side%2*2)) }

// block is a box round a part of the high mesh.
type block struct {
	geom.Box
	filled bool
}

func (b block) with(other block) block {
	if b.filled && other.filled {
		return block{geom.Box{Min: b.Min.Min(other.Min), Max: b.Max.Max(other.Max)}, true}
	}
	if b.filled {
		return b
	}
	return other
}

// bulk is a block's volume, with a skin so that flat ones differ too.
func (b block) bulk(skin float64) float64 {
	if !b.filled {
		return 0
	}
	size := b.Max.Sub(b.Min)
	return float64((size.X + skin) * (size.Y + skin) * (size.Z + skin))
}

// clip returns the part of a polygon where the product with normal is limit or less. It appends to out.
func clip(out, polygon []geom.Vec3, normal geom.Vec3, limit float64) []geom.Vec3 {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		overA, overB := a.Dot(normal)-limit, b.Dot(normal)-limit
		if overA <= 0 {
			out = append(out, a)
		}
		if overA < 0 && overB > 0 || overA > 0 && overB < 0 {
			out = append(out, a.Lerp(b, overA/(overA-overB)))
		}
	}
	return out
}

// sliceCount is how finely a piece is cut along an axis, to find where it changes.
const sliceCount = 64

// eachSlice visits the corners of the high mesh's surface in each slice of a box.
// Where the box was cut from another, the surface in a thin rim is passed over and what is left is stretched out to the cut:
// the top of a rail must not hide that the posts on it stand apart.
func eachSlice(high *raster.Model, box geom.Box, axis geom.Vec3, visit func(slice int, corner geom.Vec3)) {
	const rim = 0.08
	from, step := box.Min.Dot(axis), float64(box.Max.Sub(box.Min).Dot(axis)/sliceCount)
	whole := geom.BoxOf(high.Mesh.Positions)
	type cut struct {
		normal       geom.Vec3
		inner, outer float64
	}
	var cuts []cut
	for side := range 6 {
		normal := sideNormal(side)
		if outer := farthest(box, normal).Dot(normal); outer < farthest(whole, normal).Dot(normal) {
			inner := outer
			if normal.Dot(axis) == 0 {
				inner -= float64(rim * math.Abs(box.Max.Sub(box.Min).Dot(normal)))
			}
			cuts = append(cuts, cut{normal, inner, outer})
		}
	}
	var polygon, spare, part []geom.Vec3
	for i := range high.Faces {
		a, b, c := high.Corners(&high.Faces[i])
		polygon = append(polygon[:0], a, b, c)
		for _, c := range cuts {
			polygon, spare = clip(spare[:0], polygon, c.normal, c.inner), polygon
		}
		for i := range polygon {
			for _, c := range cuts {
				if at := polygon[i].Dot(c.normal); at >= geom.Lerp(c.inner, c.outer, -0.001) {
					polygon[i] = polygon[i].Add(c.normal.Scale(c.outer - at))
				}
			}
		}
		first, last := sliceCount, -1
		for _, corner := range polygon {
			slice := geom.Clamp(geom.Floor((corner.Dot(axis)-from)/max(step, 1e-30)), 0, sliceCount-1)
			first, last = min(first, slice), max(last, slice)
		}
		for slice := first; slice <= last; slice++ {
			if part = append(part[:0], polygon...); slice < last {
				end := from + float64(step*float64(slice+1))
				part = clip(part[:0], polygon, axis, end)
				polygon, spare = clip(spare[:0], polygon, axis.Scale(-1), -end), polygon
			}
			for _, corner := range part {
				visit(slice, corner)
			}
		}
	}
}

// division is a way to cut a box into smaller ones, and the bulk that it saves for each box that it adds.
type division struct {
	parts []geom.Box
	gain  float64
}

// divide finds the best way to cut a box in two or three along one of some axes.
// Three are needed for what is thick at both ends, such as a fence between its posts.
func divide(high *raster.Model, box geom.Box, skin float64, axes []geom.Vec3) (best division) {
	for _, axis := range axes {
		var runs [sliceCount + 1][sliceCount + 1]block // of the slices from one up to another
		eachSlice(high, box, axis, func(slice int, corner geom.Vec3) {
			runs[slice][slice+1] = runs[slice][slice+1].with(block{geom.Box{Min: corner, Max: corner}, true})
		})
		for from := range sliceCount {
			for to := from + 2; to <= sliceCount; to++ {
				runs[from][to] = runs[from][to-1].with(runs[to-1][to])
			}
		}
		for first := 1; first < sliceCount; first++ {
			for second := first + 1; second <= sliceCount; second++ {
				blocks := [3]block{runs[0][first], runs[first][second], runs[second][sliceCount]}
				gain, count := block{box, true}.bulk(skin), 0
				for _, b := range blocks {
					if gain -= b.bulk(skin); b.filled {
						count++
					}
				}
				if gain /= float64(max(count-1, 1)); gain > best.gain && count > 1 {
					best = division{nil, gain}
					for _, b := range blocks {
						if b.filled {
							best.parts = append(best.parts, b.Box)
						}
					}
				}
			}
		}
	}
	return best
}

// boxShapes returns the high mesh's box, then ever closer wrappings in boxes, while they have at most so many vertices.
// The first cut is along the axis given: the one that saves most is not always the best start.
func boxShapes(high *raster.Model, vertices int, first geom.Vec3) (shapes [][]panel) {
	const mostBoxes = 12
	whole := geom.BoxOf(high.Mesh.Positions)
	skin := float64(whole.Max.Sub(whole.Min).Len() / 50)
	boxes, divisions := []geom.Box{whole}, []division{divide(high, whole, skin, []geom.Vec3{first})}
	for len(boxes) <= mostBoxes {
		panels := sidesOf(boxes, skin)
		if 4*len(panels) > vertices {
			// Undersides are the least often seen, and what shows in their place is the inside of the other sides.
			panels = slices.DeleteFunc(panels, func(p panel) bool { return p.normals[0].Y < 0 })
		}
		if 4*len(panels) > vertices {
			break
		}
		shapes = append(shapes, panels)
		best := 0
		for i, d := range divisions {
			if d.gain > divisions[best].gain {
				best = i
			}
		}
		parts := divisions[best].parts
		if len(parts) == 0 {
			break
		}
		boxes, divisions = append(slices.Delete(boxes, best, best+1), parts...), slices.Delete(divisions, best, best+1)
		for _, part := range parts {
			divisions = append(divisions, divide(high, part, skin, axes[:]))
		}
	}
	return shapes
}

// sidesOf returns the sides of some boxes, but for those with no area and those that lie against another box.
func sidesOf(boxes []geom.Box, skin float64) (panels []panel) {
	for i, box := range boxes {
		for side := range 6 {
			normal := sideNormal(side)
			p := sideOf(box, normal)
			flatTwin := side%2 == 1 && p.depth == 0
			hidden := func(other geom.Box) bool {
				middle := p.corners[0].Lerp(p.corners[2], 0.5)
				return !slices.ContainsFunc(p.corners, func(corner geom.Vec3) bool {
					probe := corner.Lerp(middle, 0.001).Add(normal.Scale(skin * 0.002))
					return probe != probe.Max(other.Min).Min(other.Max)
				})
			}
			if p.area() > 0 && !flatTwin && !slices.ContainsFunc(boxes[:i], hidden) && !slices.ContainsFunc(boxes[i+1:], hidden) {
				panels = append(panels, p)
			}
		}
	}
	return panels
}

// sideOf returns the side of a box that faces along an axis, one way or the other.
func sideOf(box geom.Box, normal geom.Vec3) panel {
	right := geom.Up.Cross(normal)
	if normal.Y != 0 {
		right = axes[0]
	}
	down, size := right.Cross(normal), box.Max.Sub(box.Min)
	p := panel{depth: math.Abs(size.Dot(normal)), painted: 2}
	p.faces = folds[4]
	for _, step := range [4][2]float64{{-1, -1}, {-1, 1}, {1, 1}, {1, -1}} {
		corner := farthest(box, normal.Add(right.Scale(step[0])).Add(down.Scale(step[1])))
		p.corners, p.normals = append(p.corners, corner), append(p.normals, normal)
		p.flat = append(p.flat, [2]float64{corner.Dot(right), corner.Dot(down)})
	}
	return p
}

// farthest returns the corner of a box that lies farthest in a direction.
func farthest(box geom.Box, direction geom.Vec3) geom.Vec3 {
	corner := box.Min
	if direction.X > 0 {
		corner.X = box.Max.X
	}
	if direction.Y > 0 {
		corner.Y = box.Max.Y
	}
	if direction.Z > 0 {
		corner.Z = box.Max.Z
	}
	return corner
}

// broadside returns the way that a box's largest side faces, of those that span X.
func broadside(box geom.Box) geom.Vec3 {
	if size := box.Max.Sub(box.Min); size.Y < size.Z {
		return axes[1]
	}
	return axes[2]
}

// sheet is the least that can stand for a piece: one square through its middle, or along the top of a floor.
func sheet(box geom.Box) []panel {
	normal := broadside(box)
	p := sideOf(box, normal)
	if normal.Y == 0 {
		p.proud = float64(p.depth / 2)
		for i := range p.corners {
			p.corners[i].Z -= p.proud
		}
	}
	return []panel{p}
}

// parcel is a closed box of eight vertices. Its texture runs up one broad side, over an edge and down the other,
// and the remaining sides borrow the colours of that texture's rim.
func parcel(box geom.Box) []panel {
	normal := broadside(box)
	p := sideOf(box, normal)
	up := p.corners[0].Sub(p.corners[1])
	height, top := up.Len(), p.flat[0][1]
	for i, corner := range p.corners {
		p.corners = append(p.corners, corner.Sub(normal.Scale(p.depth)))
		p.flat = append(p.flat, [2]float64{p.flat[i][0], top - p.depth - (p.flat[i][1] - top)})
		lean := geom.Vec3{}
		if i == 0 || i == 3 {
			lean = up.Unit().Scale(p.depth)
		}
		p.normals[i] = lean.Add(normal.Scale(height)).Unit()
		p.normals = append(p.normals, lean.Sub(normal.Scale(height)).Unit())
	}
	p.faces, p.painted, p.closed = nil, 6, true
	for _, q := range [][4]int{{0, 1, 2, 3}, {4, 0, 3, 7}, {7, 6, 5, 4}, {4, 5, 1, 0}, {3, 2, 6, 7}, {1, 5, 6, 2}} {
		p.faces = append(p.faces, [3]int{q[0], q[1], q[2]}, [3]int{q[0], q[2], q[3]})
	}
	p.depth = box.Max.Sub(box.Min).Len()
	return []panel{p}
}
