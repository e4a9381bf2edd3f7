package impostor

import (
	"sort"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/store/built"
)

// Outline is as much of a region's far forest as it takes to choose what to draw.
type Outline struct {
	box     geom.Box
	spread  float64
	reaches []float32
}

// OutlineOf returns a part's outline.
func OutlineOf(part *built.FarPart) *Outline {
	o := &Outline{part.Box, part.Spread, make([]float32, len(part.Plants))}
	for i := range part.Plants {
		o.reaches[i] = part.Plants[i].Reach
	}
	return o
}

// Choose returns how many of its first plants a camera draws, if it sees the box.
func (o *Outline) Choose(layer *built.Layer, eye geom.Vec3) (plants int, box geom.Box) {
	r, detail := RangeOf(layer.ViewDistance, layer.FadeRange, layer.FarDistance), layer.Far.Detail
	nearest, farthest := eye.Max(o.box.Min).Min(o.box.Max).Sub(eye).Len(), eye.Sub(o.box.Min).Max(o.box.Max.Sub(eye)).Len()
	if nearest >= r.To || farthest <= r.From {
		return 0, box
	}
	nearest = max(nearest, r.From)
	out := float64(o.spread * min(farthest, r.To) / detail)
	plants = sort.Search(len(o.reaches), func(i int) bool { return float64(o.reaches[i])*detail <= nearest })
	return plants, o.box.Grow(out)
}
