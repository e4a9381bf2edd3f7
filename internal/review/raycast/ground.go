package raycast

import (
	"math"

	"github.com/scatter/scatter/internal/base/convex"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/terrain"
)

// Buried returns where the ground rises farthest above a ray, if it does at all.
func (r *Ray) Buried(ground *terrain.Terrain) (at convex.Point, found bool) {
	end, deepest := r.At(r.length), 0.0
	for share := range ground.Creases(r.origin.X, r.origin.Z, end.X, end.Z) {
		p := r.At(share * r.length)
		if depth := ground.Height(p.X, p.Z) - p.Y; depth > deepest {
			at, deepest = convex.Under(p), depth
		}
	}
	return at, deepest > 0
}

// Relief is a terrain made ready for rays. Outside the level the ground runs on at the height of its edge.
type Relief struct {
	*terrain.Terrain
	// steepest has, for each block of the ground, the greatest rise a metre within a block's side of it.
	steepest             []float32
	columns, rows        int
	perBlockX, perBlockZ float64
	side, square         float64 // the shorter side of a block, and of a square
	highest              float64
}

const blockSquares = 8

// NewRelief keeps t.
func NewRelief(t *terrain.Terrain) *Relief {
	squaresX, squaresZ := t.Squares()
	stepX, stepZ := t.Spacing()
	g := &Relief{
		Terrain: t, columns: (squaresX + blockSquares - 1) / blockSquares, rows: (squaresZ + blockSquares - 1) / blockSquares,
		perBlockX: 1 / (stepX * blockSquares), perBlockZ: 1 / (stepZ * blockSquares), side: min(stepX, stepZ) * blockSquares, square: min(stepX, stepZ),
	}
	_, g.highest = t.RangeOfSquares(0, 0, squaresX, squaresZ)
	own := make([]float32, g.columns*g.rows)
	for q := range squaresZ {
		for p := range squaresX {
			a, b, c, d := t.Corner(p, q), t.Corner(p+1, q), t.Corner(p, q+1), t.Corner(p+1, q+1)
			rise := geom.Hypot(max(math.Abs(b-a), math.Abs(d-c))/stepX, max(math.Abs(c-a), math.Abs(d-b))/stepZ)
			block := &own[q/blockSquares*g.columns+p/blockSquares]
			*block = max(*block, float32(rise*1.001))
		}
	}
	g.steepest = make([]float32, len(own))
	for i := range own {
		for row := max(0, i/g.columns-1); row <= min(g.rows-1, i/g.columns+1); row++ {
			for column := max(0, i%g.columns-1); column <= min(g.columns-1, i%g.columns+1); column++ {
				g.steepest[i] = max(g.steepest[i], own[row*g.columns+column])
			}
		}
	}
	return g
}

// Closest returns where a ray first goes under the ground: at once, if it starts there.
// It strides as far as the slopes nearby could not close the gap, and near the ground looks at each triangle.
func (g *Relief) Closest(r *Ray) (Hit, bool) {
	flat := geom.Hypot(r.direction.X, r.direction.Z)
	for distance := 0.0; distance < r.length; {
		p := r.At(distance)
		if p.Y > g.highest { // only the part of the ray below every hilltop needs a look
			if distance += (p.Y - g.highest) / -r.direction.Y; r.direction.Y >= 0 || distance >= r.length {
				break
			}
			p = r.At(distance)
		}
		gap := p.Y - g.Height(p.X, p.Z)
		if gap < 0 {
			return g.hit(r, distance), true
		}
		block := geom.Clamp(int(p.Z*g.perBlockZ), 0, g.rows-1)*g.columns + geom.Clamp(int(p.X*g.perBlockX), 0, g.columns-1)
		stride := g.side / flat
		if closing := float64(float64(g.steepest[block])*flat) - r.direction.Y; gap < stride*closing {
			stride = gap / closing
		}
		if stride*flat < g.square && distance+stride < r.length {
			stride = min(g.square/flat, r.length-distance)
			if share, found := g.crossing(p, r.At(distance+stride), gap); found {
				return g.hit(r, distance+float64(share*stride)), true
			}
		}
		distance += stride
	}
	return Hit{}, false
}

// crossing returns the share of the way at which a segment that starts above the ground first goes under it.
func (g *Relief) crossing(from, to geom.Vec3, gap float64) (share float64, found bool) {
	above := func(share float64) float64 {
		p := from.Lerp(to, share)
		return p.Y - g.Height(p.X, p.Z)
	}
	under, depth := 1.0, -above(1)
	for crease := range g.Creases(from.X, from.Z, to.X, to.Z) {
		if depth > 0 && crease >= under {
			continue
		}
		if here := above(crease); here < 0 {
			under, depth = crease, -here
		}
	}
	if depth <= 0 {
		return 0, false
	}
	for crease := range g.Creases(from.X, from.Z, to.X, to.Z) {
		if share < crease && crease < under {
			share, gap = crease, above(crease)
		}
	}
	return geom.Lerp(share, under, gap/(gap+depth)), true
}

func (g *Relief) hit(r *Ray, distance float64) Hit {
	p := r.At(distance)
	_, riseX, riseZ := g.At(p.X, p.Z)
	return Hit{distance, p, geom.Vec3{X: -riseX, Y: 1, Z: -riseZ}.Unit(), false, Ground, 0}
}
