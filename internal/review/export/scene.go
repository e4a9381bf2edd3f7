package export

import (
	"context"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/terrain"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
	"github.com/scatter/scatter/patch"
)

// job is what all the files of one export share.
type job struct {
	Options
	ctx      context.Context
	build    *built.Build
	layers   []*built.Layer
	paint    *terrain.Paint // nil unless the shadow is left out
	warnings diag.List

	blenders  map[*built.Layer]*blender
	mergers   map[*built.Layer]*patchMerger
	highs     map[*built.Kind]*highMesh
	shapes    map[*built.Collider]*mesh.Mesh
	firstWith map[built.File]*built.Collider
	heights   *[2]float64 // the ground's lowest and highest, once a map has asked
}

// scene is the part of a build that goes into one file.
type scene struct {
	*job
	out        *output
	area       geom.Rect
	withGround bool
	written    map[string]*Count // by layer; set by each pass over it
}

func newJob(ctx context.Context, b *built.Build, o Options) (j *job, err error) {
	j = &job{
		Options: o, ctx: ctx, build: b, layers: b.Layers, blenders: map[*built.Layer]*blender{}, mergers: map[*built.Layer]*patchMerger{},
		highs: map[*built.Kind]*highMesh{}, shapes: map[*built.Collider]*mesh.Mesh{}, firstWith: map[built.File]*built.Collider{},
	}
	if o.Layer != "" {
		layer := b.LayerAsTyped(o.Layer)
		if layer == nil {
			return nil, diag.Errorf(diag.Pos{File: b.Dir}, "the build has no layer %q, only %s; change --layer", o.Layer, b.LayerList())
		}
		j.layers = []*built.Layer{layer}
	}
	if o.NoShadow {
		j.paint, err = b.Paint()
	}
	return j, err
}

func (j *job) part(area geom.Rect) *scene {
	s := &scene{job: j, area: area, withGround: j.Layer == "", written: map[string]*Count{}}
	for _, layer := range j.layers {
		s.written[layer.Name] = &Count{}
	}
	return s
}

func (j *job) warn(format string, args ...any) {
	var list diag.List
	if list.Warnf(diag.Pos{File: j.build.Dir}, format, args...); !slices.Contains(j.warnings, list[0]) {
		j.warnings = append(j.warnings, list[0])
	}
}

// patches visits a layer's patches, each cut down to the plants that stand in the area.
func (s *scene) patches(layer *built.Layer, visit func(*built.Patch) error) error {
	count := s.written[layer.Name]
	*count = Count{}
	return s.build.Patches(layer, s.area, func(p *built.Patch) error {
		if err := s.ctx.Err(); err != nil || !s.cut(p) {
			return err
		}
		count.Plants += len(p.Plants)
		count.Patches++
		if s.NoShadow {
			s.light(p)
		}
		return visit(p)
	})
}

// light puts a patch's plants in the sun.
func (s *scene) light(p *built.Patch) {
	p.Shades = nil
	for i := range p.Plants {
		if plant := &p.Plants[i]; plant.Shade > 0 {
			at := p.Position(plant)
			plant.Shade, plant.Color = 0, *s.paint.At(at.X, at.Z)
		}
	}
}

// cut drops a patch's plants outside the area, and reports whether any is left.
func (s *scene) cut(p *built.Patch) bool {
	if !s.holds(p.Bounds().Ground()) {
		p.Keep(func(plant *patch.Plant) bool {
			at := p.Position(plant)
			return s.area.Contains(at.X, at.Z)
		})
	}
	return len(p.Plants) > 0
}

func (s *scene) holds(r geom.Rect) bool {
	return s.area.Contains(r.X0, r.Z0) && s.area.Contains(r.X1, r.Z1)
}

// census counts a layer's patches, and its plants by kind. It reads only the regions on the area's edge.
func (s *scene) census(layer *built.Layer) (patches int64, plants []int64, err error) {
	plants = make([]int64, len(layer.Kinds))
	for _, region := range s.build.Regions {
		if part := s.build.Part(region, layer); s.holds(built.Rect(part.Area)) {
			patches += int64(part.Patches)
			for kind, tally := range part.Tallies {
				plants[kind] += int64(tally.Plants)
			}
			continue
		}
		err := s.build.RegionPatches(region, layer, s.area, func(p *built.Patch) error {
			if s.cut(p) {
				patches++
			}
			for i := range p.Plants {
				plants[p.Plants[i].Shape]++
			}
			return s.ctx.Err()
		})
		if err != nil {
			return 0, nil, err
		}
	}
	return patches, plants, nil
}
