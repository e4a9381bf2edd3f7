package mend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// maxRim is the most corners of a hole that is capped flat. A longer one gets a fan, which takes no search.
const maxRim = 2000

// maxBentRim is the most corners of one whose least cap is searched for, in n³ steps.
const maxBentRim = 64

// closeAll returns the shells that could be closed and untangled, all facing outward.
func (m *mender) closeAll(ctx context.Context, shells []*shell) (closed []*shell, err error) {
	for _, s := range m.pairAll(shells) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.rims != nil && !m.cap(s) {
			m.thicken(s)
		}
		if s.inward = s.Volume() < 0; s.inward {
			s.Flip()
		}
		if s.sound = m.untangle(s); s.sound == nil || IsFilm(s.sound, m.hair/4) {
			m.loosen(s, Tangled)
			continue
		}
		s.volume = s.sound.Volume()
		closed = append(closed, s)
	}
	return closed, nil
}

// IsFilm reports whether a solid is, on the whole, no thicker than a distance.
func IsFilm(s *solid.Solid, thickness float64) bool { return 2*s.Volume() <= thickness*s.Area() }

func (m *mender) untangle(s *shell) *solid.Solid {
	shaken := &solid.Solid{Points: slices.Clone(s.Points), Faces: s.Faces}
	for i, p := range s.Points {
		shaken.Points[i] = p.Add(solid.Jitter(&m.random).Scale(m.hair / 100))
	}
	if same, ok := solid.Untangle(shaken); same == shaken && ok {
		return s.Solid
	} else if same == shaken {
		return nil
	}
	for range 4 {
		// Grown a little, faces that lie against one another overlap cleanly.
		if outer, ok := solid.Untangle(s.Grown(m.hair/3, m.hair/30, &m.random)); ok {
			if !s.sheet {
				m.tally(s.part, Untangled, s.Points[0])
			}
			return outer
		}
	}
	return nil
}

// isHoled reports whether the texture cuts holes in much of a shell.
func (m *mender) isHoled(s *shell) bool {
	holed := 0
	for _, t := range s.triangles {
		if m.triangles[t].Holed {
			holed++
		}
	}
	return 4*holed > len(s.triangles)
}

// hole is a rim's place.
type hole struct {
	rim            []int32
	middle, normal vec // the normal is as long as twice the area
}

func (s *shell) holes() []hole {
	holes := make([]hole, len(s.rims))
	for i, rim := range s.rims {
		h := hole{rim: rim}
		for k, v := range rim {
			h.middle = h.middle.Add(s.Points[v].Scale(1 / float64(len(rim))))
			h.normal = h.normal.Add(solid.Triangle{s.Points[rim[0]], s.Points[v], s.Points[rim[(k+1)%len(rim)]]}.Normal())
		}
		holes[i] = h
	}
	slices.SortStableFunc(holes, func(a, b hole) int { return cmp.Compare(b.normal.Len(), a.normal.Len()) })
	return holes
}

// cap closes a shell's holes, unless it is more like a sheet than like a solid with holes in it.
func (m *mender) cap(s *shell) bool {
	holes := s.holes()
	caps := &solid.Solid{Points: slices.Clone(s.Points)}
	for rest := slices.Clone(holes); len(rest) > 0; {
		rest = m.capFirst(caps, rest)
	}
	if m.closeWith(s, holes, caps) {
		return true
	}
	// Seen flat, a rim that runs round corners, as that of a beam with no bottom and no ends, is capped along the shell itself.
	if rim := holes[0].rim; len(holes) == 1 && len(rim) <= maxBentRim {
		return m.closeWith(s, holes, &solid.Solid{Points: s.Points, Faces: leastCap(s.Points, rim)})
	}
	return false
}

// leastCap spans a rim with the triangles of least area, by Barequet and Sharir's dynamic programme.
func leastCap(points []vec, rim []int32) (faces []solid.Face) {
	n := len(rim)
	areas, apexes := make([]float64, n*n), make([]int, n*n) // of the rim from i to j, closed by a chord
	for i := n - 3; i >= 0; i-- {
		for j := i + 2; j < n; j++ {
			areas[i*n+j] = math.Inf(1)
			for k := i + 1; k < j; k++ {
				if area := areas[i*n+k] + areas[k*n+j] + (solid.Triangle{points[rim[i]], points[rim[k]], points[rim[j]]}).Area(); area < areas[i*n+j] {
					areas[i*n+j], apexes[i*n+j] = area, k
				}
			}
		}
	}
	for open := [][2]int{{0, n - 1}}; len(open) > 0; open = open[1:] {
		if i, j := open[0][0], open[0][1]; j > i+1 {
			k := apexes[i*n+j]
			faces, open = append(faces, solid.Face{V: [3]int32{rim[i], rim[k], rim[j]}}), append(open, [2]int{i, k}, [2]int{k, j})
		}
	}
	return faces
}

// closeWith adds caps to a shell, if that makes a solid of it.
func (m *mender) closeWith(s *shell, holes []hole, caps *solid.Solid) bool {
	whole := &solid.Solid{Points: caps.Points, Faces: slices.Concat(s.Faces, caps.Faces)}
	own, added, volume := s.Area(), caps.Area(), math.Abs(whole.Volume())
	largest := holes[0].normal.Len()
	tube := len(holes) > 1 && holes[1].normal.Len() > 0.4*largest
	standing := holes[0].normal.Y < -0.9*largest && holes[0].middle.Y < 0.01*math.Sqrt(own)
	plump := volume > 0.02*added*math.Sqrt(added)
	if isSolid := added < 0.4*own || plump && (added < 0.62*own || tube || standing); !isSolid || volume <= m.hair*own {
		return false
	}
	for i := len(s.Faces); i < len(whole.Faces); i++ {
		whole.Faces[i].Facet = m.NewFacet(-1)
	}
	for _, h := range holes {
		m.tally(s.part, Capped, h.middle)
	}
	s.Solid, s.rims = whole, nil
	return true
}

// capFirst caps the first hole, leaving out any rims that lie inside it as a pipe's bore does, and returns the rest.
func (m *mender) capFirst(caps *solid.Solid, holes []hole) (rest []hole) {
	first := holes[0]
	frame := solid.FrameOf(first.normal, solid.World[0])
	flatten := func(h hole) (loop []solid.Corner, depth float64) {
		for _, v := range h.rim {
			p := frame.Local(caps.Points[v].Sub(first.middle))
			loop, depth = append(loop, solid.Corner{ID: v, X: p.X, Y: p.Y}), max(depth, math.Abs(p.Z))
		}
		return loop, depth
	}
	outline, _ := flatten(first)
	loops, corners := [][]solid.Corner{outline}, len(outline)
	if len(holes) <= 256 {
		for _, h := range holes[1:] {
			if loop, depth := flatten(h); h.normal.Dot(first.normal) < 0 && depth < 50*m.hair && solid.Encloses(outline, loop[0]) {
				loops, corners = append(loops, loop), corners+len(loop)
			} else {
				rest = append(rest, h)
			}
		}
	}
	if len(loops) == 1 {
		rest = holes[1:]
	}
	if corners <= maxRim {
		if faces, sound := new(solid.Filler).Fill(caps.Faces, loops, 0); sound {
			caps.Faces = faces
			return rest
		}
	}
	hub := int32(len(caps.Points))
	caps.Points = append(caps.Points, first.middle)
	for k, v := range first.rim {
		caps.Faces = append(caps.Faces, solid.Face{V: [3]int32{hub, v, first.rim[(k+1)%len(first.rim)]}})
	}
	return holes[1:]
}

// width is about the distance across a sheet, the short way.
func (s *shell) width() float64 {
	length := 0.0
	for _, rim := range s.rims {
		for k, v := range rim {
			length += s.Points[v].Sub(s.Points[rim[(k+1)%len(rim)]]).Len()
		}
	}
	return min(4*s.Area()/length, math.Sqrt(s.Area()))
}

// thicken gives a sheet a back: the one that it was modelled with, or else one that looks like its front.
func (m *mender) thicken(s *shell) {
	width := s.width()
	thickness := min(cmp.Or(m.parts[s.part].Thickness, width/50), width/4)
	back := s.Grown(-max(thickness, 4*m.hair), 0, &m.random)
	for i, f := range back.Faces {
		own := m.Origins[f.Facet/2]
		switch twin, twoSided := m.behind[own]; {
		case !twoSided:
			back.Faces[i].Facet = m.NewFacet(own) | f.Facet&1
		case f.Facet&1 == 0:
			back.Faces[i].Facet = m.NewFacet(twin).Back()
		default: // it was turned, so it is the back
			s.Faces[i].Facet, back.Faces[i].Facet = m.NewFacet(twin), m.NewFacet(own).Back()
		}
	}
	back.Flip()
	m.tally(s.part, Thickened, s.Points[0])
	m.join(s, back, disjoint.New[int32](len(s.Points)))
	s.sheet = true
}

// join adds a back to a shell, and walls from each point of its rims to that point's partner.
func (m *mender) join(s *shell, back *solid.Solid, partners []int32) {
	first := int32(len(s.Points))
	s.Add(back)
	for _, rim := range s.rims {
		for k, a := range rim {
			b := rim[(k+1)%len(rim)]
			c, d := first+partners[b], first+partners[a]
			s.Faces = append(s.Faces, solid.Face{V: [3]int32{a, b, c}, Facet: m.NewFacet(-1)}, solid.Face{V: [3]int32{a, c, d}, Facet: m.NewFacet(-1)})
		}
	}
	s.rims = nil
}

// pairAll joins the open shells that are the two sides of one wall or pipe.
func (m *mender) pairAll(shells []*shell) []*shell {
	boxes := make([]geom.Box, len(shells))
	for i, s := range shells {
		boxes[i] = solid.World.Box(s.Points)
	}
	tree, gone := solid.NewTree(boxes), make([]bool, len(shells))
	var near []int32
	for i, s := range shells {
		if gone[i] || s.rims == nil {
			continue
		}
		best, reach := int32(-1), s.width()/4
		var partners []int32
		near = tree.Touching(boxes[i].Grow(reach), near[:0])
		for _, j := range near {
			other := shells[j]
			if int(j) == i || gone[j] || len(other.rims) != len(s.rims) || m.parts[other.part].Family != m.parts[s.part].Family ||
				boxes[i].Min.Sub(boxes[j].Min).Len() > 2*reach || boxes[i].Max.Sub(boxes[j].Max).Len() > 2*reach {
				continue
			}
			if found, gap := s.behind(other, reach); found != nil {
				best, reach, partners = j, gap, found
			}
		}
		if best >= 0 {
			m.tally(s.part, Paired, s.Points[0])
			m.join(s, shells[best].Solid, partners)
			s.triangles, gone[best] = append(s.triangles, shells[best].triangles...), true
		}
	}
	var left []*shell
	for i, s := range shells {
		if !gone[i] {
			left = append(left, s)
		}
	}
	return left
}

// behind returns the point of another shell's rims that lies behind each of this one's, and the widest gap.
// It returns nil unless the rims match, within reach.
func (s *shell) behind(other *shell, reach float64) (partners []int32, widest float64) {
	partners = make([]int32, len(s.Points))
	outward, taken, depth := s.Outward(), make([]bool, len(other.rims)), 0.0
	for _, rim := range s.rims {
		match, start, nearest := -1, 0, reach
		for i, candidate := range other.rims {
			for k := 0; k < len(rim) && len(candidate) == len(rim) && !taken[i]; k++ {
				if d := other.Points[candidate[k]].Sub(s.Points[rim[0]]).Len(); d < nearest {
					match, start, nearest = i, k, d
				}
			}
		}
		if match < 0 {
			return nil, 0
		}
		taken[match] = true
		for k, v := range rim {
			partners[v] = other.rims[match][(start+len(rim)-k)%len(rim)]
			gap := s.Points[v].Sub(other.Points[partners[v]])
			widest, depth = max(widest, gap.Len()), depth+gap.Dot(outward[v])
		}
	}
	if widest >= reach || depth <= 0 {
		return nil, 0
	}
	return partners, widest
}
