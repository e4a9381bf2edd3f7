package shadow

import (
	"math"

	"github.com/scatter/scatter/internal/base/geom"
)

const (
	// pixelsASample is how much finer than the sun's picture a stamp is.
	pixelsASample = 1.5
	// samplesAStep is how far the rim of a plant turns, in samples, from one of its stamps to the next.
	samplesAStep = 1.6
	// finest is how many times finer again the stamps of a mesh of tiny triangles are.
	finest = 2
	// A mesh with fewer triangles is drawn as quickly as it is stamped, and its straight edges would show a stamp's pixels.
	fewestTriangles = 64
	// Past this radius in samples, a mesh would need too many stamps, and too large.
	mostRadius = 160
	// Plants that lean are seen from many rings of views, so fewer samples are already too many.
	mostLeaningRadius = 60
)

// stampKey is a mesh, and the view of it that a stamp shows.
type stampKey struct {
	mesh               uint64
	azimuth, elevation float64 // of the sun in the mesh's own frame, in degrees
	across, along      float64 // pixels a metre
}

// stamp is a depth map of a mesh. Only the sun's direction in the mesh's frame is rounded to choose one: a plant's
// place, size, stretch and roll are an affine map of its picture.
type stamp struct {
	width, height int
	// depths are 0 where the sun passes. There is room to read a word at the last.
	depths []uint8
	spans  [][2]int16 // for each spanRows rows, the columns that hold anything
	// toMesh takes a pixel's place and its depth to the mesh's frame. Depths count from a plane that runs through the
	// outline, which is the plane that stays true when the sun is not just where the stamp has it.
	toMesh geom.Transform
	plane  float64 // its depth
}

const (
	spanRows  = 4
	wordSlack = 3
	mostSide  = 1 << 14 // pixels; mostRadius keeps a stamp well under it
)

// stampFor returns the view of a caster that stands for it, or false if it is to be drawn.
func (s *Sun) stampFor(c *Caster, toPicture *geom.Transform) (stampKey, bool) {
	// Plants within a factor of two share their stamps.
	_, exponent := math.Frexp(float64(max(c.Place.X.Len(), c.Place.Y.Len()) * math.Sqrt2))
	scale := math.Ldexp(1, exponent-1)
	radius := float64(c.Model.radius * scale)
	if !c.Stamped || c.Model.triangles < fewestTriangles || radius*s.along > mostRadius*2 || radius*s.across > mostRadius || radius > 500 {
		return stampKey{}, false
	}
	// The one direction that moves nothing in the picture.
	toSun := geom.Vec3{X: toPicture.X.X, Y: toPicture.Y.X, Z: toPicture.Z.X}.Cross(geom.Vec3{X: toPicture.X.Y, Y: toPicture.Y.Y, Z: toPicture.Z.Y})
	if toPicture.Vector(toSun).Z < 0 {
		toSun = toSun.Scale(-1)
	}
	// Where the triangles are smaller than the samples, as in a palm's leaflets, less of a turn changes the shadow.
	fineness := geom.Clamp(math.Sqrt(float64(c.Model.triangles)/math.Pi)/float64(radius*s.across), 1, finest)
	// Rings of views lie a step apart, one of them at the sun's own elevation, for the plants that stand upright.
	step := min(samplesAStep/float64(radius*s.across*math.Sqrt(fineness))*(180/math.Pi), 30)
	ring := math.Floor((geom.Atan2(toSun.Y, geom.Hypot(toSun.X, toSun.Z))-s.elevation)/step + 0.5)
	if ring != 0 && radius*s.across > mostLeaningRadius {
		return stampKey{}, false
	}
	elevation := s.elevation + float64(ring*step)
	_, cos := geom.SinCos(elevation)
	views := max(math.Ceil(360*math.Abs(cos)/step), 1)
	view := math.Mod(math.Floor(geom.Atan2(toSun.X, toSun.Z)*views/360+0.5)+views, views)
	pixels := scale * fineness * pixelsASample
	return stampKey{c.Model.Key, view * 360 / views, elevation, s.across * pixels, s.along * pixels}, true
}
