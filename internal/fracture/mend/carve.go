package mend

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// maxCarving bounds the work of all the carvings of one thing. Carving adds faces, so the work is summed before it
// starts and again as it goes.
const maxCarving = 30_000_000

func workOf(s, cutter *solid.Solid) int { return 4*len(s.Faces) + len(cutter.Faces) + 100 }

var errOverlaps = errors.New("too many of its surfaces overlap: join them, or make the small ones foliage")

// carveAll makes the bodies. Where shells overlap, the larger keeps the space.
func (m *mender) carveAll(ctx context.Context, shells []*shell) error {
	rank := func(s *shell) int {
		switch {
		case m.parts[s.part].First:
			return 0
		case s.sheet:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(shells, func(a, b *shell) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(b.volume, a.volume)) })
	boxes := make([]geom.Box, len(shells))
	for i, s := range shells {
		boxes[i] = solid.World.Box(s.Points).Grow(m.hair)
	}
	tree, near, work := solid.NewTree(boxes), make([][]int32, len(shells)), 0
	for i, s := range shells {
		near[i] = tree.Touching(boxes[i], nil)
		slices.Sort(near[i])
		for _, j := range near[i][:slices.Index(near[i], int32(i))] {
			work += workOf(s.sound, shells[j].sound)
		}
		if work > maxCarving {
			return errOverlaps
		}
	}

	gone := make([]bool, len(shells))
	for i, s := range shells {
		for _, j := range near[i] {
			if around := shells[j]; s.inward && !around.inward && !gone[i] && s.volume < 0.999*around.volume {
				gone[i] = m.hollow(around, s)
			}
		}
	}
	cutters, work := make([]*solid.Solid, len(shells)), 0
	for i, s := range shells {
		if gone[i] {
			continue
		}
		m.tallyTurned(s)
		left, ok := s.sound, true
		for _, j := range near[i] {
			if err := ctx.Err(); err != nil {
				return err
			}
			if int(j) < i && !gone[j] && ok && len(left.Faces) > 0 {
				if work += workOf(left, shells[j].sound); work > maxCarving || len(m.Bodies) > MaxShells {
					return errOverlaps
				}
				left, ok = m.carve(left, shells[j], &cutters[j])
			}
		}
		if !ok {
			m.loosen(s, Overlaps)
			gone[i] = true
			continue
		}
		before := len(m.Bodies)
		for _, lump := range left.Lumps() {
			if lump.Volume() > 0 && (left == s.sound || !IsFilm(lump, 3*m.hair)) {
				m.Bodies = append(m.Bodies, Body{lump, s.part, s.sound})
			}
		}
		if gone[i] = len(m.Bodies) == before; gone[i] {
			m.loosen(s, Buried)
		} else if left != s.sound {
			m.tally(s.part, Carved, s.Points[0])
		}
	}
	return nil
}

func (m *mender) tallyTurned(s *shell) {
	for _, f := range s.Faces {
		if f.Facet.IsBack() && m.Origins[f.Facet/2] >= 0 && !s.sheet {
			m.tally(s.part, Turned, s.Triangle(f).Middle())
		}
	}
}

// Cutter returns a closed solid grown by a distance, in general position and not crossing itself; or nil.
// Grown, it leaves no film where its faces lie in the plane of another's. Its faces are new ones if fresh is set.
func (t *Thing) Cutter(s *solid.Solid, by, shake float64, fresh bool, r *geom.Random) *solid.Solid {
	grown := s.Grown(by, shake, r)
	for i := range grown.Faces {
		if fresh {
			grown.Faces[i].Facet = t.NewFacet(-1)
		}
	}
	if cutter, ok := solid.Untangle(grown); ok {
		return cutter
	}
	return nil
}

// carve returns what of a solid is outside a shell, whose cutter it makes if need be.
func (m *mender) carve(s *solid.Solid, by *shell, cutter **solid.Solid) (*solid.Solid, bool) {
	for try := range 6 {
		if *cutter == nil || try > 0 {
			if *cutter = m.Cutter(by.Solid, m.hair*m.random.Range(1, 2), m.hair/30, true, &m.random); *cutter == nil {
				continue
			}
		}
		if try >= 2 {
			s = solid.Shaken(s, m.hair/10, &m.random)
		}
		in, out, ok := solid.Split(s, *cutter)
		switch {
		case !ok:
			continue
		case len(in.Faces) == 0 || IsFilm(in, 3*m.hair) && in.Volume() < 0.002*s.Volume(): // they only touch
			return s, true
		}
		return out, true
	}
	return nil, false
}

// hollow takes an inside-out shell out of another, if it is that one's inner wall.
func (m *mender) hollow(around, s *shell) bool {
	for i := 0; i < len(s.Faces); i += 1 + len(s.Faces)/64 {
		if t := s.Triangle(s.Faces[i]); !around.sound.Contains(t.Middle().Sub(t.Normal().Unit().Scale(3 * m.hair))) {
			return false
		}
	}
	for range 5 {
		if cutter := m.Cutter(s.Solid, m.hair*m.random.Range(1, 2), m.hair/30, false, &m.random); cutter != nil {
			if _, out, ok := solid.Split(around.sound, cutter); ok && len(out.Faces) > 0 {
				around.sound = out
				around.Solid, around.triangles = around.sound, append(around.triangles, s.triangles...)
				return true
			}
		}
	}
	return false
}
