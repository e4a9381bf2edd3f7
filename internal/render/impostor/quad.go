package impostor

import (
	"math"
	"math/bits"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/lod"
)

// lastFade is the share of far_distance in which the far forest dissolves.
const lastFade = 0.1

// Band is scatterFarBand: an impostor draws the pixels whose dither is at least from and under to.
func Band(layer *built.Layer, distance, seed float64) (from, to float64) {
	return lod.Fade{ViewDistance: layer.ViewDistance, FadeRange: layer.FadeRange}.Far(distance, seed),
		lod.Fade{ViewDistance: layer.FarDistance, FadeRange: lastFade}.Far(distance, seed)
}

// Quad is a plant's impostor as one camera sees it. Its corners are Middle ± Right ± Up.
type Quad struct {
	Middle, Right, Up geom.Vec3
	Turn              geom.Transform // the plant's rotation
	column, row       float64        // among its tile's pictures
	seed              float64
	tile              int
}

// QuadOf is scatterFarCorner. It reports whether anything is left of the plant.
func QuadOf(p *built.FarPlant, eye geom.Vec3, detail float64) (Quad, bool) {
	d := eye.Sub(geom.From32(p.Foot)).Len() / detail
	gone, grown := d/float64(p.Reach), d/float64(p.Spacing)
	area := float64(geom.Clamp(5-float64(5*gone*gone), 0, 1) * max(grown*grown, 1))
	middle, radii := geom.From32(p.Middle), geom.From32(p.Radii)
	toEye := eye.Sub(middle)
	if !(area > 0 && toEye.Len() > 0) {
		return Quad{}, false
	}
	sight := toEye.Unit()
	tall := power(area, min(1.25*math.Abs(sight.Y), 0.5))
	wide := min(area/tall, 2*math.Sqrt(area))

	axis := geom.Vec3{X: float64(p.Rotation[0]), Y: float64(p.Rotation[1]), Z: float64(p.Rotation[2])}.Scale(1.0 / math.MaxInt16)
	rotation := geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: math.Sqrt(max(1-axis.Dot(axis), 0))}
	q := Quad{Turn: geom.Place(geom.Vec3{}, rotation, geom.Vec3{X: 1, Y: 1, Z: 1}), seed: float64(p.Seed) / 255, tile: int(p.Tile)}
	squeezed := over(geom.Vec3{X: sight.Dot(q.Turn.X), Y: sight.Dot(q.Turn.Y), Z: sight.Dot(q.Turn.Z)}, radii)
	toward := squeezed.Unit()
	azimuth := geom.Atan2(toward.X, toward.Z+1e-9)
	q.column, q.row = azimuth/azimuthStep+views, geom.Atan2(geom.Hypot(toward.X, toward.Z), toward.Y)/elevationStep
	sin, cos := geom.SinCos(azimuth)
	right := geom.Vec3{X: cos, Z: -sin}

	nearer := min((max(tall, 1)-0.5)/squeezed.Len()/toEye.Len(), 0.5)
	side := func(v geom.Vec3, size float64) geom.Vec3 {
		v = q.Turn.Vector(times(v, radii))
		return v.Sub(sight.Scale(v.Dot(sight))).Scale(float64(size * (1 - nearer)))
	}
	q.Middle, q.Right, q.Up = middle.Lerp(eye, nearer), side(right, wide), side(toward.Cross(right), tall)
	return q, !math.IsNaN(q.Middle.Len() + q.Right.Len() + q.Up.Len())
}

// power is x to an exponent under 1, by square roots: math.Pow differs between CPUs.
func power(x, exponent float64) float64 {
	result := 1.0
	for i := 0; i < 16 && x != 1; i++ {
		x = math.Sqrt(x)
		if exponent += exponent; exponent >= 1 {
			result, exponent = float64(result*x), exponent-1
		}
	}
	return result
}

// Lookup finds a quad's texels.
type Lookup struct {
	column, row float64 // with their offsets, but for the dither
	first       int     // the lower of the two columns that it may show
	rolls       [2]struct{ sin, cos float64 }
	tileX       float64
	tileY       float64
}

// dissolve is the share of the step from one picture to the next in which both show.
const dissolve = 0.25

// Lookup prepares scatterFarUV.
func (q *Quad) Lookup(grid *built.Far) Lookup {
	l := Lookup{
		column: q.column + (1-dissolve)/2, row: q.row + float64((0.3+float64(0.4*q.seed))*(1-dissolve)), first: int(q.column),
		tileX: float64(q.tile % grid.Columns * views), tileY: float64(q.tile / grid.Columns * views),
	}
	_, above := geom.SinCos(float64(q.row * elevationStep))
	for i := range l.rolls {
		l.rolls[i].sin, l.rolls[i].cos = geom.SinCos(float64((q.column - float64(l.first+i)) * azimuthStep * above))
	}
	return l
}

// At is scatterFarUV, counted in pictures from the atlas's corner. dither is that of the pixel with its x and y swapped.
func (l *Lookup) At(x, y, dither float64) (u, v float64) {
	column, row := int(l.column+float64(dither*dissolve)), min(int(l.row+float64(dither*dissolve)), views-1)
	roll := &l.rolls[column-l.first]
	x, y = float64(x*roll.cos)-float64(y*roll.sin), float64(y*roll.cos)+float64(x*roll.sin)
	return l.tileX + float64(column%views) + float64((1+x)/2), l.tileY + float64(row) + float64((1-y)/2)
}

// Level is scatterFarLevel, rounded, for a quad that covers this many pixels.
func Level(grid *built.Far, pixels float64) int {
	texels := min(float64(grid.Side*grid.Side)/pixels, 1<<20)
	return min(bits.Len(uint(texels))/2, bits.Len(uint(grid.Side/built.FarLeastSide))-1)
}
