package pipeline

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/terrain"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/place/field"
	"github.com/scatter/scatter/internal/render/shadow"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/materialmap"
)

// hashLooks hashes the settings that shape a region's files once its plants are laid out.
func (j *job) hashLooks() string {
	w := j.world
	k := newKey().add(w.SizeX, w.SizeZ, j.grid, w.Sun, j.paint.Colors, j.MergeUndergrowth, j.Compact)
	for _, l := range j.layers {
		if k.add(l.Name, l.Traits); l.record.Far != nil {
			k.add(l.record.Far.Key, l.CellSize)
		}
		for _, shape := range l.shapes {
			k.add(shape.Name, shape.SolidIndices).bytes(memoryOf(shape.Vertices)).bytes(memoryOf(shape.Indices))
		}
	}
	return k.String()
}

// hashRules hashes all that shapes a layer's layout wherever it grows: every field but those that say why not.
func (j *job) hashRules(l *layer) string {
	k := newKey().add(j.world, j.grid, keys.Script.ForLayout(*l.Layer))
	for _, kind := range l.kinds {
		k.add(keys.Plant.ForLayout(*kind.Entry), kind.high.look, kind.low.look, kind.module)
	}
	if l.classic != nil { // there the script's order counts, and so do its missing meshes
		k.add(l.Entries)
	}
	return k.String()
}

func readingOf(part *built.Part) field.Reading {
	return field.Reading{All: built.Rect(part.Read), Plants: built.Rect(cmp.Or(part.ReadPlants, part.Read))}
}

func noteReading(part *built.Part, read field.Reading) {
	if part.Read, part.ReadPlants = corners(read.All), corners(read.Plants); part.ReadPlants == part.Read {
		part.ReadPlants = [4]float64{}
	}
}

// inputKey hashes all the input that a region's layer read. If it is the same, growing again would take the same steps.
func (j *job) inputKey(f frame, l *layer, part *built.Part) string {
	k, read := newKey().add(j.around(f, l)), readingOf(part)
	for _, source := range l.sources {
		if k.add(source.rulesKey); !read.All.Empty() {
			j.addLayout(k, source, read)
			if source.poisson != nil {
				k.add(source.poisson.WideKey(read.All))
			}
		}
	}
	if !read.All.Empty() {
		k.removals(l, read.Plants)
	}
	return k.String()
}

// layoutKey hashes a region's plants before they have their colour.
func layoutKey(g *growth) string {
	k := newKey().bytes(memoryOf(g.tints))
	for _, p := range g.patches {
		k.numbers(float64(p.CellX), float64(p.CellZ), float64(p.Number)).bytes(memoryOf(p.Plants))
	}
	for _, id := range slices.Sorted(maps.Keys(g.labels)) {
		k.add(id, g.labels[id])
	}
	return k.String()
}

// wholeKey hashes the whole input, so that shards of different levels are not joined.
func (j *job) wholeKey() (string, error) {
	head, err := j.manifest.Encode()
	k := newKey().bytes(head).add(j.looksKey)
	for _, l := range j.layers {
		everywhere := j.world.Bounds().Grow(1e7)
		j.addLayout(k.add(l.rulesKey), l, field.Wholly(everywhere))
		k.removals(l, everywhere)
	}
	return k.String(), err
}

// surfaceKey hashes the settings of a region's files, the heights that shade it and the colours under it.
func (j *job) surfaceKey(f frame) string {
	k := newKey().add(j.looksKey, f.baked, f.hillsRead).heights(j.world.Terrain, f.hillsRead)
	j.addPaint(k, f.area.Grow(1))
	for _, l := range j.layers {
		if l.classic == nil {
			continue
		}
		// The game's world wraps, so a cell may own a manual plant that stands far from it.
		for _, p := range l.placed.Find(l.cells.area(j.grid.owned(f.place, l.cells))) {
			k.add(*j.paint.At(p.X, p.Z))
		}
	}
	return k.String()
}

func (j *job) addPaint(k key, area geom.Rect) {
	if colors := j.paint.ColorMap; colors != nil {
		k.pixels(j.world, colors.Pix, colors.Rect.Size(), 4, area)
	} else {
		k.cover(j.world, &j.paint.Cover, area)
	}
}

// addLayout hashes what a layer's layout takes from the ground that it read.
func (j *job) addLayout(k key, l *layer, read field.Reading) {
	area := read.All
	trunk := 0.0 // sink = "auto" feels the ground around a trunk
	for _, kind := range l.kinds {
		if kind.Sink.Auto {
			trunk = l.width
		}
	}
	k.add(area).heights(j.world.Terrain, area.Grow(trunk)).cover(j.world, &l.site.Cover, area)
	for _, in := range l.site.Fields.Inputs(area) {
		if m := in.Map; m != nil { // a field is smooth between pixels, so it reads one more
			pixel := max(j.world.SizeX/float64(m.Rect.Dx()), j.world.SizeZ/float64(m.Rect.Dy()))
			k.pixels(j.world, m.Pix, m.Rect.Size(), 2, area.Grow(pixel))
		}
		if k.add(in.Zones, in.Sun); in.Cover != nil {
			k.cover(j.world, in.Cover, area)
		}
	}
	if m := l.Map; l.classic != nil && m != nil { // the last cell's far edge wraps to the map's first row and column
		k.materials(j.world, m, geom.Rect{X0: area.X0, X1: area.X1}).materials(j.world, m, geom.Rect{Z0: area.Z0, Z1: area.Z1}).add(m.Cells[0])
	}
	for _, a := range l.site.Areas(area) {
		k.add(a)
	}
	for _, p := range l.placed.Find(read.Plants) {
		plant := l.placedPlant(j.world.Terrain, p, [3]float64{})
		k.bytes(memoryOf([]uint64{p.id, uint64(plant.Shape), uint64(p.Origin)})).bytes([]byte(p.ID))
		k.numbers(p.X, float64(plant.Position[1]), p.Z, p.Yaw, p.Pitch, p.Roll, p.Scale, p.Stretch, p.Lean[0], p.Lean[1])
		if p.Tint != nil {
			k.bytes(p.Tint[:])
		}
	}
}

func (k key) removals(l *layer, area geom.Rect) {
	for _, r := range l.removals.Find(area) {
		k.add(r.ID).numbers(r.X, r.Z, r.Radius)
	}
}

func (k key) casters(casters []shadow.Caster) key {
	k.add(len(casters))
	for i := range casters {
		c := &casters[i]
		model := c.Model.Key
		if c.Stamped {
			model = ^model
		}
		k.bytes(memoryOf([]uint64{c.ID, model})).bytes(memoryOf([]geom.Transform{c.Place}))
	}
	return k
}

func (k key) heights(ground *terrain.Terrain, area geom.Rect) key {
	k.add(ground.Columns, ground.Rows, ground.Wraps)
	for run := range ground.Runs(ground.SquaresIn(area)) {
		_, _ = k.hash.Write(memoryOf(run))
	}
	return k
}

func (k key) cover(w *world.World, c *terrain.Cover, area geom.Rect) key {
	return k.materials(w, c.Map, area).add(c.Strokes.Near(area))
}

func (k key) materials(w *world.World, m *materialmap.Map, area geom.Rect) key {
	if m == nil {
		return k.add(nil)
	}
	return k.pixels(w, m.Cells, image.Pt(m.Width, m.Height), 1, area)
}

func (k key) pixels(w *world.World, pixels []byte, size image.Point, bytesEach int, area geom.Rect) key {
	k.add(size)
	first, last := terrain.Pixel(area.X0, w.SizeX, size.X), terrain.Pixel(area.X1, w.SizeX, size.X)
	for row := terrain.Pixel(area.Z0, w.SizeZ, size.Y); row <= terrain.Pixel(area.Z1, w.SizeZ, size.Y); row++ {
		_, _ = k.hash.Write(pixels[(row*size.X+first)*bytesEach : (row*size.X+last+1)*bytesEach])
	}
	return k
}
