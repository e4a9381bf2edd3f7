package export

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/store/built"
)

func TestTilesHoldEverythingOnce(t *testing.T) {
	t.Parallel()
	b := buildHillside(t, nil)
	for format, suffix := range map[Format]string{GLTF: ".gltf", GLTFInstanced: ".glb", OBJ: ".obj"} {
		o := Options{Format: format, Area: built.Everywhere, Tiles: 25, Path: filepath.Join(t.TempDir(), "new", "hill"+suffix)}
		result, err := Write(t.Context(), b, o)
		must(t, err)
		last := result.Tiles[len(result.Tiles)-1]
		if len(result.Tiles) != 6 || filepath.Base(last.File) != "hill_2_1"+suffix || last.Area != [4]float64{50, 25, 60, 40} {
			t.Fatal(result.Tiles)
		}
		var corners []geom.Vec3
		for _, tile := range result.Tiles {
			corners = append(corners, ourReader(t, tile.File)...)
		}
		o.Tiles = 0
		checkGround(t, b, without(t, corners, plantsAndObjects(t, b, o)), built.Everywhere)
		if plants := result.Layers["overgrowth"].Plants + result.Layers["undergrowth"].Plants; plants != len(rowsOf(t, b, o)) {
			t.Errorf("%d plants", plants)
		}
		if pictures, _ := filepath.Glob(filepath.Join(filepath.Dir(o.Path), "*.png")); len(pictures) > 6+3 {
			t.Errorf("the tiles do not share their atlases: %v", pictures)
		}
	}
}

func TestTilesLieOnTheWorldsGrid(t *testing.T) {
	j := &job{build: &built.Build{Manifest: &built.Manifest{Size: [2]float64{60, 40}, Corner: world.Corner{-30, 100}}}, Options: Options{Path: "a.csv", Area: built.Everywhere, Tiles: 50}}
	tiles, err := j.tiles()
	if err != nil || len(tiles) != 2 || tiles[0].File != "a_-1_2.csv" || tiles[1].Area != [4]float64{0, 100, 30, 140} || !tiles[1].holds.Contains(999, -999) {
		t.Error(tiles, err)
	}
	for _, j.Tiles = range []float64{0.1, 1e-300} {
		if _, err := j.tiles(); err == nil || !strings.Contains(err.Error(), "raise --tiles") {
			t.Error(err)
		}
	}
}

func TestTilesOfAnotherGridAreWarnedOf(t *testing.T) {
	b, o := buildHillside(t, nil), Options{Format: CSV, Path: filepath.Join(t.TempDir(), "a (1).csv"), Area: built.Everywhere}
	for i, side := range []float64{20, 20, 40} {
		o.Tiles = side
		r, err := Write(t.Context(), b, o)
		must(t, err)
		if warned := len(r.Warnings) > 0; warned != (i == 2) || warned && !strings.Contains(r.Warnings[0].Message, "4 tiles of an earlier export") {
			t.Errorf("export %d: %v", i, r.Warnings)
		}
	}
}

func TestMapsHoldTheFieldsAtTheirPixelsMiddles(t *testing.T) {
	t.Parallel()
	b := buildHillside(t, map[string]string{
		"level.toml":      "fields.canopy = { plant = ['elm'] }\n" + hillside["level.toml"],
		"trees.toml":      "view_distance = 100\nplant = [{ name = 'elm', mesh = 'crown.obj', on = [] }]",
		"placements.toml": "[[place]]\nplant = 'elm'\nat = [20, 12]\nyaw = 0",
		"crown.obj":       boxesOBJ("Crown", [6]float32{-5, 3, -5, 5, 6, 5}),
	})
	ground, err := b.Terrain()
	must(t, err)
	o := Options{Format: Maps, Area: geom.Rect{X0: 10, Z0: 2, X1: 70, Z1: 36}, Texel: 2, Path: filepath.Join(t.TempDir(), "a.png")}
	result, err := Write(t.Context(), b, o)
	must(t, err)
	if len(result.Maps) != 6 || len(result.Files) != 7 {
		t.Fatal(result.Maps, result.Files)
	}
	checkGolden(t, "maps-v1.json", result.Files[6])
	for _, m := range result.Maps {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(o.Path), m.File))
		must(t, err)
		picture, err := png.Decode(bytes.NewReader(data))
		must(t, err)
		for i := range 25 * 17 {
			x, z := float64(11+2*(i%25)), float64(3+2*(i/25))
			got, away := geom.Lerp(m.Black, m.White, float64(picture.(*image.Gray16).Gray16At(i%25, i/25).Y)/65535), math.Hypot(x-20, z-12)
			switch {
			case m.File == "a_altitude.png" && math.Abs(got-ground.Height(x, z)) > 1e-3,
				m.File == "a_canopy.png" && math.Abs(got-away) > 0.01,
				m.File == "a.png" && (away < 3 && got < 0.9 || away > 10 && got > 0):
				t.Fatalf("%s is %g at %g, %g", m.File, got, x, z)
			}
		}
	}
}

func TestTilesMayBeExportedAnAreaAtATime(t *testing.T) {
	t.Parallel()
	b, path := buildHillside(t, nil), filepath.Join(t.TempDir(), "hill.gltf")
	written := map[string]string{}
	for _, area := range []geom.Rect{{X1: 25, Z1: 25}, {X0: 25, X1: 50, Z1: 25}} {
		result, err := Write(t.Context(), b, Options{Format: GLTF, Area: area, Tiles: 25, Path: path})
		must(t, err)
		for _, file := range result.Files {
			data, err := os.ReadFile(file)
			if must(t, err); written[file] != "" && written[file] != string(data) {
				t.Errorf("the second area changed %s", file)
			}
			written[file] = string(data)
		}
	}
}
