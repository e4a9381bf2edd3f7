package shadow

import (
	"image"
	"slices"
	"sync"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
	"github.com/scatter/scatter/mesh"
)

// Model is a mesh made ready to cast shadows.
type Model struct {
	// Key is a hash of the mesh.
	Key     uint64
	mesh    *mesh.Mesh
	bounds  geom.Box
	cutouts func() []*raster.Cutout // by part; made when first needed, which a build that reuses every region never does
}

// NewModel prepares a mesh.
func NewModel(m *mesh.Mesh, key uint64) *Model {
	return &Model{Key: key, mesh: m, bounds: geom.BoxOf(m.Positions), cutouts: sync.OnceValue(func() []*raster.Cutout {
		cutouts := make([]*raster.Cutout, len(m.Parts))
		for i := range m.Parts {
			cutouts[i] = raster.NewCutout(&m.Parts[i].Material)
		}
		return cutouts
	})}
}

// Caster is a placed mesh.
type Caster struct {
	Model *Model
	Place geom.Transform
	ID    uint64
}

// sample is what one ray from the sun meets: the highest surface, and the highest that belongs to another caster.
type sample struct {
	top, other float32 // heights above the map's base
	caster     uint32  // of top, from 1
}

// depthMap is the casters as the sun sees them.
type depthMap struct {
	origin  geom.Vec3 // the first sample and the base height, in the sun's picture
	size    image.Rectangle
	samples []sample // empty if there is no caster
	points  []raster.Point
	heights []float32
}

func (d *depthMap) draw(sun *Sun, samples image.Rectangle, lowest float64, casters []Caster) {
	d.samples = d.samples[:0]
	if len(casters) == 0 {
		return
	}
	d.origin = geom.Vec3{X: float64(samples.Min.X), Y: float64(samples.Min.Y), Z: lowest - 1}
	d.size = samples.Sub(samples.Min)
	d.samples = append(d.samples, make([]sample, d.size.Dx()*d.size.Dy())...)
	for i := range casters {
		m := casters[i].Model
		toMap := sun.view.After(casters[i].Place)
		toMap.Origin = toMap.Origin.Sub(d.origin)
		d.project(m.mesh.Positions, &toMap)
		for j, cutout := range m.cutouts() {
			d.drawPart(m.mesh.Parts[j].Indices, m.mesh.UVs, cutout, uint32(i+1))
		}
	}
}

func (d *depthMap) project(positions [][3]float32, toMap *geom.Transform) {
	points, heights := slices.Grow(d.points[:0], len(positions))[:len(positions)], slices.Grow(d.heights[:0], len(positions))[:len(positions)]
	for i := range positions {
		p := toMap.Vector(geom.From32(positions[i])).Add(toMap.Origin)
		points[i], heights[i] = raster.Snap(p.X, p.Y), float32(p.Z)
	}
	d.points, d.heights = points, heights
}

func (d *depthMap) drawPart(indices []uint32, uvs [][2]float32, cutout *raster.Cutout, caster uint32) {
	var t raster.Triangle
	for ; len(indices) >= 3; indices = indices[3:] {
		a, b, c := indices[0], indices[1], indices[2]
		if raster.Misses(d.points[a], d.points[b], d.points[c]) || !t.Setup(d.points[a], d.points[b], d.points[c], d.size) {
			continue
		}
		for y := t.Bounds.Min.Y; y < t.Bounds.Max.Y; y++ {
			row := d.samples[y*d.size.Max.X:]
			for x, end := t.Span(y); x < end; x++ {
				s := &row[x]
				wb, wc := t.Weights(x, y)
				height := raster.Blend(d.heights[a], d.heights[b], d.heights[c], wb, wc)
				if height <= s.other || s.caster == caster && height <= s.top {
					continue
				}
				if cutout == nil || cutout.Solid(raster.Blend(uvs[a][0], uvs[b][0], uvs[c][0], wb, wc), raster.Blend(uvs[a][1], uvs[b][1], uvs[c][1], wb, wc)) {
					s.add(height, caster)
				}
			}
		}
	}
}

func (s *sample) add(height float32, caster uint32) {
	switch {
	case s.caster == caster:
		s.top = height
	case height > s.top:
		*s = sample{height, s.top, caster}
	default:
		s.other = height
	}
}

// hidden returns how many of the four rays around a point of the sun's picture meet a caster other than self above it.
func (d *depthMap) hidden(p geom.Vec3, self uint32) int {
	if len(d.samples) == 0 {
		return 0
	}
	const clearance = 0.03 // metres; a floor does not shade what stands on it
	p = p.Sub(d.origin)
	first, height := int(p.Y-0.5)*d.size.Max.X+int(p.X-0.5), float32(p.Z+clearance)
	count := 0
	for _, i := range [4]int{first, first + 1, first + d.size.Max.X, first + d.size.Max.X + 1} {
		s := &d.samples[i]
		highest := s.top
		if self != 0 && s.caster == self {
			highest = s.other
		}
		if highest > height {
			count++
		}
	}
	return count
}
