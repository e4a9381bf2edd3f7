package shadow

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
)

// height is a height above the map's base, as the bits of a float32. Above the base, they sort as the heights do.
type height = int32

func heightOf(metres float32) height { return height(math.Float32bits(metres)) }

// sample is what one ray from the sun meets.
type sample struct {
	top height // the highest surface
	// enough is the height above which a surface hides all that asks about the ray.
	// From watched on, no surface is enough, and the rest is an index of watches.
	enough height
}

const watched = 0x7e000000

// watch is the rest of a ray that a caster asks about, which must tell that caster from others.
type watch struct {
	caster uint32 // of the highest surface, from 1
	other  height // the highest surface of any other caster
}

// question asks about the four rays around a point.
type question struct {
	first  int32
	height height
}

// depthMap is the casters as the sun sees them. The questions come first, so that drawing can skip the rays that
// nothing asks about and those that are already blocked. Under a jungle's roof that is most of the triangles.
type depthMap struct {
	origin  geom.Vec3 // the first sample and the base height, in the sun's picture
	size    image.Rectangle
	samples []sample
	watches []watch
	open    []uint64          // a bit for each ray that is still in question, in strips 64 rays wide
	numbers map[uint64]uint32 // the casters', by ID
	points  []raster.Point
	heights []float32
}

func (d *depthMap) reset(samples image.Rectangle, lowest float64) {
	d.origin = geom.Vec3{X: float64(samples.Min.X), Y: float64(samples.Min.Y), Z: lowest - 1}
	d.size, d.numbers = samples.Sub(samples.Min), map[uint64]uint32{}
	d.samples = append(d.samples[:0], make([]sample, d.size.Dx()*d.size.Dy())...)
	d.watches = d.watches[:0]
	d.open = append(d.open[:0], make([]uint64, (d.size.Dx()/64+2)*d.size.Dy())...)
}

func (d *depthMap) rays(q question) (first, second *[2]sample) {
	return (*[2]sample)(d.samples[q.first:]), (*[2]sample)(d.samples[int(q.first)+d.size.Max.X:])
}

// ask takes a point of the sun's picture.
func (d *depthMap) ask(p geom.Vec3) question {
	const clearance = 0.03 // metres; a floor does not shade what stands on it
	p = p.Sub(d.origin)
	q := question{int32(int(p.Y-0.5)*d.size.Max.X + int(p.X-0.5)), heightOf(float32(p.Z + clearance))}
	a, b := d.rays(q)
	a[0].enough, a[1].enough = max(a[0].enough, q.height), max(a[1].enough, q.height)
	b[0].enough, b[1].enough = max(b[0].enough, q.height), max(b[1].enough, q.height)
	return q
}

// watch prepares a question for hiddenByOthers.
func (d *depthMap) watch(q question) {
	a, b := d.rays(q)
	for _, s := range []*sample{&a[0], &a[1], &b[0], &b[1]} {
		if s.enough < watched {
			s.enough, d.watches = watched+height(len(d.watches)), append(d.watches, watch{})
		}
	}
}

// hidden returns how many of a question's rays meet a caster above it.
func (d *depthMap) hidden(q question) int {
	a, b := d.rays(q)
	return -int((q.height-a[0].top)>>31 + (q.height-a[1].top)>>31 + (q.height-b[0].top)>>31 + (q.height-b[1].top)>>31)
}

// hiddenByOthers is hidden without the casters of one ID.
func (d *depthMap) hiddenByOthers(q question, id uint64) int {
	count := 0
	a, b := d.rays(q)
	for _, s := range []sample{a[0], a[1], b[0], b[1]} {
		if w := d.watches[s.enough-watched]; w.other > q.height || s.top > q.height && w.caster != d.numbers[id] {
			count++
		}
	}
	return count
}

func (d *depthMap) draw(sun *Sun, casters []Caster) {
	for y := range d.size.Max.Y {
		for x, s := range d.samples[y*d.size.Max.X:][:d.size.Max.X] {
			d.open[x>>6*d.size.Max.Y+y] |= uint64(uint32(-s.enough)>>31) << (x & 63)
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
				if d.add(s, heightOf(raster.Blend(d.heights[a], d.heights[b], d.heights[c], wb, wc)), caster); s.top > s.enough {
					d.open[x>>6*d.size.Max.Y+y] &^= 1 << (x & 63)
				}
			}
		}
	}
}

func (d *depthMap) add(s *sample, h height, caster uint32) {
	if s.enough >= watched {
		if w := &d.watches[s.enough-watched]; w.caster != caster {
			if w.other = max(w.other, min(h, s.top)); h > s.top {
				w.caster = caster
			}
		}
	}
	s.top = max(s.top, h)
}
