// Package mend makes closed solids that do not overlap out of triangles as artists leave them.
package mend

import (
	"context"
	"fmt"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

type vec = geom.Vec3

// MaxShells is the most separate surfaces in one thing.
const MaxShells = 4000

// Triangle is a face as it was modelled.
type Triangle struct {
	At    solid.Triangle
	Part  int
	Holed bool // its texture cuts holes in it
}

// Part says how to treat some of the triangles.
type Part struct {
	Family    int     // open surfaces of one family may close one another
	First     bool    // it keeps its shape where it overlaps others
	Thickness float64 // for sheets; 0 for a fiftieth of their width
}

// Body is a closed solid that hangs together.
type Body struct {
	*solid.Solid
	Part int
	// Modelled is the shell that it is a part of, before others were carved out of it.
	Modelled *solid.Solid
}

// Event is something that was done to a mesh, or could not be.
type Event int

// The events.
const (
	Doubled   Event = iota // a face was dropped, as it repeats another
	Turned                 // a face looked inward
	Stitched               // a vertex lay on another face's edge
	Capped                 // a hole was closed
	Paired                 // two surfaces, back to back, were joined at their rims
	Thickened              // a sheet was given a back
	Untangled              // a shell passed through itself
	Carved                 // a shell lost what lay inside another
	Buried                 // a shell lies wholly in another, and is loose
	Holed                  // a sheet has a texture with holes, and is loose
	Tangled                // a shell could not be closed or untangled, and is loose
	Overlaps               // a shell could not be carved, and is loose
	Events
)

// Tally is how often something happened, and where it first did.
type Tally struct {
	Count int
	At    vec
}

// Thing is the result of mending.
type Thing struct {
	Bodies []Body
	// Origins has, for each pair of solid.Facets, the triangle that it is a part of, or −1 for a new face.
	Origins []int32
	Loose   []int32         // the triangles that are in no body
	Tallies [][Events]Tally // by part
}

// NewFacet returns a facet that no face has yet.
func (t *Thing) NewFacet(origin int32) solid.Facet {
	t.Origins = append(t.Origins, origin)
	return solid.Facet(2*len(t.Origins) - 2)
}

type mender struct {
	Thing
	triangles []Triangle
	parts     []Part
	points    []vec                  // welded
	hair      float64                // points that are nearer than this are one
	backs     map[int32][]solid.Face // by a triangle of a two-sided sheet: the faces of both its sides
	behind    map[int32]int32        // by such a triangle: the one with the same corners
	random    geom.Random
}

// Hair returns the distance under which two places in a thing with these bounds are the same.
func Hair(box geom.Box) float64 {
	return max(1e-5*box.Max.Sub(box.Min).Len(), 1e-6*max(box.Min.Len(), box.Max.Len()), 1e-12)
}

// Close mends triangles, which must be finite.
func Close(ctx context.Context, triangles []Triangle, parts []Part, hair float64) (*Thing, error) {
	m := &mender{triangles: triangles, parts: parts, hair: hair, backs: map[int32][]solid.Face{}, behind: map[int32]int32{}}
	m.Tallies = make([][Events]Tally, len(parts))

	var closed, open []*surface
	sort := func(faces []solid.Face) (unclosed []*surface) {
		for _, s := range m.surfaces(faces) {
			if s.isClosed() {
				closed = append(closed, s)
			} else {
				unclosed = append(unclosed, s)
			}
		}
		return unclosed
	}
	// Each part is tried alone first, so that two closed ones stay apart though they share vertices.
	families := make([][]*surface, len(parts))
	for part, faces := range m.weld() {
		for _, batch := range m.batches(faces) {
			families[parts[part].Family] = append(families[parts[part].Family], sort(batch)...)
		}
	}
	for _, family := range families {
		if len(family) > 0 && family[0].part != family[len(family)-1].part {
			var faces []solid.Face
			for _, s := range family {
				faces = append(faces, s.faces...)
			}
			family = sort(faces)
		}
		open = append(open, family...)
	}

	var shells []*shell
	for _, s := range append(closed, m.dropBacks(open, closed)...) {
		if sh := m.shellOf(s); sh.rims != nil && m.isHoled(sh) {
			m.loosen(sh, Holed)
		} else {
			shells = append(shells, sh)
		}
	}
	if len(shells) > MaxShells {
		return nil, fmt.Errorf("it has %d separate surfaces, and the most is %d: join them, or make the small ones foliage", len(shells), MaxShells)
	}
	shells, err := m.closeAll(ctx, shells)
	if err == nil {
		err = m.carveAll(ctx, shells)
	}
	slices.Sort(m.Loose)
	m.Loose = slices.Compact(m.Loose)
	return &m.Thing, err
}

func (m *mender) tally(part int, e Event, at vec) {
	t := &m.Tallies[part][e]
	if t.Count++; t.Count == 1 {
		t.At = at
	}
}

func (m *mender) origin(f solid.Face) *Triangle { return &m.triangles[m.Origins[f.Facet/2]] }

// loosen gives up on a shell.
func (m *mender) loosen(s *shell, why Event) {
	m.tally(s.part, why, s.Points[0])
	m.Loose = append(m.Loose, s.triangles...)
	for _, t := range s.triangles {
		for _, f := range m.backs[t] {
			m.Loose = append(m.Loose, m.Origins[f.Facet/2])
		}
	}
}
