// Package drawcost counts the draw calls and vertices that an engine spends on a build's plants, by the rules in docs/audit.md.
package drawcost

import (
	"context"
	"math/bits"
	"sync"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/render/impostor"
	"github.com/scatter/scatter/internal/render/wind"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/lod"
	"github.com/scatter/scatter/patch"
)

// Count is some work for a GPU.
type Count struct{ Calls, Vertices int }

// Add returns c + d.
func (c Count) Add(d Count) Count { return Count{c.Calls + d.Calls, c.Vertices + d.Vertices} }

// Counts has a count for each view.
type Counts [MostViews]Count

func (c *Counts) add(seen uint16, more Count) {
	for ; seen != 0; seen &= seen - 1 {
		view := &c[bits.TrailingZeros16(seen)]
		*view = view.Add(more)
	}
}

// Tally is what one layer costs.
type Tally struct{ Patches, Near, Far Counts }

// In returns the whole cost of a view.
func (t *Tally) In(view int) Count { return t.Patches[view].Add(t.Near[view]).Add(t.Far[view]) }

// Counter keeps what cameras far apart share: the outlines of patches and of the far forest. It is safe for concurrent use.
type Counter struct {
	build *built.Build
	parts [][]part // by layer and region
}

type part struct {
	batches func() ([]batch, error)
	far     func() (*impostor.Outline, error)
}

// batch is a patch, as far as its cost goes.
type batch struct {
	box geom.Box
	Count
}

// New reads nothing yet.
func New(b *built.Build) *Counter {
	c := &Counter{build: b, parts: make([][]part, len(b.Layers))}
	for i, layer := range b.Layers {
		for _, region := range b.Regions {
			c.parts[i] = append(c.parts[i], part{
				batches: sync.OnceValues(func() ([]batch, error) { return c.readBatches(region, layer) }),
				far: sync.OnceValues(func() (*impostor.Outline, error) {
					far, err := b.FarPart(region, layer)
					if far == nil || err != nil {
						return nil, err
					}
					return impostor.OutlineOf(far), nil
				}),
			})
		}
	}
	return c
}

func (c *Counter) readBatches(region *built.Region, layer *built.Layer) (batches []batch, err error) {
	err = c.build.RegionPatches(region, layer, built.Everywhere, func(p *built.Patch) error {
		sway := 0.0
		for i := 0; i < len(p.Plants) && c.build.Wind != nil; i++ {
			sway = max(sway, c.swayOf(layer, &p.Plants[i]))
		}
		b := batch{p.Bounds().Grow(sway), Count{1, int(p.Info.Vertices)}}
		if layer.SplitAlpha && p.Info.SolidIndices > 0 && p.Info.SolidIndices < p.Info.Indices {
			b.Calls = 2
		}
		batches = append(batches, b)
		return nil
	})
	return batches, err
}

func (c *Counter) swayOf(layer *built.Layer, p *patch.Plant) float64 {
	kind := &layer.Kinds[p.Shape]
	return wind.Reach(c.build.Wind, kind.Wind, float64(kind.Height(p)))
}

// Block holds all that the cameras over some ground can draw.
type Block []layerBlock

type layerBlock struct {
	*built.Layer
	batches []*batch
	far     []*impostor.Outline
	groups  []group
	meshes  []nearMesh
	firsts  []int // by kind, and one more: where its meshes start
}

// group is the plants of a patch.
type group struct {
	feet   geom.Box
	plants []plant
}

type plant struct {
	foot geom.Vec3
	box  geom.Box
	kind uint16
}

// nearMesh is a high mesh or a lod, which plants between two distances draw as instances.
type nearMesh struct {
	from, to        float64
	parts, vertices int
}

// Over reads what the cameras over an area need.
func (c *Counter) Over(ctx context.Context, area geom.Rect) (Block, error) {
	block := make(Block, len(c.build.Layers))
	for i, layer := range c.build.Layers {
		l := &block[i]
		l.Layer = layer
		if err := c.addOutlines(ctx, l, c.parts[i], area); err != nil {
			return nil, err
		}
		if err := c.addPlants(ctx, l, area); err != nil {
			return nil, err
		}
	}
	return block, nil
}

func (c *Counter) addOutlines(ctx context.Context, l *layerBlock, parts []part, area geom.Rect) error {
	// A part's area holds its low meshes. Their sway and their ellipsoids reach out of it by less than this.
	const slack = 250
	inView, inFar := area.Grow(l.ViewDistance), area.Grow(l.FarDistance+slack)
	for i, region := range c.build.Regions {
		stored := c.build.Part(region, l.Layer)
		ground := built.Rect(stored.Area)
		if stored.Far != "" && ground.Touches(inFar) {
			far, err := parts[i].far()
			if err != nil {
				return err
			} else if far != nil {
				l.far = append(l.far, far)
			}
		}
		if c.build.Wind != nil {
			ground = ground.Grow(slack)
		}
		if !ground.Touches(inView) {
			continue
		}
		batches, err := parts[i].batches()
		if err != nil {
			return err
		}
		for j := range batches {
			if batches[j].box.Ground().Touches(inView) {
				l.batches = append(l.batches, &batches[j])
			}
		}
	}
	return ctx.Err()
}

// nearWithin returns the distance from which a layer has only patches.
func nearWithin(layer *built.Layer) float64 {
	_, last := lod.Fade{CloseDistance: layer.CloseDistance}.SwapBand()
	return min(last, layer.ViewDistance)
}

func (c *Counter) addPlants(ctx context.Context, l *layerBlock, area geom.Rect) error {
	if l.CloseDistance == 0 {
		return nil
	}
	area = area.Grow(nearWithin(l.Layer))
	present := make([]bool, len(l.Kinds))
	err := c.build.Patches(l.Layer, area, func(p *built.Patch) error {
		g := group{feet: p.Bounds(), plants: make([]plant, 0, len(p.Plants))}
		for i := range p.Plants {
			source := &p.Plants[i]
			if foot := p.Position(source); area.Contains(foot.X, foot.Z) {
				kind, place := &l.Kinds[source.Shape], p.Transform(source)
				box := place.Box(geom.Box{Min: built.Vec(kind.Min), Max: built.Vec(kind.Max)})
				g.plants, present[source.Shape] = append(g.plants, plant{foot, box.Grow(c.swayOf(l.Layer, source)), source.Shape}), true
			}
		}
		l.groups = append(l.groups, g)
		return ctx.Err()
	})
	l.firsts = make([]int, len(l.Kinds)+1)
	for i := 0; i < len(l.Kinds) && err == nil; i++ {
		if present[i] {
			err = c.addMeshes(l, &l.Kinds[i])
		}
		l.firsts[i+1] = len(l.meshes)
	}
	return err
}

func (c *Counter) addMeshes(l *layerBlock, kind *built.Kind) error {
	chain := append([]built.LOD{{Mesh: kind.High, Vertices: kind.HighVertices}}, kind.LODs...)
	for i, link := range chain {
		m, err := c.build.Mesh(link.Mesh)
		if err != nil {
			return err
		}
		near := nearMesh{from: -1, to: nearWithin(l.Layer), parts: len(m.Parts), vertices: link.Vertices}
		if i > 0 {
			near.from, _ = lod.Fade{CloseDistance: link.From}.SwapBand()
		}
		if i+1 < len(chain) {
			_, last := lod.Fade{CloseDistance: chain[i+1].From}.SwapBand()
			near.to = min(near.to, last)
		}
		l.meshes = append(l.meshes, near)
	}
	return nil
}

// From counts, for each layer, some views from a camera over the block's ground.
func (b Block) From(eye geom.Vec3, views Views) []Tally {
	tallies := make([]Tally, len(b))
	var fromEye geom.Box
	sees := func(box *geom.Box) uint16 {
		fromEye.Min, fromEye.Max = box.Min.Sub(eye), box.Max.Sub(eye)
		return views(&fromEye)
	}
	for i := range b {
		l, t := &b[i], &tallies[i]
		for _, batch := range l.batches {
			if isWithin(&batch.box, eye, l.ViewDistance) {
				t.Patches.add(sees(&batch.box), batch.Count)
			}
		}
		l.countNear(&t.Near, eye, sees)
		var anyFar uint16
		for _, far := range l.far {
			if plants, box := far.Choose(l.Layer, eye); plants > 0 {
				seen := sees(&box)
				t.Far.add(seen, Count{Vertices: 4 * plants})
				anyFar |= seen
			}
		}
		t.Far.add(anyFar, Count{Calls: 1})
	}
	return tallies
}

func (l *layerBlock) countNear(counts *Counts, eye geom.Vec3, sees Views) {
	used, within := make([]uint16, len(l.meshes)), nearWithin(l.Layer)
	for g := range l.groups {
		if !isWithin(&l.groups[g].feet, eye, within) {
			continue
		}
		for i := range l.groups[g].plants {
			p := &l.groups[g].plants[i]
			distance := p.foot.Sub(eye).Len()
			if distance >= within {
				continue
			}
			seen := sees(&p.box)
			for m := l.firsts[p.kind]; m < l.firsts[p.kind+1]; m++ {
				if mesh := &l.meshes[m]; distance > mesh.from && distance < mesh.to {
					counts.add(seen, Count{Vertices: mesh.vertices})
					used[m] |= seen
				}
			}
		}
	}
	for m, seen := range used {
		counts.add(seen, Count{Calls: l.meshes[m].parts})
	}
}

func isWithin(box *geom.Box, eye geom.Vec3, distance float64) bool {
	away := eye.Max(box.Min).Min(box.Max).Sub(eye)
	return away.Dot(away) < distance*distance
}
