package patch

import (
	"slices"

	"github.com/scatter/scatter/internal/geom"
)

// Merge replaces b's contents with the plants' shapes, each in its place, reusing b's memory.
// The plants must have at most 65535 vertices between them.
func (b *Buffers) Merge(shapes []Shape, plants []Plant) {
	vertices, indices, solid := count(shapes, plants)
	b.Vertices = slices.Grow(b.Vertices[:0], vertices)[:vertices]
	b.Indices = slices.Grow(b.Indices[:0], indices)[:indices]
	b.SolidIndices = solid
	first, nextSolid, nextCut := 0, 0, solid
	for i := range plants {
		shape := &shapes[plants[i].Shape]
		placeVertices(b.Vertices[first:], shape.Vertices, &plants[i])
		nextSolid += shiftIndices(b.Indices[nextSolid:], shape.Indices[:shape.SolidIndices], uint16(first))
		nextCut += shiftIndices(b.Indices[nextCut:], shape.Indices[shape.SolidIndices:], uint16(first))
		first += len(shape.Vertices)
	}
}

func count(shapes []Shape, plants []Plant) (vertices, indices, solid int) {
	for i := range plants {
		shape := &shapes[plants[i].Shape]
		vertices, indices, solid = vertices+len(shape.Vertices), indices+len(shape.Indices), solid+shape.SolidIndices
	}
	return vertices, indices, solid
}

func shiftIndices(dst, src []uint16, first uint16) int {
	dst = dst[:len(src)]
	for i, index := range src {
		dst[i] = index + first
	}
	return len(src)
}

// matrix is a rotation, row by row.
type matrix [3][3]float32

func (m *matrix) set(q [4]int16) {
	x, y, z, w := int64(q[0]), int64(q[1]), int64(q[2]), int64(q[3])
	s := 1 / float32(x*x+y*y+z*z+w*w)
	m[0] = [3]float32{float32(w*w+x*x-y*y-z*z) * s, float32(2*(x*y-w*z)) * s, float32(2*(x*z+w*y)) * s}
	m[1] = [3]float32{float32(2*(x*y+w*z)) * s, float32(w*w-x*x+y*y-z*z) * s, float32(2*(y*z-w*x)) * s}
	m[2] = [3]float32{float32(2*(x*z-w*y)) * s, float32(2*(y*z+w*x)) * s, float32(w*w-x*x-y*y+z*z) * s}
}

func dot(row *[3]float32, x, y, z float32) float32 {
	return float32(row[0]*x) + float32(row[1]*y) + float32(row[2]*z)
}

func placeVertices(dst []Vertex, src []ShapeVertex, p *Plant) {
	var m matrix
	m.set(p.Rotation)
	width := p.Scale * p.Stretch
	dst = dst[:len(src)]
	for i := range src {
		in, out := &src[i], &dst[i]
		x, y, z := in.Position[0]*width, in.Position[1]*p.Scale, in.Position[2]*p.Scale
		out.Position[0] = dot(&m[0], x, y, z) + p.Position[0]
		out.Position[1] = dot(&m[1], x, y, z) + p.Position[1]
		out.Position[2] = dot(&m[2], x, y, z) + p.Position[2]
		x, y, z = float32(in.Normal[0]), float32(in.Normal[1]), float32(in.Normal[2])
		if p.Stretch != 1 {
			n := geom.Vec3{X: float64(x / p.Stretch), Y: float64(y), Z: float64(z)}.Unit().Scale(127)
			x, y, z = float32(n.X), float32(n.Y), float32(n.Z)
		}
		out.Normal[0] = roundNormal(dot(&m[0], x, y, z))
		out.Normal[1] = roundNormal(dot(&m[1], x, y, z))
		out.Normal[2] = roundNormal(dot(&m[2], x, y, z))
		out.Seed, out.UV, out.Tint = p.Seed, in.UV, in.Tint
		out.Color, out.Shade, out.Foot = p.Color, p.Shade, p.Position
	}
}

// roundNormal shrinks a little first, since a rounded normal can be longer than 127.
func roundNormal(v float32) int8 { return int8(int32(float32(v*0.996)+256.5) - 256) }
