package lod

import (
	"errors"
	"fmt"

	"github.com/scatter/scatter/internal/cards"
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/raster"
	"github.com/scatter/scatter/internal/silhouette"
	"github.com/scatter/scatter/mesh"
)

const (
	defaultVertices = 99
	leastVertices   = 4
)

// Options say what kind of low mesh to make.
type Options struct {
	// Vertices is the most that the low mesh may have: 4 or more, or 0 for 99.
	Vertices int
	// Solid is for walls, fences, floors and props. The low mesh then spans exactly what the high one does along X,
	// so that neighbours meet, and has no holes but those of the high one.
	Solid bool
}

// Result is a low mesh and how good it is.
type Result struct {
	// Mesh has one part with one small texture of unlit colour, UVs from 0 to 1 and no vertex colours.
	// Draw both sides, cut alpha at 0.5, and light both sides by the vertex normal as it is.
	Mesh       *mesh.Mesh
	Silhouette float64 // as the function Silhouette gives it
}

var errInvisible = errors.New("no low mesh can be made, because nothing of the mesh can be seen; check that it has triangles and that its texture's alpha does not cut them all away")

// Make makes a low mesh that looks like high from far away. One mesh gives the same bits on every CPU.
func Make(high *mesh.Mesh, o Options) (*Result, error) {
	if o.Vertices == 0 {
		o.Vertices = defaultVertices
	}
	if o.Vertices < leastVertices {
		return nil, fmt.Errorf("a low mesh needs at least %d vertices, not %d", leastVertices, o.Vertices)
	}
	if box := geom.BoxOf(high.Positions); box.Min == box.Max {
		return nil, errInvisible
	}
	model := raster.NewModel(high)
	maker := cards.Make
	if o.Solid {
		maker = cards.MakeSolid
	}
	low := maker(model, o.Vertices)
	if low == nil {
		return nil, errInvisible
	}
	return &Result{low, silhouette.Measure(model, raster.NewModel(low)).Silhouette}, nil
}

// Silhouette returns the mean intersection over union of two meshes' outlines, from 0 to 1, with alpha cut.
// It looks from 23 directions round the plant, none of which Make uses, at 64 pixels high and one sample a pixel.
func Silhouette(high, low *mesh.Mesh) float64 {
	return silhouette.Measure(raster.NewModel(high), raster.NewModel(low)).Silhouette
}
