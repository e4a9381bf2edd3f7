package cards

import (
	"image"
	"math"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/mesh"
)

// tuft returns a star of cards for fine grass, with at most so many vertices, or nil. No card can put such blades where
// they are, so fitting would merge them into a blob. Here each is drawn whole on the card nearest to it.
func (s *reference) tuft(vertices int) *mesh.Mesh {
	const mostCards, samples = 6, 3
	count := min(vertices/4, mostCards)
	views, blades := s.star(count)
	var panels []panel
	var cards []card
	var models []*raster.Model
	for i, faces := range blades {
		if len(faces) > 0 {
			model := &raster.Model{Mesh: s.high.Mesh, Bounds: s.high.Bounds, Faces: faces}
			panels, models = append(panels, s.sheetFor(model, &views[i], vertices/count/2)), append(models, model)
			cards = append(cards, panels[len(panels)-1].card)
		}
	}
	if len(cards) < 2 {
		return nil
	}
	const texelsAcross = 240
	size := s.high.Bounds.Max.Sub(s.high.Bounds.Min)
	c := layOutWithin(cards, texelsAcross/max(size.X, size.Y, size.Z), image.Pt(248, 504))
	colors, shares := raster.NewCanvas(c.size), raster.NewCanvas(c.size)
	var frame raster.Frame
	for i := range panels {
		for _, face := range panels[i].faces {
			project(models[i], c, i, &panels[i], face, samples, colors, shares, &frame)
		}
	}
	picture := colors.Image()
	m := c.mesh(1, picture, nil)
	if s.cutToCover(m, shares) < 0.85 {
		return nil // broad blades, of which the cards see too many edge on
	}
	m.Normals = newBaker(c, s, m).bladeNormals()
	return m
}

// bladeNormals is cornerNormals, unless the blades at a corner face every way. What is left of their sum is then chance, and would
// light the tuft by its yaw. So the corners' normals are spread all round, with the blades' mean rise.
func (b *baker) bladeNormals() (normals [][3]float32) {
	var rise, length, weight float64
	for _, n := range b.normals {
		rise, length, weight = rise+n.sum.Y, length+n.sum.Len(), weight+n.weight
	}
	if length >= 0.7*weight {
		return b.cornerNormals()
	}
	rise /= weight
	level := math.Sqrt(1 - square(rise))
	for i := range b.normals {
		const goldenAngle = 137.5
		sin, cos := geom.SinCos(goldenAngle * float64(i))
		normals = append(normals, geom.Vec3{X: float64(sin * level), Y: rise, Z: float64(cos * level)}.To32())
	}
	return normals
}

// star returns the views that face some cards round the middle of the plant, and the faces that each card shows.
// The cards lean by turns, so that they are seen from above too.
func (s *reference) star(count int) ([]raster.View, [][]raster.Face) {
	const lean = 18
	views, blades := make([]raster.View, count), make([][]raster.Face, count)
	for i := range views {
		views[i] = raster.Look(float64(180*i)/float64(count), float64(lean*(1-2*(i%2))))
	}
	middle := s.starMiddle()
	assign := func(faces ...*raster.Face) {
		nearest, least := 0, math.Inf(1)
		for i := range views {
			sum := 0.0
			for _, face := range faces {
				a, b, c := s.high.Corners(face)
				for _, corner := range [3]geom.Vec3{a, b, c} {
					sum += square(corner.Sub(middle).Dot(views[i].Toward))
				}
			}
			if sum < least {
				nearest, least = i, sum
			}
		}
		for _, face := range faces {
			blades[nearest] = append(blades[nearest], *face)
		}
	}
	for _, piece := range s.high.Pieces() {
		if len(piece)*count <= len(s.high.Faces) {
			assign(piece...)
			continue
		}
		for _, face := range piece { // many blades, welded at their roots
			assign(face)
		}
	}
	return views, blades
}

// starMiddle returns the point at which the cards of a star cross.
func (s *reference) starMiddle() geom.Vec3 {
	box := s.high.Bounds
	middle := box.Min.Lerp(box.Max, 0.5)
	middle.Y = geom.Lerp(box.Min.Y, box.Max.Y, 0.2)
	return middle
}

// sheetFor returns the rectangle that holds some blades in a view, as a strip of so many pairs of corners.
func (s *reference) sheetFor(blades *raster.Model, view *raster.View, pairs int) panel {
	var points [][3]float32
	for _, face := range blades.Faces {
		for _, corner := range face.Corners {
			points = append(points, blades.Mesh.Positions[corner])
		}
	}
	extent, depth := view.Extent(points), s.starMiddle().Dot(view.Toward)
	reach := s.high.Bounds.Max.Sub(s.high.Bounds.Min).Len()
	p := panel{proud: reach, depth: reach}
	for i := range pairs {
		x := geom.Lerp(extent.Min.X, extent.Max.X, float64(i)/float64(pairs-1))
		for _, y := range [2]float64{extent.Min.Y, extent.Max.Y} {
			p.corners = append(p.corners, view.Right.Scale(x).Add(view.Down.Scale(y)).Add(view.Toward.Scale(depth)))
			p.flat = append(p.flat, [2]float64{x, y})
		}
		if i > 0 {
			p.faces = append(p.faces, [3]int{2*i - 2, 2*i - 1, 2 * i}, [3]int{2*i - 1, 2*i + 1, 2 * i})
		}
	}
	return p
}

// cutToCover sets a mesh's alpha from the share of each texel that is covered, so that the mesh covers as much as the photos show.
// It returns its pixels over theirs.
func (s *reference) cutToCover(m *mesh.Mesh, shares *raster.Canvas) (ratio float64) {
	picture := m.Parts[0].Material.Texture.Image
	var frame raster.Frame
	from, to := float32(0), float32(1)
	for range 4 {
		least := geom.Lerp(from, to, 0.5)
		for texel := range len(picture.Pix) / 4 {
			picture.Pix[4*texel+3] = uint8(255 * geom.Clamp(float32(1.5*shares.Mean(texel)[3])/least-1, 0, 1))
		}
		low, drawn, wanted := raster.NewModel(m), 0, 0
		for i := 0; i < len(s.photos); i += 4 {
			s.drawAs(&s.photos[i], low, &frame)
			drawn, wanted = drawn+len(newPhoto(s.photos[i].view, &frame).hits), wanted+len(s.photos[i].hits)
		}
		if ratio = float64(drawn) / float64(max(wanted, 1)); ratio > 1 {
			from = least
		} else {
			to = least
		}
	}
	return ratio
}
