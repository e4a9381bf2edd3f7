package cut

import (
	"fmt"
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/mend"
	"github.com/scatter/scatter/internal/fracture/solid"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/mesh"
)

// source is a triangle of one of the parts.
type source struct {
	part, material int32
	corners        [3]uint32
}

func (s source) in(m *mesh.Mesh) solid.Triangle {
	return solid.Triangle{geom.From32(m.Positions[s.corners[0]]), geom.From32(m.Positions[s.corners[1]]), geom.From32(m.Positions[s.corners[2]])}
}

// sourcesOf appends a mesh's triangles.
func sourcesOf(all []source, m *mesh.Mesh, part int) ([]source, error) {
	for material, p := range m.Parts {
		for _, i := range p.Indices {
			if int(i) >= len(m.Positions) {
				return nil, fmt.Errorf("a face names vertex %d of %d", i, len(m.Positions))
			}
			if at := geom.From32(m.Positions[i]); math.IsNaN(at.Len()) || math.IsInf(at.Len(), 0) {
				return nil, fmt.Errorf("vertex %d is not at a finite place", i)
			}
		}
		for i := 0; i+3 <= len(p.Indices); i += 3 {
			all = append(all, source{int32(part), int32(material), [3]uint32(p.Indices[i:])})
		}
	}
	return all, nil
}

func boxOf(triangles []mend.Triangle) geom.Box {
	box := triangles[0].At.Box()
	for _, t := range triangles {
		box = solid.Union(box, t.At.Box())
	}
	return box
}

// read checks the parts and lists their triangles.
func (b *breaker) read() error {
	solids, riders := 0, 0
	for _, p := range b.parts {
		switch {
		case !slices.Contains([]Pattern{Splinters, Chunks, Shards, Joints, Rides}, p.Pattern):
			return fmt.Errorf("%s has the unknown pattern %q", p.Name, p.Pattern)
		case p.Mesh == nil:
			return fmt.Errorf("%s has no mesh", p.Name)
		case !(p.Thickness >= 0):
			return fmt.Errorf("%s has a thickness of %g, and the least is 0", p.Name, p.Thickness)
		case p.Pattern == Rides:
			riders += p.Mesh.Triangles()
		default:
			solids += p.Mesh.Triangles()
		}
	}
	if solids > MaxTriangles {
		return fmt.Errorf("it has %d triangles to cut, and the most is %d: simplify it, or make its leaves foliage", solids, MaxTriangles)
	}
	if riders > MaxRiders {
		return fmt.Errorf("it has %d triangles of foliage, and the most is %d: simplify it", riders, MaxRiders)
	}
	b.sources = make([]source, 0, solids+riders)
	for _, rides := range [2]bool{false, true} {
		b.solids = len(b.sources)
		for i, p := range b.parts {
			var err error
			if (p.Pattern == Rides) == rides {
				if b.sources, err = sourcesOf(b.sources, p.Mesh, i); err != nil {
					return fmt.Errorf("%s: %w", p.Name, err)
				}
			}
		}
	}
	return nil
}

// mend closes the parts that do not ride, and returns their bodies.
func (b *breaker) mend() ([]*lump, error) {
	if err := b.read(); err != nil {
		return nil, err
	}
	if len(b.sources) == 0 {
		return nil, fmt.Errorf("%w: it has no triangles", ErrNothingSolid)
	}
	if b.solids == 0 {
		return nil, fmt.Errorf("%w: it is all foliage, which needs a trunk or a branch to ride on", ErrNothingSolid)
	}
	triangles := make([]mend.Triangle, b.solids)
	var holes *raster.Cutout
	for i, s := range b.sources[:b.solids] {
		m := b.parts[s.part].Mesh
		if i == 0 || s.part != b.sources[i-1].part || s.material != b.sources[i-1].material {
			if holes = nil; b.parts[s.part].Pattern != Shards { // glass is see-through, and is there all the same
				holes = raster.NewCutout(&m.Parts[s.material].Material)
			}
		}
		triangles[i] = mend.Triangle{At: s.in(m), Part: int(s.part), Holed: holes != nil && s.isHoled(m, holes)}
	}
	parts := make([]mend.Part, len(b.parts))
	for i, p := range b.parts {
		family := slices.IndexFunc(b.parts, func(q Part) bool { return q.Family == p.Family && q.Pattern == p.Pattern && q.Whole == p.Whole })
		parts[i] = mend.Part{Family: family, First: p.Whole, Thickness: p.Thickness}
	}
	box := boxOf(triangles)
	b.size, b.hair = box.Max.Sub(box.Min).Len(), mend.Hair(box)
	b.reach = max(min(b.size/500, 0.01), 20*b.hair)

	var err error
	if b.Thing, err = mend.Close(b.ctx, triangles, parts, b.hair); err != nil {
		return nil, err
	}
	b.noteMending()
	if len(b.Bodies) == 0 {
		if i := slices.IndexFunc(b.notes, func(n Note) bool { return n.Problem }); i >= 0 {
			return nil, fmt.Errorf("%w: %s", ErrNothingSolid, b.notes[i].Text)
		}
		return nil, fmt.Errorf("%w: its faces have no area", ErrNothingSolid)
	}
	lumps := make([]*lump, len(b.Bodies))
	for i, mended := range b.Bodies {
		of := newBody(mended, &b.random)
		lumps[i] = newLump(mended.Solid, of, of.frame[0])
		lumps[i].uncut = true
	}
	return lumps, nil
}

// isHoled reports whether any of a few places on the triangle is cut out.
func (s source) isHoled(m *mesh.Mesh, holes *raster.Cutout) bool {
	if len(m.UVs) < len(m.Positions) {
		return false
	}
	a, b, c := m.UVs[s.corners[0]], m.UVs[s.corners[1]], m.UVs[s.corners[2]]
	for _, w := range [...][2]float32{{.33, .33}, {.07, .08}, {.85, .07}, {.08, .85}, {.46, .09}, {.09, .46}, {.45, .46}} {
		if !holes.Solid(raster.Blend(a[0], b[0], c[0], w[0], w[1]), raster.Blend(a[1], b[1], c[1], w[0], w[1])) {
			return true
		}
	}
	return false
}
