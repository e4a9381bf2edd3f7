package shadow

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
)

// sample is what one ray from the sun meets. Heights count from the map's base.
type sample struct {
	top    float32 // the highest surface
	caster uint32  // whose that is, from 1
	other  float32 // the highest surface of any other caster
	enough float32 // a surface above this hides all that asks about the ray
}

// question asks about the four rays around a point.
type question struct {
	first  int32
	height float32
}

// depthMap is the casters as the sun sees them. The questions come first, so that drawing can skip the rays that
// nothing asks about and those that are already blocked. Under a jungle's roof that is most of the triangles.
type depthMap struct {
	origin  geom.Vec3 // the first sample and the base height, in the sun's picture
	size    image.Rectangle
	samples []sample
	open    []uint64          // a bit for each ray that is still in question, in strips 64 rays wide
	numbers map[uint64]uint32 // the casters', by ID
	points  []raster.Point
	heights []float32
}

func (d *depthMap) reset(samples image.Rectangle, lowest float64) {
	d.origin = geom.Vec3{X: float64(samples.Min.X), Y: float64(samples.Min.Y), Z: lowest - 1}
	d.size, d.numbers = samples.Sub(samples.Min), map[uint64]uint32{}
	d.samples = append(d.samples[:0], make([]sample, d.size.Dx()*d.size.Dy())...)
	d.open = append(d.open[:0], make([]uint64, (d.size.Dx()/64+2)*d.size.Dy())...)
}

func (d *depthMap) rays(q question) [4]*sample {
	first, second := d.samples[q.first:][:2], d.samples[int(q.first)+d.size.Max.X:][:2]
	return [4]*sample{&first[0], &first[1], &second[0], &second[1]}
}

// ask takes a point of the sun's picture. A caster that asks needs its rays drawn in full, to tell itself from others.
func (d *depthMap) ask(p geom.Vec3, byCaster bool) question {
	const clearance = 0.03 // metres; a floor does not shade what stands on it
	p = p.Sub(d.origin)
	q := question{int32(int(p.Y-0.5)*d.size.Max.X + int(p.X-0.5)), float32(p.Z + clearance)}
	enough := q.height
	if byCaster {
		enough = math.MaxFloat32
	}
	for _, s := range d.rays(q) {
		if enough > s.enough {
			s.enough = enough
		}
	}
	return q
}

// hidden returns how many of a question's rays meet a caster above it. The caster numbered self does not count.
func (d *depthMap) hidden(q question, self uint32) int {
	count := 0
	for _, s := range d.rays(q) {
		highest := s.top
		if s.caster == self {
			highest = s.other
		}
		count += int(math.Float32bits(q.height-highest) >> 31)
	}
	return count
}

func (d *depthMap) draw(sun *Sun, casters []Caster) {
	for y := range d.size.Max.Y {
		for x, s := range d.samples[y*d.size.Max.X:][:d.size.Max.X] {
			if s.enough > 0 {
				d.open[x>>6*d.size.Max.Y+y] |= 1 << (x & 63)
			}
		}
	}
	for i := range casters {
		if d.numbers[casters[i].ID] == 0 {
			d.numbers[casters[i].ID] = uint32(i + 1)
		}
		m := casters[i].Model
		toMap := sun.view.After(casters[i].Place)
		toMap.Origin = toMap.Origin.Sub(d.origin)
		d.project(m.mesh.Positions, &toMap)
		for j, cutout := range m.cutouts() {
			d.drawPart(m.mesh.Parts[j].Indices, m.mesh.UVs, cutout, d.numbers[casters[i].ID])
		}
	}
}

func (d *depthMap) project(positions [][3]float32, toMap *geom.Transform) {
	count := len(positions)
	points, heights := slices.Grow(d.points[:0], count)[:count], slices.Grow(d.heights[:0], count)[:count]
	m := *toMap
	for i := range positions {
		x, y, z := float64(positions[i][0]), float64(positions[i][1]), float64(positions[i][2])
		points[i].X = raster.SnapOne(float64(m.X.X*x) + float64(m.Y.X*y) + float64(m.Z.X*z) + m.Origin.X)
		points[i].Y = raster.SnapOne(float64(m.X.Y*x) + float64(m.Y.Y*y) + float64(m.Z.Y*z) + m.Origin.Y)
		heights[i] = float32(float64(m.X.Z*x) + float64(m.Y.Z*y) + float64(m.Z.Z*z) + m.Origin.Z)
	}
	d.points, d.heights = points, heights
}

// openRays returns a bit for each of up to 64 rays in a row, from x on.
func (d *depthMap) openRays(x, y int) uint64 {
	i := x>>6*d.size.Max.Y + y
	return d.open[i]>>(x&63) | d.open[i+d.size.Max.Y]<<1<<(63-x&63)
}

func (d *depthMap) drawPart(indices []uint32, uvs [][2]float32, cutout *raster.Cutout, caster uint32) {
	var t raster.Triangle
	points := d.points
	for ; len(indices) >= 3; indices = indices[3:] {
		a, b, c := indices[0], indices[1], indices[2]
		x0, x1 := raster.Between(points[a].X, points[b].X, points[c].X, d.size.Max.X)
		y0, y1 := raster.Between(points[a].Y, points[b].Y, points[c].Y, d.size.Max.Y)
		if (x0-x1)&(y0-y1) >= 0 {
			continue
		}
		if x1-x0 < 64 {
			var open uint64
			for y := y0; y < y1; y++ {
				open |= d.openRays(x0, y)
			}
			if open&(1<<(x1-x0)-1) == 0 {
				continue
			}
		}
		if t.Setup(points[a], points[b], points[c], d.size) {
			d.fill(&t, (*[3]uint32)(indices), uvs, cutout, caster)
		}
	}
}

func (d *depthMap) fill(t *raster.Triangle, corners *[3]uint32, uvs [][2]float32, cutout *raster.Cutout, caster uint32) {
	a, b, c := corners[0], corners[1], corners[2]
	for y := t.Bounds.Min.Y; y < t.Bounds.Max.Y; y++ {
		for start := t.Bounds.Min.X; start < t.Bounds.Max.X; start += 64 {
			open := d.openRays(start, y) & (^uint64(0) >> max(64-(t.Bounds.Max.X-start), 0))
			for covered := t.Covered(start, y, open); covered != 0; covered &= covered - 1 {
				x := start + bits.TrailingZeros64(covered)
				wb, wc := t.Weights(x, y)
				if cutout != nil && !cutout.Solid(raster.Blend(uvs[a][0], uvs[b][0], uvs[c][0], wb, wc), raster.Blend(uvs[a][1], uvs[b][1], uvs[c][1], wb, wc)) {
					continue
				}
				s := &d.samples[y*d.size.Max.X+x]
				if s.add(raster.Blend(d.heights[a], d.heights[b], d.heights[c], wb, wc), caster); s.top > s.enough {
					d.open[x>>6*d.size.Max.Y+y] &^= 1 << (x & 63)
				}
			}
		}
	}
}

func (s *sample) add(height float32, caster uint32) {
	switch {
	case height > s.top && s.caster == caster:
		s.top = height
	case height > s.top:
		s.top, s.caster, s.other = height, caster, s.top
	case height > s.other && s.caster != caster:
		s.other = height
	}
}
