package camera

import (
	"context"
	"image"
	"image/color"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/parallel"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/render/preview"
	"github.com/scatter/scatter/internal/render/scenery"
	"github.com/scatter/scatter/internal/render/wind"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/lod"
	"github.com/scatter/scatter/patch"
)

// instance is a mesh or an impostor in view.
type instance struct {
	*model
	quad   *quad
	place  geom.Transform // into the lens's space
	bounds image.Rectangle
	depth  float64 // of its nearest point
	// It draws the samples whose dither, in 256ths, is at least from and under to.
	from, to uint16
	ground   bool
	coat
	dye scenery.Color // black for none
	// In the mesh's own axes: the way to the sun, and what gives a point's share of the plant's height.
	sun, rise [3]float32
	sway      *sway // nil if it stands still
}

// coat is the colour that a plant takes from its script and from where it stands.
type coat struct {
	own, inherited [3]uint8
	shades         [4]uint8
	foot           uint8   // the shade there
	blend          float32 // the share of inherited
	open           float32 // the share of skylight that reaches it
}

// sway is a plant in the wind.
type sway struct {
	wind.Pose
	turn  geom.Transform // places its mesh, at full size
	size  float64        // under 1 for grass that is shrinking
	reach float64
}

func in256ths(share float64) uint16 { return uint16(share*256 + 0.5) }

// add lists an instance if it is in view.
func (p *pass) add(list []instance, in instance, place *geom.Transform) []instance {
	box := in.box
	if in.sway != nil {
		box = box.Grow(in.sway.reach / min(in.sway.turn.X.Len(), in.sway.turn.Y.Len()))
	}
	in.place = p.lens.transform(place)
	if in.bounds, in.depth = p.lens.cover(box, &in.place); in.bounds.Empty() || in.from >= in.to {
		return list
	}
	in.sun = p.sunIn(place)
	return append(list, in)
}

func (p *pass) sunIn(place *geom.Transform) [3]float32 {
	sun := p.ground.Sun
	return geom.Vec3{X: sun.Dot(place.X.Unit()), Y: sun.Dot(place.Y.Unit()), Z: sun.Dot(place.Z.Unit())}.To32()
}

// gather lists the objects and plants in view.
func (p *pass) gather(ctx context.Context) ([]instance, error) {
	b := p.build
	lists := make([][]instance, len(b.Regions)+1)
	for i := range b.Objects {
		m, err := p.high(b.Objects[i].Mesh)
		if err != nil {
			return nil, err
		}
		place := b.Objects[i].Transform()
		lists[0] = p.add(lists[0], instance{model: m, to: 256, coat: coat{own: world.NoTint}}, &place)
	}
	err := parallel.Each(ctx, p.Workers, len(b.Regions), func(i int) error {
		for _, layer := range b.Layers {
			if p.Hide.Has(preview.Part(layer)) {
				continue
			}
			err := b.RegionPatches(b.Regions[i], layer, geom.Around(p.Eye.X, p.Eye.Z, layer.ViewDistance), func(patch *built.Patch) (err error) {
				lists[i+1], err = p.addPatch(lists[i+1], layer, patch)
				return err
			})
			if err == nil {
				lists[i+1], err = p.addFar(lists[i+1], b.Regions[i], layer)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return slices.Concat(lists...), err
}

// addPatch does what an engine does: it drops a patch that is past the view distance, and fades each plant alone.
func (p *pass) addPatch(list []instance, layer *built.Layer, from *built.Patch) (_ []instance, err error) {
	_, swapped := lod.Fade{CloseDistance: layer.CloseDistance}.SwapBand()
	if away := distanceTo(from.Bounds(), p.Eye); away >= layer.ViewDistance || away >= swapped && p.Time == nil && !p.lens.sees(from.Bounds()) {
		return list, nil
	}
	for i := 0; i < len(from.Plants) && err == nil; i++ {
		list, err = p.addPlant(list, layer, from, i)
	}
	return list, err
}

// addPlant shares a plant's pixels among its meshes: the patch's, its lods from the farthest, and the high one.
func (p *pass) addPlant(list []instance, layer *built.Layer, from *built.Patch, i int) (_ []instance, err error) {
	plant := &from.Plants[i]
	fade := lod.Fade{ViewDistance: layer.ViewDistance, CloseDistance: layer.CloseDistance, FadeRange: layer.FadeRange}
	distance, seed := from.Position(plant).Sub(p.Eye).Len(), float64(plant.Seed)/255
	share, far := p.fades(fade, distance, seed)
	if far == 0 {
		return list, nil
	}
	in, place, drawn := p.posed(layer, from, i, far)
	lods := layer.Kinds[plant.Shape].LODs
	for step := len(lods) + 1; step >= 0; step-- {
		file, ink := layer.Kinds[plant.Shape].High, preview.HighInk
		switch {
		case step > len(lods):
			ink = preview.LowInk
		case step > 0:
			file, ink, fade.CloseDistance = lods[step-1].Mesh, preview.LODInk, lods[step-1].From
			share, _ = p.fades(fade, distance, seed)
		default:
			share = 1
		}
		if in.from, in.to = in.to, max(in.to, in256ths(min(share, drawn))); in.from == in.to {
			continue
		}
		if step > len(lods) {
			in.model, err = p.low(layer, from.Shapes, plant.Shape)
		} else {
			in.model, err = p.high(file)
		}
		if err != nil {
			return nil, err
		}
		if far < 1 {
			ink = preview.FadingInk
		}
		in.dye = p.dye(layer, from, plant, ink)
		list = p.add(list, in, &place)
	}
	return list, nil
}

// posed returns what all of a plant's meshes share, and the share of its pixels that they draw.
func (p *pass) posed(layer *built.Layer, from *built.Patch, i int, far float64) (in instance, place geom.Transform, drawn float64) {
	plant, traits := &from.Plants[i], layer.Traits()
	kind, size := &layer.Kinds[plant.Shape], 1.0
	place, drawn = from.Transform(plant), far
	if traits.Shrinks {
		size, drawn = far, 1
	}
	height := float64(kind.Height(plant))
	in.rise = geom.Vec3{X: place.X.Y, Y: place.Y.Y, Z: place.Z.Y}.Scale(1 / height).To32()
	in.coat = coat{own: from.Tint(i), inherited: plant.Color, shades: from.Shade(i), foot: plant.Shade, blend: float32(geom.Lerp(1, layer.GroundBlend, size)), open: 1}
	if traits.GroundCover {
		in.open = floorSky
	}
	if reach := wind.Reach(p.build.Wind, kind.Wind, height); p.Time != nil && reach > 0 {
		in.sway = &sway{wind.At(p.build.Wind, kind.Wind, place.Origin, height, float64(plant.Seed)/255, *p.Time), place, size, reach}
	}
	place.X, place.Y, place.Z = place.X.Scale(size), place.Y.Scale(size), place.Z.Scale(size)
	return in, place, drawn
}

// fades returns the share of a plant that its low mesh draws, and the share of it that is left.
func fades(fade lod.Fade, distance, seed float64) (low, far float64) {
	return fade.Low(distance, seed), fade.Far(distance, seed)
}

// dye returns the colour that Options.Show marks a plant with, or black. ink is that of its mesh.
func (s *shot) dye(layer *built.Layer, from *built.Patch, plant *patch.Plant, ink color.NRGBA) scenery.Color {
	switch {
	case s.Show.Has(preview.Manual) && plant.Origin == patch.Manual:
		return scenery.FromInk(preview.Yellow)
	case s.Show.Has(preview.Patches) && layer == s.described:
		return scenery.FromInk(preview.Fullness(layer, from.Info.Vertices))
	case s.showsLODOf(layer):
		return scenery.FromInk(ink)
	}
	return scenery.Color{}
}

func (s *shot) showsLODOf(layer *built.Layer) bool {
	return s.Show.Has(preview.LOD) && (s.Layer == "" || layer == s.described)
}
