package cards

import (
	"math"
	"slices"

	"github.com/scatter/scatter/internal/low/closed"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/mesh"
)

// standIn returns a low mesh of another make for a plant that fitted cards do not suit, or nil.
// It has exactly as many vertices as the cards, because a layout under a budget depends on that number.
func (f *fitter) standIn() (m *mesh.Mesh) {
	const smoothBelow = 0.07
	s, vertices := f.reference, verticesOf(f.cards)
	fineAbove := 0.42
	if vertices >= 32 { // so many cards can follow coarser blades
		fineAbove = 0.75
	}
	switch edges := s.edgeShare(); {
	case vertices < 4:
	case edges < smoothBelow && !slices.ContainsFunc(s.high.Faces, func(f raster.Face) bool { return f.Material.Holes }):
		// Cards that cross show as blotches on a cone or a ball, whatever their normals.
		const leeway = 0.04
		unlike := func() bool { return m != nil && s.likeness(m) < f.score()-leeway }
		if m = closed.Sketch(s.high, vertices); unlike() { // its coarse grid loses a thin trunk
			if m = closed.Make(s.high, vertices); unlike() {
				return nil
			}
		}
	case edges > fineAbove && vertices >= 8 && s.isTuft() && !slices.ContainsFunc(f.cards, func(c card) bool { return c.solid }):
		m = s.tuft(vertices)
	}
	if m == nil || !pad(m, vertices) {
		return nil
	}
	return m
}

// edgeShare returns the share of the photos' solid pixels at which a surface ends: little for a ball, and most for fine grass.
func (s *reference) edgeShare() float64 {
	const jump = 2 // units of depth
	edges, pixels := 0, 1
	for i := range s.photos {
		p := &s.photos[i]
		for j := 1; j < len(p.hits); j++ {
			if p.pixels[j] != p.pixels[j-1]+1 || math.Abs(float64(p.hits[j].Depth-p.hits[j-1].Depth))*s.scale > jump {
				edges++
			}
		}
		pixels += len(p.hits)
	}
	return float64(edges) / float64(pixels)
}

// isTuft reports whether the high mesh's faces stand, as blades do, and do not spread like fronds. A lone stalk is no tuft.
func (s *reference) isTuft() bool {
	var area, fromAbove float64
	for i := range s.high.Faces {
		a, b, c := s.high.Corners(&s.high.Faces[i])
		cross := b.Sub(a).Cross(c.Sub(a))
		area, fromAbove = area+cross.Len(), fromAbove+math.Abs(cross.Y)
	}
	size := s.high.Bounds.Max.Sub(s.high.Bounds.Min)
	return fromAbove < 0.4*area && 6*min(size.X, size.Z) > size.Y
}

// likeness returns a mesh's intersection over union with the photos, or 0 if it leaves out a part, such as a thin trunk.
func (s *reference) likeness(m *mesh.Mesh) float64 {
	const mostLost = 0.003
	low := raster.NewModel(m)
	var frame raster.Frame
	var seen coverage
	var lost float32
	for i := 0; i < len(s.photos); i += 5 {
		p := &s.photos[i]
		s.drawAs(p, low, &frame)
		drawn := newPhoto(p.view, &frame)
		seen.high, seen.low = seen.high+float32(len(p.pixels)), seen.low+float32(len(drawn.pixels))
		for _, pixel := range p.pixels {
			if drawn.solid[pixel] {
				seen.both++
			} else if drawn.openness(int(pixel)) > 1 { // the sky all round, and at the pixel itself
				lost++
			}
		}
	}
	if lost > mostLost*seen.high {
		return 0
	}
	return seen.iou()
}

// pad doubles vertices that faces share until the mesh has so many, and reports whether it has.
func pad(m *mesh.Mesh, vertices int) bool {
	used := make([]bool, len(m.Positions))
	for i, vertex := range m.Parts[0].Indices {
		if used[vertex] && len(m.Positions) < vertices {
			m.Parts[0].Indices[i] = uint32(len(m.Positions))
			m.Positions, m.Normals, m.UVs = append(m.Positions, m.Positions[vertex]), append(m.Normals, m.Normals[vertex]), append(m.UVs, m.UVs[vertex])
		}
		used[vertex] = true
	}
	return len(m.Positions) == vertices
}
