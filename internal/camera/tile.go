package camera

import (
	"image"
	"math"

	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
	"github.com/scatter/scatter/lod"
)

// blockSide is the side of the squares by which hidden instances are skipped.
const (
	blockSide = 8
	blocks    = tileSide / blockSide
)

// tile is a worker's piece of a picture. Depth is kept as nearness, 1/depth, which is linear across a triangle.
type tile struct {
	*pass
	bounds   image.Rectangle
	nearness [tileSide * tileSide]float32
	seen     [tileSide * tileSide]uint32 // in surfaces
	surfaces []surface                   // the first is the sky
	dither   [tileSide * tileSide]uint8
	// farthest holds, for each block, the index of a sample that was its farthest when last looked for.
	farthest [blocks * blocks]int32
	// surfaceAt is the water's nearness in each row. A mirror shows only what lies beyond it.
	surfaceAt [tileSide]float32

	points  []geom.Vec3
	snapped []raster.Point
}

// plane is a value that is linear across the tile.
type plane struct{ origin, perX, perY float64 }

func (p *plane) at(x, y float64) float64 { return p.origin + p.perX*x + p.perY*y }

// surface is a triangle that some sample saw.
type surface struct {
	*instance
	face *raster.Face
	// b and c are the shares of its second and third corners, times the nearness.
	b, c plane
	// spread times the depth cubed is the area in UV space that a sample covers.
	spread float32
}

func (t *tile) clear(bounds image.Rectangle) {
	t.bounds, t.surfaces = bounds, append(t.surfaces[:0], surface{})
	clear(t.seen[:])
	for y := range tileSide {
		for x := range tileSide {
			t.nearness[y*tileSide+x] = 0
			if x >= bounds.Dx() || y >= bounds.Dy() {
				t.nearness[y*tileSide+x] = math.MaxFloat32
			}
			t.dither[y*tileSide+x] = uint8(lod.Dither(bounds.Min.X+x, bounds.Min.Y+y) * 256)
		}
		t.surfaceAt[y] = math.MaxFloat32
		if t.mirror {
			t.surfaceAt[y] = float32(t.lens.ray(0, float64(bounds.Min.Y+y)+0.5).Y / (t.ground.Water - t.lens.eye.Y))
		}
	}
	for i := range t.farthest {
		t.farthest[i] = int32((i/blocks*tileSide + i%blocks) * blockSide)
	}
}

// hidden reports whether all the samples in bounds already see something nearer than nearness.
func (t *tile) hidden(bounds image.Rectangle, nearness float32) bool {
	bounds = bounds.Intersect(t.bounds).Sub(t.bounds.Min)
	for row := bounds.Min.Y / blockSide; row*blockSide < bounds.Max.Y; row++ {
		for column := bounds.Min.X / blockSide; column*blockSide < bounds.Max.X; column++ {
			block := row*blocks + column
			if t.nearness[t.farthest[block]] < nearness {
				return false
			}
			least := t.farthest[block]
			for y := range blockSide {
				first := (row*blockSide+y)*tileSide + column*blockSide
				for x, value := range t.nearness[first : first+blockSide] {
					if value < t.nearness[least] {
						least = int32(first + x)
					}
				}
			}
			if t.farthest[block] = least; t.nearness[least] < nearness {
				return false
			}
		}
	}
	return true
}

// offscreen marks a point whose triangles must be clipped.
var offscreen = raster.Point{X: math.MinInt32}

func (t *tile) drawInstance(in *instance) {
	if t.hidden(in.bounds, float32(1/in.depth)) {
		return
	}
	t.points, t.snapped = t.points[:0], t.snapped[:0]
	for _, position := range in.Mesh.Positions {
		p, snapped := in.place.Point(geom.From32(position)), offscreen
		if drawable(p) {
			snapped = t.lens.snap(p)
		}
		t.points, t.snapped = append(t.points, p), append(t.snapped, snapped)
	}
	var triangle raster.Triangle
	for i := range in.Faces {
		face := &in.Faces[i]
		a, b, c := t.snapped[face.Corners[0]], t.snapped[face.Corners[1]], t.snapped[face.Corners[2]]
		if a == offscreen || b == offscreen || c == offscreen {
			t.drawClipped(in, face)
		} else if triangle.Setup(a, b, c, t.bounds) {
			t.fill(&triangle, in, face)
		}
	}
}

func (t *tile) drawClipped(in *instance, face *raster.Face) {
	a, b, c := t.points[face.Corners[0]], t.points[face.Corners[1]], t.points[face.Corners[2]]
	if a.Z < nearest && b.Z < nearest && c.Z < nearest {
		return
	}
	var room [2][9]geom.Vec3
	var triangle raster.Triangle
	corners := clip(a, b, c, &room)
	for i := 2; i < len(corners); i++ {
		if triangle.Setup(t.lens.snap(corners[0]), t.lens.snap(corners[i-1]), t.lens.snap(corners[i]), t.bounds) {
			t.fill(&triangle, in, face)
		}
	}
}

// planeOf turns a vector of the lens's space into its product with the ray through each of the tile's samples.
func (t *tile) planeOf(v geom.Vec3, scale float64) plane {
	x, y := float64(t.bounds.Min.X)+0.5-t.lens.centreX, float64(t.bounds.Min.Y)+0.5-t.lens.centreY
	return plane{(v.X*x + v.Y*y + v.Z) * scale, v.X * scale, v.Y * scale}
}

// brush is what fill needs to know of a triangle at each sample.
type brush struct {
	*instance
	nearness, u, v plane // u and v are times the nearness
	holes          *raster.Material
	mip            int
	smooth         bool
	surface        uint32
}

// fill takes its values from the whole face in the lens's space, so they hold for any clipped piece of it.
func (t *tile) fill(triangle *raster.Triangle, in *instance, face *raster.Face) {
	a, b, c := t.points[face.Corners[0]], t.points[face.Corners[1]], t.points[face.Corners[2]]
	ab, ac := b.Sub(a), c.Sub(a)
	normal := ab.Cross(ac)
	volume := a.Dot(normal)
	if volume == 0 {
		return
	}
	per := 1 / volume
	toB, toC := ac.Cross(a), a.Cross(ab)
	br := brush{instance: in, nearness: t.planeOf(normal, per), surface: uint32(len(t.surfaces))}
	var spread float32
	if uvs := in.Mesh.UVs; uvs != nil {
		p, q, r := uvs[face.Corners[0]], uvs[face.Corners[1]], uvs[face.Corners[2]]
		ub, uc, vb, vc := float64(q[0]-p[0]), float64(r[0]-p[0]), float64(q[1]-p[1]), float64(r[1]-p[1])
		spread = float32(math.Abs((ub*vc - uc*vb) * per))
		if face.Material.Holes {
			br.u = t.planeOf(normal.Scale(float64(p[0])).Add(toB.Scale(ub)).Add(toC.Scale(uc)), per)
			br.v = t.planeOf(normal.Scale(float64(p[1])).Add(toB.Scale(vb)).Add(toC.Scale(vc)), per)
			depth := float32(max((a.Z+b.Z+c.Z)/3, nearest))
			area, size := spread*depth*depth*depth, face.Material.Size(0)
			br.holes, br.mip, br.smooth = face.Material, face.Material.Level(area), area*float32(size[0]*size[1]) < 0.15
		}
	}
	drawn := false
	for y := triangle.Bounds.Min.Y; y < triangle.Bounds.Max.Y; y++ {
		if x, end := triangle.Span(y); x < end {
			drawn = t.fillSpan(&br, y-t.bounds.Min.Y, x-t.bounds.Min.X, end-t.bounds.Min.X) || drawn
		}
	}
	if drawn {
		t.surfaces = append(t.surfaces, surface{in, face, t.planeOf(toB, per), t.planeOf(toC, per), spread})
	}
}

// fillSpan reports whether the triangle is now what a sample of the span sees.
func (t *tile) fillSpan(br *brush, y, x0, x1 int) (drawn bool) {
	first, x, row := y*tileSide+x0, float64(x0), float64(y)
	samples := t.nearness[first : first+x1-x0]
	start, step, most := float32(br.nearness.at(x, row)), float32(br.nearness.perX), t.surfaceAt[y]
	u0, v0, stepU, stepV := float32(br.u.at(x, row)), float32(br.v.at(x, row)), float32(br.u.perX), float32(br.v.perX)
	for i, before := range samples {
		along := float32(i)
		nearness := start + along*step
		if nearness <= before || nearness > most || uint16(t.dither[first+i])-br.from >= br.to-br.from {
			continue
		}
		if br.holes != nil {
			depth := 1 / nearness
			u, v := (u0+along*stepU)*depth, (v0+along*stepV)*depth
			if br.smooth && !br.holes.SolidSmooth(u, v, 0) || !br.smooth && !br.holes.Solid(u, v, br.mip) {
				continue
			}
		}
		samples[i], t.seen[first+i], drawn = nearness, br.surface, true
	}
	return drawn
}
