package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"slices"

	"github.com/scatter/scatter/internal/base/parallel"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/render/impostor"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/internal/store/built"
)

// farTiles returns each kind's tile, and each tile's low mesh.
func (l *layer) farTiles() (tiles []int, lows []*storedMesh) {
	byKey := map[string]int{}
	for i := range l.kinds {
		low := l.kinds[i].low
		if _, ok := byKey[low.key]; !ok {
			byKey[low.key], lows = len(lows), append(lows, low)
		}
		tiles = append(tiles, byKey[low.key])
	}
	return tiles, lows
}

// farDetail is the same for all layers, which share one budget.
func farDetail(w *world.World) float64 {
	var ranges []impostor.Range
	for _, l := range w.Layers {
		if l.FarDistance > 0 {
			ranges = append(ranges, impostor.RangeOf(l.ViewDistance, l.FadeRange, l.FarDistance))
		}
	}
	return impostor.Detail(ranges)
}

// storeFar gives a layer with a far_distance what its far forest is drawn with.
func (j *job) storeFar(ctx context.Context, l *layer) error {
	if l.FarDistance == 0 || len(l.kinds) == 0 {
		return nil
	}
	tiles, lows := l.farTiles()
	far, err := impostor.Arrange(len(lows))
	if err != nil {
		return diag.Errorf(l.Script, "%v", err)
	}
	key := newKey().add(l.stem(), tiles)
	for _, low := range lows {
		key.add(low.key)
	}
	far.Key, far.Detail, l.record.Far = key.String(), farDetail(j.world), &far
	if j.dir.Previous != nil {
		old := j.dir.Previous.Layer(l.Name)
		if old != nil && old.Far != nil && old.Far.Key == far.Key && len(old.Far.Tiles) == len(lows) && j.dir.Has(slices.Concat(old.Far.Impostors, old.Far.Normals)...) {
			far.Impostors, far.Normals, far.Tiles = old.Far.Impostors, old.Far.Normals, old.Far.Tiles
			return nil
		}
	}
	bake := func() ([][]byte, error) { return j.bakeImpostors(ctx, far, lows) }
	return j.cache.Fetch("impostors", far.Key, bake, func(files [][]byte) (err error) {
		if len(files) != 1+2*far.Levels() || json.Unmarshal(files[0], &far.Tiles) != nil || len(far.Tiles) != len(lows) {
			return errNotOurs
		}
		far.Impostors, far.Normals = make([]built.File, far.Levels()), make([]built.File, far.Levels())
		for mip := 0; mip < far.Levels() && err == nil; mip++ {
			if far.Impostors[mip], err = j.dir.Put(fmt.Sprintf("%s-impostors-%d", l.stem(), mip), "png", files[1+2*mip]); err == nil {
				far.Normals[mip], err = j.dir.Put(fmt.Sprintf("%s-normals-%d", l.stem(), mip), "png", files[2+2*mip])
			}
		}
		return err
	})
}

// bakeImpostors returns the tiles' ellipsoids as JSON, and then each mip level's two PNGs.
func (j *job) bakeImpostors(ctx context.Context, far built.Far, lows []*storedMesh) ([][]byte, error) {
	atlas, ellipsoids := impostor.NewAtlas(far), make([]built.Ellipsoid, len(lows))
	err := parallel.Each(ctx, j.Workers, len(lows), func(tile int) error {
		model := raster.NewModel(lows[tile].mesh)
		ellipsoids[tile] = impostor.Fit(model)
		atlas.Paint(tile, model, ellipsoids[tile])
		return nil
	})
	if err != nil {
		return nil, err
	}
	atlas.Finish()
	files := make([][]byte, 1+2*far.Levels())
	if files[0], err = json.Marshal(ellipsoids); err != nil {
		return nil, err
	}
	return files, parallel.Each(ctx, j.Workers, len(files)-1, func(i int) error {
		var data bytes.Buffer
		err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, [2][]*image.NRGBA{atlas.Colors, atlas.Normals}[i%2][i/2])
		files[1+i] = data.Bytes()
		return err
	})
}

// writeFar writes a region's coloured plants as the far forest needs them.
func (w *worker) writeFar(g *growth, place image.Point, part *built.Part) (err error) {
	if g.record.Far == nil {
		return nil
	}
	tiles, _ := g.farTiles()
	var plants []impostor.Plant
	for _, p := range g.patches {
		for i := range p.Plants {
			foot := p.Plants[i].Shade
			plant := impostor.Plant{Plant: &p.Plants[i], Tile: tiles[p.Plants[i].Shape], Tint: world.NoTint, Shades: [4]uint8{foot, foot, foot, foot}}
			if len(g.tints) > 0 {
				plant.Tint = g.tints[len(plants)]
			}
			if len(g.shades) > 0 {
				plant.Shades = g.shades[len(plants)]
			}
			plants = append(plants, plant)
		}
	}
	ground := g.cells.area(g.own)
	far := impostor.Thin(plants, g.offset, g.record.Far.Tiles, float64((ground.X1-ground.X0)*(ground.Z1-ground.Z0)))
	part.FarPlants = len(plants)
	part.Far, err = w.dir.Put(stem(g.stem(), place), "far", far.Encode())
	return err
}
