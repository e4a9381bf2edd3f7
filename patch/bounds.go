package patch

import (
	"math"

	"github.com/scatter/scatter/internal/geom"
)

// cylinder bounds a shape at any yaw.
type cylinder struct{ middle, halfHeight, radius float32 }

func cylinderOf(shape *Shape) cylinder {
	var low, high, radius float64
	for _, v := range shape.Vertices {
		p := geom.From32(v.Position)
		low, high, radius = min(low, p.Y), max(high, p.Y), max(radius, geom.Hypot(p.X, p.Z))
	}
	return cylinder{float32((low + high) / 2), float32((high - low) / 2), float32(radius)}
}

// bounds returns a box around the plants without merging them, which most patches of grass never are.
func bounds(cylinders []cylinder, plants []Plant) (low, high [3]float32) {
	const slack = 0.01 // metres; more than rounding can move a vertex
	inf := float32(math.Inf(1))
	low, high = [3]float32{inf, inf, inf}, [3]float32{-inf, -inf, -inf}
	for i := range plants {
		p := &plants[i]
		c := &cylinders[p.Shape]
		var m matrix
		m.set(p.Rotation)
		middle, halfHeight, radius := c.middle*p.Scale, c.halfHeight*p.Scale, c.radius*p.Scale
		if p.Stretch > 1 {
			radius *= p.Stretch
		}
		for axis := range 3 {
			up := m[axis][1]
			across := float32(math.Sqrt(math.Abs(float64(1.000001 - float32(up*up)))))
			centre := p.Position[axis] + float32(middle*up)
			reach := float32(halfHeight*float32(math.Abs(float64(up)))) + float32(radius*across) + slack
			if centre-reach < low[axis] {
				low[axis] = centre - reach
			}
			if centre+reach > high[axis] {
				high[axis] = centre + reach
			}
		}
	}
	return low, high
}
