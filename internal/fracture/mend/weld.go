package mend

import (
	"cmp"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// Welder numbers places, with one number for those that are within a hair of one another.
type Welder struct {
	Points []vec
	hair   float64
	cells  map[[3]int]int32 // 1 more than the last point in each
	before []int32          // by point: the same, for the one before it in its cell
}

// NewWelder has room for about count points.
func NewWelder(hair float64, count int) *Welder {
	return &Welder{hair: hair, cells: make(map[[3]int]int32, count)}
}

func (w *Welder) cell(p vec, shift float64) [3]int {
	side := 32 * w.hair
	shift += float64(0.37 * side) // round numbers lie well inside a cell
	return [3]int{geom.Floor((p.X + shift) / side), geom.Floor((p.Y + shift) / side), geom.Floor((p.Z + shift) / side)}
}

// Number returns the number of a place.
func (w *Welder) Number(p vec) int32 {
	low, high := w.cell(p, -w.hair), w.cell(p, w.hair)
	for x := low[0]; x <= high[0]; x++ {
		for y := low[1]; y <= high[1]; y++ {
			for z := low[2]; z <= high[2]; z++ {
				for i := w.cells[[3]int{x, y, z}]; i > 0; i = w.before[i-1] {
					if w.Points[i-1].Sub(p).Len() <= w.hair {
						return i - 1
					}
				}
			}
		}
	}
	cell := w.cell(p, 0)
	w.Points, w.before = append(w.Points, p), append(w.before, w.cells[cell])
	w.cells[cell] = int32(len(w.Points))
	return int32(len(w.Points) - 1)
}

// weld returns each part's faces, but for those with no width. Such a face only stitches a T-junction, and stitch
// does that again.
func (m *mender) weld() [][]solid.Face {
	w := NewWelder(m.hair, len(m.triangles)/2)
	faces := make([][]solid.Face, len(m.parts))
	for i, t := range m.triangles {
		v := [3]int32{w.Number(t.At[0]), w.Number(t.At[1]), w.Number(t.At[2])}
		at := solid.Triangle{w.Points[v[0]], w.Points[v[1]], w.Points[v[2]]}
		if at.Normal().Len() > 0.1*m.hair*max(at[0].Sub(at[1]).Len(), at[1].Sub(at[2]).Len(), at[2].Sub(at[0]).Len()) {
			faces[t.Part] = append(faces[t.Part], solid.Face{V: v, Facet: m.NewFacet(int32(i))})
		}
	}
	m.points = w.Points
	return faces
}

// batches parts a part's faces into runs that are closed as they stand in the file, and then all the rest.
// Exporters write one shell after another, and where shells share edges nothing else can tell them apart.
// It drops the faces that repeat another in their batch, and the batches that only repeat others.
func (m *mender) batches(faces []solid.Face) (all [][]solid.Face) {
	var rest []solid.Face
	sums := []uint64{0}                        // of the outlines of rest, up to each face
	places := make(map[uint64]int, len(faces)) // in sums, where they may be out of date
	places[0] = 0
	for _, f := range faces {
		rest, sums = append(rest, f), append(sums, sums[len(sums)-1]+f.Outline())
		sum := sums[len(rest)]
		if start, ok := places[sum]; ok && start < len(rest) && sums[start] == sum {
			if run := (solid.Solid{Points: m.points, Faces: rest[start:]}); math.Abs(run.Volume()) > m.hair*run.Area() {
				all, rest, sums = append(all, slices.Clone(run.Faces)), rest[:start], sums[:start+1]
			}
		}
		places[sum] = len(rest)
	}
	all = append(all, rest)

	seen := make(map[[3]int32]int, len(faces)) // 1 more than the last batch with each
	for i, batch := range all {
		run := i < len(all)-1 && slices.ContainsFunc(batch, func(f solid.Face) bool { return seen[f.Key()] == 0 })
		all[i] = batch[:0]
		for _, f := range batch {
			if key := f.Key(); seen[key] == 0 || run && seen[key] != i+1 {
				all[i], seen[key] = append(all[i], f), i+1
			} else {
				m.tally(m.origin(f).Part, Doubled, m.origin(f).At.Middle())
			}
		}
	}
	return all
}

// dropBacks leaves out the open surfaces that are only the backs of closed ones' faces.
func (m *mender) dropBacks(open, closed []*surface) []*surface {
	if len(open) == 0 {
		return nil
	}
	backs := map[[3]int32]bool{}
	for _, s := range closed {
		for _, f := range s.faces {
			backs[f.Flipped().Key()] = true
		}
	}
	return slices.DeleteFunc(open, func(s *surface) bool {
		if slices.ContainsFunc(s.faces, func(f solid.Face) bool { return !backs[f.Key()] }) {
			return false
		}
		for _, f := range s.faces {
			m.tally(s.part, Doubled, m.origin(f).At.Middle())
		}
		return true
	})
}

// stitch splits the faces that have another's vertex on an open edge. It returns nil if there is none.
func (m *mender) stitch(s *surface) []solid.Face {
	var ends []int32
	for h, twin := range s.twins {
		if twin < 0 {
			a, b := s.ends(int32(h))
			ends = append(ends, a, b)
		}
	}
	if len(ends) == 0 {
		return nil
	}
	slices.Sort(ends)
	ends = slices.Compact(ends)
	boxes := make([]geom.Box, len(ends))
	for i, v := range ends {
		boxes[i] = geom.Box{Min: m.points[v], Max: m.points[v]}.Grow(m.hair)
	}
	tree := solid.NewTree(boxes)

	var faces []solid.Face
	var near []int32
	for i, f := range s.faces {
		var outline []int32
		for k := range 3 {
			outline = append(outline, f.V[k])
			if s.twins[3*i+k] >= 0 {
				continue
			}
			a, b, first := m.points[f.V[k]], m.points[f.V[(k+1)%3]], len(outline)
			along := func(v int32) float64 { return m.points[v].Sub(a).Dot(b.Sub(a)) / b.Sub(a).Dot(b.Sub(a)) }
			near = tree.Touching(geom.Box{Min: a.Min(b), Max: a.Max(b)}, near[:0])
			for _, n := range near {
				v := ends[n]
				if t := along(v); t > 0 && t < 1 && a.Lerp(b, t).Sub(m.points[v]).Len() <= m.hair && !slices.Contains(f.V[:], v) {
					outline = append(outline, v)
				}
			}
			slices.SortStableFunc(outline[first:], func(v, w int32) int { return cmp.Compare(along(v), along(w)) })
		}
		if len(outline) == 3 {
			faces = append(faces, f)
			continue
		}
		m.tally(m.origin(f).Part, Stitched, m.points[outline[1]])
		hub := int32(len(m.points))
		m.points = append(m.points, solid.Triangle{m.points[f.V[0]], m.points[f.V[1]], m.points[f.V[2]]}.Middle())
		for k, v := range outline {
			facet := m.NewFacet(m.Origins[f.Facet/2]) | f.Facet&1
			faces = append(faces, solid.Face{V: [3]int32{hub, v, outline[(k+1)%len(outline)]}, Facet: facet})
		}
	}
	if len(faces) == len(s.faces) {
		return nil
	}
	return faces
}
