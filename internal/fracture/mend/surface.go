package mend

import (
	"cmp"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// surface is faces over the welded points. Half-edge 3f+k runs from corner k of face f to the next.
type surface struct {
	faces []solid.Face
	twins []int32 // by half-edge: that of the face on the other side, or −1
	part  int
}

func (s *surface) ends(h int32) (from, to int32) {
	v := &s.faces[h/3].V
	return v[h%3], v[(h+1)%3]
}

func (s *surface) isClosed() bool { return !slices.Contains(s.twins, -1) }

// surfaces sorts faces into those that hang together by their edges, each wound as most of its area was.
func (m *mender) surfaces(faces []solid.Face) (all []*surface) {
	whole := m.link(faces)
	if stitched := m.stitch(whole); stitched != nil {
		whole = m.link(stitched)
	}
	for _, s := range m.connected(whole) {
		if side := m.oneSide(s); side != nil {
			m.backs[m.Origins[side[0].Facet/2]] = s.faces
			all = append(all, m.connected(m.link(side))...)
		} else if m.slitFolds(s) {
			all = append(all, m.connected(s)...)
		} else {
			all = append(all, s)
		}
	}
	return all
}

// slitFolds parts the faces that lie flat against their twins, as the sides of two blocks with no bottoms do.
// It reports whether there were any.
func (m *mender) slitFolds(s *surface) (slit bool) {
	normals := make([]vec, len(s.faces))
	for i, f := range s.faces {
		normals[i] = (&solid.Solid{Points: m.points}).Triangle(f).Normal().Unit()
	}
	for h, twin := range s.twins {
		if twin >= 0 && normals[h/3].Dot(normals[twin/3]) < -1+1e-8 {
			s.twins[h], s.twins[twin], slit = -1, -1, true
		}
	}
	return slit
}

// oneSide returns half the faces of a surface that has nothing inside because it is a sheet with two sides, or nil.
func (m *mender) oneSide(s *surface) (side []solid.Face) {
	whole := solid.Solid{Points: m.points, Faces: s.faces}
	if !s.isClosed() || math.Abs(whole.Volume()) > m.hair*whole.Area() {
		return nil
	}
	seen := map[[3]int32]solid.Face{}
	for _, f := range s.faces {
		key := f.V
		slices.Sort(key[:])
		if first, known := seen[key]; !known {
			seen[key], side = f, append(side, f)
		} else {
			m.behind[m.Origins[first.Facet/2]] = m.Origins[f.Facet/2]
		}
	}
	if 2*len(side) == len(s.faces) {
		return side
	}
	front := whole.Triangle(s.faces[0]).Normal()
	side = slices.DeleteFunc(side, func(f solid.Face) bool { return whole.Triangle(f).Normal().Dot(front) <= 0 })
	if 2*len(side) != len(s.faces) {
		return nil
	}
	return side
}

func (m *mender) connected(whole *surface) []*surface {
	var all []*surface
	place := make([]int32, len(whole.faces)) // 1 more than each face's place in its surface
	turned := make([]bool, len(whole.faces))
	for start := range int32(len(whole.faces)) {
		if place[start] > 0 {
			continue
		}
		members := []int32{start}
		place[start] = 1
		for i := 0; i < len(members); i++ {
			for h := 3 * members[i]; h < 3*members[i]+3; h++ {
				twin := whole.twins[h]
				if twin < 0 {
					continue
				}
				from, _ := whole.ends(h)
				other, _ := whole.ends(twin)
				if turn := turned[h/3] != (from == other); place[twin/3] == 0 {
					members = append(members, twin/3)
					place[twin/3], turned[twin/3] = int32(len(members)), turn
				} else if turned[twin/3] != turn { // a Möbius strip: slit it
					whole.twins[h], whole.twins[twin] = -1, -1
				}
			}
		}
		all = append(all, m.extract(whole, members, place, turned))
	}
	return all
}

// extract makes a surface of some faces, turning the lesser share of their area.
func (m *mender) extract(whole *surface, members, place []int32, turned []bool) *surface {
	s := &surface{faces: make([]solid.Face, len(members)), twins: make([]int32, 3*len(members))}
	balance, areas := 0.0, map[int]float64{}
	for i, f := range members {
		t := m.origin(whole.faces[f])
		area := (&solid.Solid{Points: m.points}).Triangle(whole.faces[f]).Area()
		if areas[t.Part] += area; i == 0 || areas[t.Part] > areas[s.part] {
			s.part = t.Part
		}
		if turned[f] {
			area = -area
		}
		balance += area
	}
	turns := func(f int32) bool { return turned[f] != (balance < 0) }
	moved := func(h int32) int32 {
		switch {
		case h < 0:
			return h
		case turns(h / 3):
			return 3*(place[h/3]-1) + 2 - h%3
		}
		return 3*(place[h/3]-1) + h%3
	}
	for i, f := range members {
		if s.faces[i] = whole.faces[f]; turns(f) {
			s.faces[i] = s.faces[i].Flipped()
		}
		for h := 3 * f; h < 3*f+3; h++ {
			s.twins[moved(h)] = moved(whole.twins[h])
		}
	}
	return s
}

// link finds each half-edge's twin.
func (m *mender) link(faces []solid.Face) *surface {
	s := &surface{faces: faces, twins: make([]int32, 3*len(faces))}
	type half struct {
		edge uint64
		h    int32
	}
	halves := make([]half, len(s.twins))
	for h := range int32(len(halves)) {
		halves[h], s.twins[h] = half{solid.Edge(s.ends(h)), h}, -1
	}
	slices.SortFunc(halves, func(a, b half) int {
		if a.edge != b.edge {
			return cmp.Compare(a.edge, b.edge)
		}
		return cmp.Compare(a.h, b.h)
	})
	var fan []int32
	for i, h := range halves {
		if fan = append(fan, h.h); i+1 < len(halves) && halves[i+1].edge == h.edge {
			continue
		}
		if len(fan) == 2 {
			s.twins[fan[0]], s.twins[fan[1]] = fan[1], fan[0]
		} else if len(fan) > 2 && len(fan) <= 32 {
			m.linkFan(s, fan)
		}
		fan = fan[:0]
	}
	return s
}

// linkFan pairs the faces round a crowded edge, the narrowest wedge of solid first.
// So blocks that share an edge or a face stay apart.
func (m *mender) linkFan(s *surface, fan []int32) {
	type wedge struct {
		a, b  int32
		angle float64
	}
	var wedges []wedge
	for i, a := range fan {
		from, to := s.ends(a)
		along := m.points[to].Sub(m.points[from]).Unit()
		wing := func(h int32) vec { return m.points[s.faces[h/3].V[(h+2)%3]].Sub(m.points[from]) }
		frame := solid.FrameOf(along, wing(a))
		for _, b := range fan[:i] {
			p := frame.Local(wing(b))
			angle := geom.Atan2(-p.Y, p.X)
			if angle < 0.01 {
				angle += 360
			}
			if other, _ := s.ends(b); other == from { // one of them is flipped: only if nothing else is left
				angle = 720 + math.Abs(angle-180)
			}
			wedges = append(wedges, wedge{a, b, angle})
		}
	}
	slices.SortStableFunc(wedges, func(a, b wedge) int { return cmp.Compare(a.angle, b.angle) })
	for _, w := range wedges {
		if s.twins[w.a] < 0 && s.twins[w.b] < 0 {
			s.twins[w.a], s.twins[w.b] = w.b, w.a
		}
	}
}

// shell is a surface with points of its own, on its way to being closed.
type shell struct {
	*solid.Solid
	part      int
	rims      [][]int32 // the outlines of its holes, wound as their caps will be
	triangles []int32   // that it was made from
	sheet     bool      // its volume is made up
	inward    bool      // it was modelled inside out
	sound     *solid.Solid
	volume    float64
}

// shellOf gives each fan of faces round a point its own copy of that point, so that no rim touches itself.
func (m *mender) shellOf(s *surface) *shell {
	sets := disjoint.New[int32](len(s.twins))
	for h, twin := range s.twins {
		if twin >= 0 {
			sets.Join(int32(h), twin/3*3+(twin+1)%3)
		}
	}
	corners, count := sets.Labels()
	sh := &shell{Solid: &solid.Solid{Points: make([]vec, count), Faces: make([]solid.Face, len(s.faces))}, part: s.part}
	before := make([]int32, count) // 1 more than the point before each on a rim
	for i, f := range s.faces {
		sh.Faces[i] = solid.Face{V: [3]int32(corners[3*i:]), Facet: f.Facet}
		sh.triangles = append(sh.triangles, m.Origins[f.Facet/2])
		for k, v := range f.V {
			sh.Points[corners[3*i+k]] = m.points[v]
			if s.twins[3*i+k] < 0 {
				before[corners[3*i+(k+1)%3]] = corners[3*i+k] + 1
			}
		}
	}
	for start := range int32(count) {
		var rim []int32
		for v := start; before[v] > 0; v, before[v] = before[v]-1, 0 {
			rim = append(rim, v)
		}
		if rim != nil {
			sh.rims = append(sh.rims, rim)
		}
	}
	return sh
}
