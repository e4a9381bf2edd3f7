package bake

import (
	"math"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/terrain"
	"github.com/scatter/scatter/patch"
)

// stand sets a new automatic plant on the ground, leaning with the slope. Its colour comes later, with the shadow.
func (l *layer) stand(p *patch.Plant, ground *terrain.Terrain, offset *[3]float64, entry int, x, z float64, scale, yaw float32) {
	shape := l.kindOf[entry]
	k := &l.kinds[shape]
	y, slopeX, slopeZ := ground.At(x, z)
	leanX, leanZ := float64(slopeX*k.NormalScale), float64(slopeZ*k.NormalScale)
	up := geom.Up
	if leanX != 0 || leanZ != 0 {
		up = geom.Vec3{X: -leanX, Y: 1, Z: -leanZ}.Unit()
	}
	y -= k.Sink
	if k.SinkAuto {
		y -= trunkGap(ground, x, z, k.TrunkRadius*float64(scale), leanX, leanZ)
	}
	// Field by field: copying a struct that was just filled in stalls the CPU, and this runs for every blade of grass.
	p.ID = k.species.At(x, z)
	p.Position[0], p.Position[1], p.Position[2] = float32(x-offset[0]), float32(y), float32(z-offset[2])
	p.Yaw, p.Scale, p.Stretch, p.Shape, p.Seed = yaw, scale, 1, shape, uint8(p.ID>>56)
	p.Rotation[0], p.Rotation[1], p.Rotation[2], p.Rotation[3] = packRotation(geom.Lean(float64(yaw), up))
}

// placedPlant turns a placement into a plant. It keeps the rotation that it was given, whatever the slope.
func (l *layer) placedPlant(ground *terrain.Terrain, p *placement, offset [3]float64) patch.Plant {
	shape := l.kindOf[p.Entry]
	y := p.Y
	if k := &l.kinds[shape]; p.OnGround {
		y -= k.Sink
		if k.SinkAuto {
			y -= trunkGap(ground, p.X, p.Z, k.TrunkRadius*p.Scale, 0, 0)
		}
	}
	qx, qy, qz, qw := packRotation(geom.Euler(p.Yaw, p.Pitch, p.Roll))
	return patch.Plant{
		ID: p.id, Position: [3]float32{float32(p.X - offset[0]), float32(y), float32(p.Z - offset[2])},
		Yaw: float32(p.Yaw), Scale: float32(p.Scale), Stretch: float32(p.Stretch),
		Rotation: [4]int16{qx, qy, qz, qw}, Shape: shape, Origin: patch.Origin(p.Origin), Seed: uint8(p.id >> 56),
	}
}

// trunkGap returns the widest gap between the ground and the rim of a trunk's base, which rises by lean a metre.
func trunkGap(ground *terrain.Terrain, x, z, radius, leanX, leanZ float64) float64 {
	const points = 12
	y, slopeX, slopeZ := ground.At(x, z)
	downhill, gap := geom.Atan2(leanX-slopeX, leanZ-slopeZ), 0.0
	for i := range points {
		sin, cos := geom.SinCos(downhill + float64(i*360/points))
		dx, dz := float64(sin*radius), float64(cos*radius)
		gap = max(gap, y+float64(leanX*dx)+float64(leanZ*dz)-ground.Height(x+dx, z+dz))
	}
	return gap
}

func packRotation(q geom.Quat) (x, y, z, w int16) {
	round := func(v float64) int16 { return int16(int32(float64(v*math.MaxInt16)+(1<<16+0.5)) - 1<<16) }
	return round(q.X), round(q.Y), round(q.Z), round(q.W)
}
