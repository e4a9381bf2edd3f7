package cut

import (
	"cmp"
	"slices"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// maxLines is about the most rows or columns of a sheet, and maxCells the most of both together.
const (
	maxLines = 48
	maxCells = 900
)

// spans returns the bounds, in a frame, of each outline along which a plane passes through a solid, the widest first.
// If the plane misses it, they are the solid's own.
func spans(s *solid.Solid, frame solid.Frame, level float64) []geom.Box {
	heights := make([]float64, len(s.Points))
	for i, p := range s.Points {
		heights[i] = p.Dot(frame[2]) - level
	}
	sets := disjoint.New[int32](len(s.Points))
	outlines, points := make([]int32, 0, 128), make([]vec, 0, 128)
	for _, f := range s.Faces {
		if over := heights[f.V[0]] > 0; over == (heights[f.V[1]] > 0) && over == (heights[f.V[2]] > 0) {
			continue
		}
		for k, v := range f.V {
			if w := f.V[(k+1)%3]; heights[v] <= 0 && heights[w] > 0 {
				sets.Join(v, w)
				outlines = append(outlines, v)
				points = append(points, frame.Local(s.Points[v].Lerp(s.Points[w], heights[v]/(heights[v]-heights[w]))))
			}
		}
	}
	var boxes []geom.Box
	sets.Number(outlines)
	for i, p := range points {
		if int(outlines[i]) == len(boxes) {
			boxes = append(boxes, geom.Box{Min: p, Max: p})
		}
		box := &boxes[outlines[i]]
		box.Min, box.Max = box.Min.Min(p), box.Max.Max(p)
	}
	boxes = slices.DeleteFunc(boxes, func(b geom.Box) bool { return b.Min.X == b.Max.X || b.Min.Y == b.Max.Y })
	if len(boxes) == 0 {
		return []geom.Box{frame.Box(s.Points)}
	}
	slices.SortStableFunc(boxes, func(a, b geom.Box) int { return cmp.Compare(b.Max.Sub(b.Min).Len(), a.Max.Sub(a.Min).Len()) })
	return boxes
}

// lines returns the places of a sheet's columns (axis 0) or rows: a step apart over its spans, and one past each end of a box.
func (c *crack) lines(axis int, box geom.Box, step float64) []float64 {
	ends := func(b geom.Box) [2]float64 { return [2]float64{components(b.Min)[axis], components(b.Max)[axis]} }
	var ranges [][2]float64
	for _, span := range c.spans {
		ranges = append(ranges, ends(span))
	}
	slices.SortFunc(ranges, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
	lines := []float64{ends(box)[0] - step}
	for _, r := range ranges {
		for at := max(r[0]-float64(0.3*step), lines[len(lines)-1]+float64(0.7*step)); step > 0 && lines[len(lines)-1] < r[1] && len(lines) <= maxLines; at += step {
			lines = append(lines, at)
		}
	}
	return append(lines, max(ends(box)[1], lines[len(lines)-1]+step))
}

// sheet makes a crack's surface, wide enough to pass some lumps on every side.
func (b *breaker) sheet(lumps []*lump, c crack) *solid.Solid {
	box := c.frame.Box(lumps[0].Points)
	for _, l := range lumps[1:] {
		box = solid.Union(box, c.frame.Box(l.Points))
	}
	box = box.Grow(box.Max.Sub(box.Min).Len() * b.random.Range(0.02, 0.04))
	var us, vs []float64
	for coarser := 1.0; us == nil || max(len(us), len(vs)) > maxLines || len(us)*len(vs) > maxCells; coarser *= 1.25 {
		us, vs = c.lines(0, box, float64(c.step[0]*coarser)), c.lines(1, box, float64(c.step[1]*coarser))
	}
	// Points are moved off their lines, but by too little to fold a cell.
	shaken := func(lines []float64, i int) float64 {
		if i == 0 || i == len(lines)-1 {
			return lines[i]
		}
		return lines[i] + float64(min(lines[i]-lines[i-1], lines[i+1]-lines[i])*b.random.Range(-0.24, 0.24))
	}
	s := &solid.Solid{Points: make([]vec, 0, len(us)*len(vs)), Faces: make([]solid.Face, 0, 2*len(us)*len(vs))}
	for row := range vs {
		for column := range us {
			p := vec{X: shaken(us, column), Y: shaken(vs, row), Z: c.level}
			if c.height != nil {
				p.Z += float64(c.height(column, row, p.X, p.Y))
			}
			s.Points = append(s.Points, c.frame.Place(p))
			if row == 0 || column == 0 {
				continue
			}
			last, width := int32(len(s.Points)-1), int32(len(us))
			q := [5]int32{last, last - 1, last - width - 1, last - width, last}
			k := b.random.Int(2)
			s.Faces = append(s.Faces,
				solid.Face{V: [3]int32{q[k], q[k+1], q[k+2]}, Facet: b.crackFacet(c.frame[2])},
				solid.Face{V: [3]int32{q[k], q[k+2], q[k+3]}, Facet: b.crackFacet(c.frame[2])})
		}
	}
	return s
}

// crackFacet returns a new facet whose two sides will be in contact.
func (b *breaker) crackFacet(normal vec) solid.Facet {
	f := b.NewFacet(-1)
	if len(b.Origins) > len(b.cracks) {
		b.cracks = append(b.cracks, make([]vec, len(b.Origins))...) // doubling, which append does not do at this size
	}
	b.cracks[f/2] = normal
	return f
}

// crackOf returns the normal of the crack that a facet is in, if it is in one.
func (b *breaker) crackOf(f solid.Facet) (vec, bool) {
	if int(f/2) >= len(b.cracks) {
		return vec{}, false
	}
	return b.cracks[f/2], b.cracks[f/2] != vec{}
}
