// Package shadow bakes the sun's shadow on the ground, from meshes and from hills.
package shadow

import (
	"image"
	"math"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/terrain"
	"github.com/scatter/scatter/internal/world"
)

// Levels is how many shades there are. Stored as a byte, a shade is a multiple of 255/(Levels−1).
const Levels = 16

// Sun bakes any part of a level's shadow. It is safe for concurrent use.
type Sun struct {
	ground *terrain.Terrain
	relief *relief
	texel  float64
	// toward is the sun's direction on the ground plane, and tan its rise for each metre that way.
	towardX, towardZ, tan float64
	// view takes a point to the sun's picture: X and Y count samples, two to a texel, and Z is the height.
	view geom.Transform
}

// New prepares a level's sun.
func New(ground *terrain.Terrain, sun world.Sun) *Sun {
	s := &Sun{ground: ground, relief: newRelief(ground), texel: sun.Texel, towardX: 1}
	sin, cos := sun.Direction.Y, geom.Hypot(sun.Direction.X, sun.Direction.Z)
	if cos > 0 {
		s.towardX, s.towardZ = sun.Direction.X/cos, sun.Direction.Z/cos
	}
	s.tan = sin / max(cos, 1e-6)
	// Under a very low sun, samples that fine on the ground would be needlessly fine on every hillside and trunk.
	const lowestSine = 0.25
	across := 2 / sun.Texel
	along := across / max(sin, lowestSine)
	s.view = geom.Transform{
		X: geom.Vec3{X: -s.towardZ * across, Y: -s.towardX * sin * along},
		Y: geom.Vec3{Y: cos * along, Z: 1},
		Z: geom.Vec3{X: s.towardX * across, Y: -s.towardZ * sin * along},
	}
	return s
}

// Area returns the ground under a rectangle of texels.
func (s *Sun) Area(texels image.Rectangle) geom.Rect {
	at := func(i int) float64 { return float64(float64(i) * s.texel) }
	return geom.Rect{X0: at(texels.Min.X), Z0: at(texels.Min.Y), X1: at(texels.Max.X), Z1: at(texels.Max.Y)}
}

// Foot is a plant that asks how far it stands in the shadow of others.
type Foot struct {
	At    geom.Vec3
	ID    uint64 // the caster with this ID does not count
	Shade *uint8 // takes the answer
}

// Baker holds the memory for baking, for one goroutine.
type Baker struct {
	*Sun
	depth depthMap
	hills hillMap
	shade image.Gray
}

// Bake returns the shade of some texels, or nil if all are in the sun. The picture is valid until the next call.
// It also answers for the feet that stand on those texels.
func (b *Baker) Bake(texels image.Rectangle, casters []Caster, feet []Foot) *image.Gray {
	b.shade = image.Gray{Pix: b.shade.Pix[:0], Stride: texels.Dx(), Rect: texels}
	b.bake(texels, casters, feet)
	if len(b.shade.Pix) == 0 {
		return nil
	}
	return &b.shade
}

func (b *Baker) bake(texels image.Rectangle, casters []Caster, feet []Foot) {
	const mostTexels, mostSamples = 400 * 400, 2 << 20
	area := b.Area(texels)
	feet = feetIn(area, feet)
	box := b.Receiver(area, feet)
	casters = b.Touching(box, casters)
	samples := b.samplesOver(box)
	if count := texels.Dx() * texels.Dy(); count > mostTexels || count > 1 && len(casters) > 0 && samples.Dx()*samples.Dy() > mostSamples {
		first, second := halves(texels)
		b.bake(first, casters, feet)
		b.bake(second, casters, feet)
		return
	}
	b.hills.sweep(b.Sun, area)
	b.depth.draw(b.Sun, samples, box.Min.Y, casters)
	if len(casters) == 0 && !b.hills.shaded {
		return
	}
	for y := texels.Min.Y; y < texels.Max.Y; y++ {
		b.shadeRow(y, texels.Min.X, texels.Max.X)
	}
	self := make(map[uint64]uint32, len(casters))
	for i := range casters {
		self[casters[i].ID] = uint32(i + 1)
	}
	for _, foot := range feet {
		at, ground := foot.At, b.ground.Height(foot.At.X, foot.At.Z)
		at.Y = max(at.Y, ground)
		*foot.Shade = combine(b.depth.hidden(b.view.Point(at), self[foot.ID]), b.hills.at(at.X, at.Z, at.Y-ground))
	}
}

func (b *Baker) shadeRow(y, x0, x1 int) {
	z := float64((float64(y) + 0.5) * b.texel)
	for i := x0; i < x1; i++ {
		x := float64((float64(i) + 0.5) * b.texel)
		hidden, hill := 0, b.hills.at(x, z, 0)
		if hill < 1 && len(b.depth.samples) > 0 {
			hidden = b.depth.hidden(b.view.Point(geom.Vec3{X: x, Y: b.ground.Height(x, z), Z: z}), 0)
		}
		if shade := combine(hidden, hill); shade != 0 {
			if len(b.shade.Pix) == 0 {
				b.shade.Pix = append(b.shade.Pix, make([]uint8, b.shade.Rect.Dx()*b.shade.Rect.Dy())...)
			}
			b.shade.Pix[b.shade.PixOffset(i, y)] = shade
		}
	}
}

// combine takes how many of four samples meshes hide, and the share of the sun that hills hide.
func combine(hidden int, hill float64) uint8 {
	light := float64(4-hidden) * (1 - hill)
	return uint8(Levels-0.5-float64(light*((Levels-1)/4.0))) * (255 / (Levels - 1))
}

// Receiver returns a box around an area's ground and the feet on it.
func (s *Sun) Receiver(area geom.Rect, feet []Foot) geom.Box {
	low, high := s.ground.Range(area)
	for i := range feet {
		high = max(high, feet[i].At.Y)
	}
	return geom.Box{Min: geom.Vec3{X: area.X0, Y: low, Z: area.Z0}, Max: geom.Vec3{X: area.X1, Y: high, Z: area.Z1}}
}

// samplesOver returns the part of the sun's picture that any point in box is judged by.
func (s *Sun) samplesOver(box geom.Box) image.Rectangle {
	seen := s.view.Box(box)
	return image.Rect(int(math.Floor(seen.Min.X)), int(math.Floor(seen.Min.Y)), int(math.Ceil(seen.Max.X)), int(math.Ceil(seen.Max.Y))).Inset(-2)
}

// Touching returns the casters whose shadow may fall in box.
func (s *Sun) Touching(box geom.Box, casters []Caster) []Caster {
	var touching []Caster
	samples, near := s.samplesOver(box), box.Ground().Grow(4*s.texel/min(s.tan*4, 1))
	for i := range casters {
		c := &casters[i]
		if s.falls(c, box.Min.Y).Touches(near) {
			toPicture := s.view.After(c.Place)
			if seen := toPicture.Box(c.Model.bounds); seen.Max.X >= float64(samples.Min.X) && seen.Min.X <= float64(samples.Max.X) &&
				seen.Max.Y >= float64(samples.Min.Y) && seen.Min.Y <= float64(samples.Max.Y) {
				touching = append(touching, *c)
			}
		}
	}
	return touching
}

// Falls returns a rectangle around all the ground that a caster can shade.
func (s *Sun) Falls(c *Caster) geom.Rect { return s.falls(c, s.relief.lowest).Grow(4 * s.texel) }

func (s *Sun) falls(c *Caster, lowest float64) geom.Rect {
	box := c.Place.Box(c.Model.bounds)
	return s.swept(box.Ground().Grow(1e-6), -max(box.Max.Y-lowest, 0)/s.tan)
}

// swept returns the ground that area passes over when it moves toward the sun.
func (s *Sun) swept(area geom.Rect, distance float64) geom.Rect {
	return area.Union(s.moved(area, distance))
}

func (s *Sun) moved(area geom.Rect, distance float64) geom.Rect {
	dx, dz := float64(s.towardX*distance), float64(s.towardZ*distance)
	return geom.Rect{X0: area.X0 + dx, Z0: area.Z0 + dz, X1: area.X1 + dx, Z1: area.Z1 + dz}
}

func feetIn(area geom.Rect, feet []Foot) []Foot {
	var inside []Foot
	for _, foot := range feet {
		if area.Contains(foot.At.X, foot.At.Z) {
			inside = append(inside, foot)
		}
	}
	return inside
}

func halves(r image.Rectangle) (first, second image.Rectangle) {
	first, second = r, r
	if r.Dx() > r.Dy() {
		first.Max.X = r.Min.X + r.Dx()/2
		second.Min.X = first.Max.X
	} else {
		first.Max.Y = r.Min.Y + r.Dy()/2
		second.Min.Y = first.Max.Y
	}
	return first, second
}
