package export

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/render/fieldmap"
	"github.com/scatter/scatter/internal/store/built"
)

const (
	canopyName = "canopy"
	usualSide  = 4096        // pixels; a larger level gets coarser ones, unless their size is given
	mostPixels = 8192 * 8192 // of one map
)

// Map is a field as a 16-bit PNG.
type Map struct {
	Name    string     `json:"name"`
	File    string     `json:"file"` // in the export's folder
	Area    [4]float64 `json:"area"` // in the world: x0, z0, x1, z1
	Columns int        `json:"columns"`
	Rows    int        `json:"rows"`
	Black   float64    `json:"black"` // the value of 0
	White   float64    `json:"white"` // and of 65535
	Unit    string     `json:"unit,omitempty"`
}

// writeMaps writes one field, or else the canopy with every field and a legend beside it.
func writeMaps(s *scene, out *output) error {
	pos, area := diag.Pos{File: s.build.Dir}, s.area.Intersect(s.build.Bounds())
	if area.Empty() {
		return diag.Errorf(pos, "the area is outside the level; check --area against the level, which is %g by %g m", s.build.Size[0], s.build.Size[1])
	}
	texel := cmp.Or(s.Texel, s.usualTexel())
	columns, rows := max(math.Round((area.X1-area.X0)/texel), 1), max(math.Round((area.Z1-area.Z0)/texel), 1)
	if columns*rows > mostPixels {
		return diag.Errorf(pos, "a map would have %.0f by %.0f pixels, past the limit of 8192 by 8192; raise --texel, or use --tiles", columns, rows)
	}
	first := len(out.maps)
	named := func(field string) (*fieldmap.Grid, error) {
		return fieldmap.Sample(s.ctx, s.build, field, area, int(columns), int(rows), 0)
	}
	canopy := func(string) (*fieldmap.Grid, error) {
		return fieldmap.SampleField(s.ctx, s.build, s.canopy(), area, int(columns), int(rows), 0)
	}
	write := func(sample func(string) (*fieldmap.Grid, error), name, file string, to func(func(io.Writer) error) error) error {
		grid, err := sample(name)
		if err != nil {
			return err
		}
		inWorld := s.build.Corner.AreaToWorld(area)
		m := Map{Name: name, File: file, Area: [4]float64{inWorld.X0, inWorld.Z0, inWorld.X1, inWorld.Z1}, Columns: grid.Columns, Rows: grid.Rows}
		if err := s.setRange(&m, grid); err != nil {
			return err
		}
		out.maps = append(out.maps, m)
		return to(func(w io.Writer) error {
			return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, m.picture(grid))
		})
	}

	field, err := fieldmap.Named(s.build, s.Field)
	switch {
	case err == nil:
		return write(named, field, filepath.Base(out.path), out.writeMain)
	case s.Field != "" && !strings.EqualFold(s.Field, canopyName):
		return diag.Errorf(pos, "%v", err)
	}
	if err := write(canopy, canopyName, filepath.Base(out.path), out.writeMain); err != nil || s.Field != "" || out.stream != nil {
		return err
	}
	taken := map[string]bool{} // in lower case, as some disks have it
	for _, field := range fieldmap.Names(s.build) {
		file := out.sideName("_" + field + ".png")
		for n := 2; taken[strings.ToLower(file)]; n++ {
			file = out.sideName("_" + field + "_" + strconv.Itoa(n) + ".png")
		}
		taken[strings.ToLower(file)] = true
		if err := write(named, field, file, func(fill func(io.Writer) error) error { return out.writeSide(file, fill) }); err != nil {
			return err
		}
	}
	legend, err := json.MarshalIndent(struct {
		Version int   `json:"version"`
		Maps    []Map `json:"maps"`
	}{1, out.maps[first:]}, "", "  ")
	if err != nil {
		return err
	}
	return out.writeSide(out.sideName("_png.json"), bytesOf(append(legend, '\n')))
}

// usualTexel is the same for all tiles.
func (j *job) usualTexel() float64 {
	area, texel := j.Area.Intersect(j.build.Bounds()), j.build.Sun.Texel
	for min(max(area.X1-area.X0, area.Z1-area.Z0), cmp.Or(j.Tiles, math.Inf(1))) > usualSide*texel {
		texel *= 2
	}
	return texel
}

// canopy returns the field of the crowns of the layer that was asked for, or of all that cast shadows.
// Rocks, and what only rows and rooms lay, have none.
func (j *job) canopy() *world.Field {
	canopy := &world.Field{Name: canopyName, Kind: world.CanopyField}
	for _, layer := range j.layers {
		for i, kind := range layer.Kinds {
			grown := slices.ContainsFunc(j.build.Regions, func(r *built.Region) bool {
				tallies := j.build.Part(r, layer).Tallies
				return i < len(tallies) && tallies[i].Plants > tallies[i].Rows
			})
			if grown && !kind.Solid && (j.Layer != "" || layer.Traits().CastsShadow) {
				canopy.Plants = append(canopy.Plants, world.Species{Layer: layer.Name, Name: kind.Name})
			}
		}
	}
	return canopy
}

// setRange gives a map a range that is the same in every part of the level.
func (j *job) setRange(m *Map, grid *fieldmap.Grid) error {
	if j.heights == nil {
		ground, err := j.build.Terrain()
		if err != nil {
			return err
		}
		low, high := ground.Range(j.build.Bounds())
		j.heights = &[2]float64{math.Floor(low), max(math.Ceil(high), math.Floor(low)+1)}
	}
	low, high := j.heights[0], j.heights[1]
	switch f := grid.Field; {
	case f.Kind == world.PlantField:
		m.White, m.Unit = grid.Reach, "m"
	case f.IsDistance():
		m.Black, m.White, m.Unit = -grid.Reach, grid.Reach, "m"
	case f.Kind == world.AltitudeField:
		m.Black, m.White, m.Unit = low, high, "m"
	case f.Kind == world.ReliefField:
		m.Black, m.White, m.Unit = low-high, high-low, "m"
	case f.Kind == world.SlopeField:
		m.White, m.Unit = 90, "degrees"
	default:
		m.White = 1
	}
	return nil
}

func (m *Map) picture(grid *fieldmap.Grid) *image.Gray16 {
	picture := image.NewGray16(image.Rect(0, 0, m.Columns, m.Rows))
	for i, value := range grid.Values {
		binary.BigEndian.PutUint16(picture.Pix[2*i:], uint16(geom.Clamp((float64(value)-m.Black)/(m.White-m.Black), 0, 1)*math.MaxUint16+0.5))
	}
	return picture
}
