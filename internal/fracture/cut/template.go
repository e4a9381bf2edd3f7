package cut

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/hull"
	"github.com/scatter/scatter/internal/fracture/mend"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// maxStamping is the most that a template's cells times a thing's triangles may be.
const maxStamping = 20_000_000

// stamp cuts each part by a template. Each piece will be divided into later more.
func (b *breaker) stamp(lumps []*lump, t *Template, later int) (pieces []clump, err error) {
	cells, box, err := b.cellsOf(t)
	if err != nil {
		return nil, fmt.Errorf("the template: %w", err)
	}
	if len(cells)*later > MaxPieces {
		return nil, fmt.Errorf("the template's %d cells make %d pieces, and the most is %d", len(cells), len(cells)*later, MaxPieces)
	}
	if len(cells)*b.solids > maxStamping {
		return nil, fmt.Errorf("the template's %d cells can cut at most %d triangles, and it has %d: simplify one of them", len(cells), maxStamping/len(cells), b.solids)
	}
	b.total = len(cells) * later
	for part := range b.parts {
		own := slices.DeleteFunc(slices.Clone(lumps), func(l *lump) bool { return l.body.part != part })
		var more []clump
		if len(own) > 0 && b.cuts(part) {
			more, err = b.stampPart(own, cells, b.fit(own, box, t))
		} else {
			more, err = b.divide(own, len(own), later)
		}
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, more...)
	}
	return pieces, nil
}

// cellsOf returns a template's cells, grown to fill any gaps between them, and the bounds that they had.
func (b *breaker) cellsOf(t *Template) (cells []*solid.Solid, box geom.Box, err error) {
	if sum := t.Scale.Len() + t.Offset.Len(); math.IsNaN(sum) || math.IsInf(sum, 0) || min(t.Scale.X, t.Scale.Y, t.Scale.Z) < 0 {
		return nil, box, errors.New("its scale and offset must be finite, and its scale positive")
	}
	var triangles []mend.Triangle
	parts := make([]mend.Part, len(t.Cells))
	for i, m := range t.Cells {
		if len(triangles)+m.Triangles() > MaxTriangles {
			return nil, box, fmt.Errorf("it has more than %d triangles, which is the most", MaxTriangles)
		}
		sources, err := sourcesOf(nil, m, i)
		if err != nil {
			return nil, box, err
		}
		for _, s := range sources {
			triangles = append(triangles, mend.Triangle{At: s.in(m), Part: i})
		}
	}
	if len(triangles) == 0 {
		return nil, box, errors.New("it has no triangles")
	}
	box = boxOf(triangles)
	thing, err := mend.Close(b.ctx, triangles, parts, mend.Hair(box))
	if err != nil {
		return nil, box, err
	}
	for _, tallies := range thing.Tallies {
		if open := tallies[mend.Thickened]; open.Count > 0 {
			return nil, box, fmt.Errorf("the cell %s is a flat sheet: each cell must be a closed solid", where(open.At, 1))
		}
		for _, lost := range []mend.Tally{tallies[mend.Tangled], tallies[mend.Overlaps]} {
			if lost.Count > 0 {
				return nil, box, fmt.Errorf("the cell %s cannot be made a solid of its own: remesh it", where(lost.At, 1))
			}
		}
	}
	if len(thing.Bodies) < 2 {
		return nil, box, errors.New("it is not broken: it needs two or more cells, each a closed solid")
	}
	for _, body := range thing.Bodies {
		cells = append(cells, body.Solid)
	}
	// In rows, so that what is left to cut stays simple.
	slices.SortStableFunc(cells, func(p, q *solid.Solid) int {
		a, b := solid.World.Box(p.Points).Min, solid.World.Box(q.Points).Min
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z))
	})
	if gap := gapBetween(cells); gap > mend.Hair(box) {
		for i, cell := range cells {
			cells[i] = cell.Grown(0.52*gap, 0, &b.random)
		}
	}
	return cells, box, nil
}

// gapBetween returns the width of the mortar: the furthest that a face is from a near cell in front of it.
func gapBetween(cells []*solid.Solid) (widest float64) {
	all := new(solid.Solid)
	var owners []int
	for i, cell := range cells {
		all.Add(cell)
		owners = append(owners, slices.Repeat([]int{i}, len(cell.Faces))...)
	}
	tree := solid.NewTree(all.Boxes())
	var near []int32
	for i, cell := range cells {
		reach := 2 * cell.Volume() / cell.Area() // a third of a cube's side
		for k := 0; k < len(cell.Faces); k += 1 + len(cell.Faces)/32 {
			t := cell.Triangle(cell.Faces[k])
			normal, from, gap := t.Normal().Unit(), t.Middle(), reach
			near = tree.Touching(solid.Triangle{from, from, from.Add(normal.Scale(reach))}.Box().Grow(reach/100), near[:0])
			for _, f := range near {
				facing := all.Triangle(all.Faces[f])
				n := facing.Normal().Unit()
				if owners[f] == i || n.Dot(normal) > -0.9 {
					continue
				}
				d := facing[0].Sub(from).Dot(n) / normal.Dot(n)
				if d > -reach/100 && hull.ToTriangle(from.Add(normal.Scale(d)), facing) < reach/1000 {
					gap = min(gap, d)
				}
			}
			if gap < reach {
				widest = max(widest, gap)
			}
		}
	}
	return widest
}

// fit returns the transform that puts a template's box round some lumps, longest side to longest side.
func (b *breaker) fit(lumps []*lump, box geom.Box, t *Template) geom.Transform {
	whole := new(solid.Solid)
	for _, l := range lumps {
		whole.Add(l.Solid)
	}
	frame, bounds := snugFrame(whole, whole.Measure())
	from, to := components(box.Max.Sub(box.Min)), components(bounds.Max.Sub(bounds.Min))

	// Where sides are about equal, the template keeps as near to its own way up as it can.
	var match [3]int
	best := -1.0
	for _, order := range [6][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		score := 0.0
		for i, side := range order {
			score += math.Abs(frame[side].Dot(solid.World[i]))
			for j, other := range order {
				if from[i] > 1.02*from[j] && 1.02*to[side] < to[other] {
					score -= 10
				}
			}
		}
		if score > best {
			match, best = order, score
		}
	}
	bySize := []int{0, 1, 2}
	slices.SortStableFunc(bySize, func(i, j int) int { return cmp.Compare(to[match[j]], to[match[i]]) })

	var axes [3]vec
	middle := frame.Place(bounds.Min.Lerp(bounds.Max, 0.5))
	for rank, i := range bySize {
		axis, size := frame[match[i]], to[match[i]]
		if axis.Dot(vec{X: 1, Y: 1.01, Z: 0.99}) < 0 {
			axis = axis.Scale(-1)
		}
		scale, offset := cmp.Or(components(t.Scale)[rank], 1.05), components(t.Offset)[rank]
		if t.Random {
			offset += float64(b.random.Range(-0.5, 0.5) * max(scale-1, 0) * size)
		}
		middle = middle.Add(axis.Scale(offset))
		if axes[i] = axis.Scale(scale * size / from[i]); t.Random && b.random.Int(2) == 0 {
			axes[i] = axes[i].Scale(-1)
		}
	}
	if axes[0].Cross(axes[1]).Dot(axes[2]) < 0 { // it would be a mirror image
		axes[bySize[2]] = axes[bySize[2]].Scale(-1)
	}
	fit := geom.Transform{X: axes[0], Y: axes[1], Z: axes[2]}
	fit.Origin = middle.Sub(fit.Vector(box.Min.Lerp(box.Max, 0.5)))
	return fit
}

// stampPart takes each cell in turn out of what is left of some lumps, so that no space is in two pieces or in none.
func (b *breaker) stampPart(rest []*lump, cells []*solid.Solid, fit geom.Transform) (pieces []clump, err error) {
	volume, part := clump(rest).volume(), rest[0].body.part
	for n, cell := range cells {
		placed := &solid.Solid{Faces: cell.Faces}
		for _, p := range cell.Points {
			placed.Points = append(placed.Points, fit.Point(p))
		}
		box := solid.World.Box(placed.Points).Grow(10 * b.hair)
		var taken, left []*lump
		for _, l := range rest {
			if err := b.ctx.Err(); err != nil {
				return nil, err
			}
			if !solid.Touch(&box, &l.box) {
				left = append(left, l)
				continue
			}
			// Each cell is grown by less than the one before it, and so has no lip round that one.
			in, out := b.takeCell(l, placed, b.hair*(3-2*float64(n)/float64(len(cells))))
			taken, left = append(taken, in...), append(left, out...)
		}
		pieces, rest = append(pieces, b.groups(taken)...), left
	}
	if len(pieces) == 0 {
		b.note(part, true, "the template misses it, so it is not cut: bring the template's offset nearer to 0")
	} else if share := clump(rest).volume() / volume; share > 0.02 {
		b.note(part, false, "%.0f%% of it is in no cell of the template, and stays in pieces of its own", 100*share)
	}
	crumb := 0.02 * volume / float64(max(len(pieces), 1))
	pieces = append(pieces, b.groups(rest)...)
	return b.gather(pieces, make([]bool, len(pieces)), 1, crumb), nil
}

// takeCell returns what of a lump is in a cell, and what is not.
func (b *breaker) takeCell(l *lump, cell *solid.Solid, grow float64) (in, out []*lump) {
	for try := range 6 {
		cutter := b.Cutter(cell, grow+float64(float64(try)*b.hair*b.random.Float()), b.hair/300, false, &b.random)
		if cutter == nil {
			continue
		}
		for i, f := range cutter.Faces {
			cutter.Faces[i].Facet = b.crackFacet(cutter.Triangle(f).Normal().Unit())
		}
		s := l.Solid
		if try >= 2 {
			s = solid.Shaken(s, b.hair/10, &b.random)
		}
		inner, outer, ok := solid.Split(s, cutter)
		if !ok {
			continue
		}
		if len(inner.Faces) == 0 || mend.IsFilm(inner, 4*b.hair) { // the cell only touches it
			return nil, []*lump{l}
		}
		lumps := func(s *solid.Solid) (all []*lump) {
			for _, part := range s.Lumps() {
				if !mend.IsFilm(part, b.hair/10) {
					all = append(all, newLump(part, l.body, l.grain))
				}
			}
			return all
		}
		return lumps(inner), lumps(outer)
	}
	b.note(l.body.part, true, "the template's cell %s could not be cut from it, and stays with its neighbours: try another seed", where(cell.Points[0], 1))
	return nil, []*lump{l}
}
