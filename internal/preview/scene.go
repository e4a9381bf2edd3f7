package preview

import (
	"context"
	"image"
	"slices"
	"sync"

	"github.com/scatter/scatter/internal/built"
	"github.com/scatter/scatter/internal/chart"
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/scenery"
	"github.com/scatter/scatter/internal/world"
)

const tileSide = 256

// scene draws the ground and all that stands on it.
type scene struct {
	*picture
	ground  *scenery.Ground
	shade   *scenery.Shade
	sprites map[built.File]*sprite
	// For each pixel: the height of what is seen there, and how much of that stands above the ground, out of 255.
	heights []float32
	raised  []uint8
}

// drawScene returns the manual plants in the picture.
func (p *picture) drawScene(ctx context.Context) ([]mark, error) {
	pixels, workers := p.Rect.Dx()*p.Rect.Dy(), p.options.Workers
	s := &scene{picture: p, heights: make([]float32, pixels), raised: make([]uint8, pixels)}
	var err error
	if s.ground, err = scenery.NewGround(p.build); err != nil {
		return nil, err
	}
	shaded := p.Area
	if p.options.Show.Has(Materials | Density | Shadow) {
		shaded = geom.Rect{}
	}
	if s.shade, err = scenery.ReadShade(ctx, p.build, shaded, 1/p.Scale, workers); err != nil {
		return nil, err
	}
	if err := s.makeSprites(ctx); err != nil {
		return nil, err
	}
	tiles := scenery.Tiles(p.Rect, tileSide)
	marks := make([][]mark, len(tiles))
	spare := sync.Pool{New: func() any { return &tile{scene: s} }}
	err = scenery.Each(ctx, workers, len(tiles), func(i int) error {
		t := spare.Get().(*tile)
		defer spare.Put(t)
		err := t.draw(ctx, tiles[i])
		marks[i] = t.marks
		return err
	})
	if err != nil {
		return nil, err
	}
	s.addKeys()
	return slices.Concat(marks...), scenery.Each(ctx, workers, len(tiles), func(i int) error {
		s.relieve(tiles[i])
		return nil
	})
}

// meshOf returns the mesh that stands for a kind of plant.
func (s *scene) meshOf(kind *built.Kind) built.File {
	if s.options.Show.Has(LOD) {
		return kind.Low
	}
	return kind.High
}

func (s *scene) makeSprites(ctx context.Context) error {
	var files []built.File
	for _, layer := range s.build.Layers {
		for i := range layer.Kinds {
			files = append(files, s.meshOf(&layer.Kinds[i]))
		}
	}
	for _, object := range s.build.Objects {
		files = append(files, object.Mesh)
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	models, err := scenery.ReadModels(ctx, s.build, files, s.options.Workers)
	if err != nil {
		return err
	}
	s.sprites = map[built.File]*sprite{}
	for _, file := range files {
		s.sprites[file] = newSprite(models[file])
	}
	return nil
}

// Part returns the layer of a picture that a layer of plants is.
func Part(layer *built.Layer) Layers {
	if layer.Name == world.Undergrowth {
		return Grass
	}
	return Trees
}

// addKeys counts the whole level's plants for the legend.
func (s *scene) addKeys() {
	for _, layer := range s.build.Layers {
		var color scenery.Color
		total := 0
		for _, region := range s.build.Regions {
			for i, tally := range s.build.Part(region, layer).Tallies {
				color = color.Add(s.sprites[s.meshOf(&layer.Kinds[i])].color.Scale(float32(tally.Plants)))
				total += tally.Plants
			}
		}
		if total == 0 || s.options.Hide.Has(Part(layer)) {
			continue
		}
		key := chart.Key{Shape: chart.Dot, Color: color.Scale(1.15 / float32(total)).Ink(), Text: layer.Name}
		if Part(layer) == Grass {
			key.Shape = chart.Square
		}
		if s.options.Area == s.build.Bounds() {
			key.Text += "  " + chart.Count(total)
		}
		s.keys = append(s.keys, key)
	}
	if s.build.Ground.WaterLevel != nil && !s.options.Show.Has(Materials|Density|Shadow) && slices.Contains(s.heights, float32(s.ground.Water)) {
		s.keys = append(s.keys, chart.Key{Color: s.ground.Submerged(scenery.Shallows, 2, 0).Ink(), Text: "water"})
	}
}

// relieve gives the canopy its depth: it darkens crowns where higher ones hide the sun or the sky.
// The baked shadow cannot, since it is the ground's.
func (s *scene) relieve(bounds image.Rectangle) {
	type probe struct {
		x, y int
		rise float32 // what is higher than this there is in the way
	}
	var sunward, around []probe
	sun, down := s.ground.Sun, 1.0
	if s.Mirrored {
		down = -1
	}
	pixels := func(metres float64) int { return geom.Floor(s.Pixels(metres) + 0.5) }
	if flat := geom.Hypot(sun.X, sun.Z); flat > 0.01 {
		for _, reach := range []float64{0.8, 1.7, 3, 4.6, 6.5, 9} {
			sunward = append(sunward, probe{pixels(reach * sun.X / flat), pixels(reach * down * sun.Z / flat), float32(reach * sun.Y / flat)})
		}
	}
	for i := range 6 {
		sin, cos := geom.SinCos(float64(60*i + 15))
		reach := float64(1 + i%2*2)
		around = append(around, probe{pixels(reach * cos), pixels(reach * sin), float32(reach * 0.3)})
	}
	width, height := s.Rect.Dx(), s.Rect.Dy()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			raised := s.raised[y*width+x]
			if raised == 0 {
				continue
			}
			own := s.heights[y*width+x]
			over := func(p probe) float32 {
				return s.heights[geom.Clamp(y+p.y, 0, height-1)*width+geom.Clamp(x+p.x, 0, width-1)] - own - p.rise
			}
			var sunless, skyless float32
			for _, p := range sunward {
				sunless += geom.Clamp(float32(over(p)*0.3), 0, 0.5)
			}
			for _, p := range around {
				skyless += geom.Clamp(float32(over(p)*0.02), 0, 0.06)
			}
			pixel := s.Pix[y*s.Stride+4*x:]
			shade := (float32(min(sunless, 1)*0.5) + skyless) * float32(raised) / 255
			ink := s.ground.Shaded(scenery.FromBytes([3]uint8(pixel)), shade).Ink()
			pixel[0], pixel[1], pixel[2] = ink.R, ink.G, ink.B
		}
	}
}
