package convert

import (
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/scatter/scatter/internal/base/safefile"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/refractor"
	"github.com/scatter/scatter/internal/testkit/gametest"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/level"
	"github.com/scatter/scatter/mesh"
)

func load(t *testing.T, dir string) *world.World {
	t.Helper()
	if refractor.IsLevel(dir) {
		w, problems := refractor.LoadLevel(dir, refractor.Options{})
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		return w
	}
	loaded, _, err := level.Load(dir, level.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return world.Of(loaded)
}

// across converts w to the other layout, and reads it back.
func across(t *testing.T, w *world.World) (converted *world.World, lost string) {
	t.Helper()
	to := ToRefractor
	if w.Source.GameFolder {
		to = ToTOML
	}
	result, err := to(w)
	dir := t.TempDir()
	if err == nil {
		err = safefile.CreateAll(dir, result.Files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return load(t, dir), strings.Join(result.Lost, "\n")
}

// samePlants compares two levels' layers, in all the overgrowth's cells but those given.
func samePlants(t *testing.T, a, b *world.World, except ...[2]int) {
	t.Helper()
	for i, layer := range a.Layers {
		skip := func(p gametest.Plant) bool {
			return layer == a.Layers[0] && slices.Contains(except, [2]int{p.CellX, p.CellZ})
		}
		want, got := slices.DeleteFunc(gametest.Grow(a, layer), skip), slices.DeleteFunc(gametest.Grow(b, b.Layers[i]), skip)
		if len(want) == 0 || len(got) != len(want) {
			t.Fatalf("%s: %d plants, want %d", layer.Name, len(got), len(want))
		}
		for k := range want {
			if want[k] == got[k] {
				continue
			}
			if diff := cmp.Diff(want[k], got[k], cmpopts.EquateApprox(0, 1e-5)); diff != "" {
				t.Fatalf("%s, plant %d:\n%s", layer.Name, k, diff)
			}
		}
	}
}

func mentions(t *testing.T, lost string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(lost, word) {
			t.Errorf("%q is not listed in:\n%s", word, lost)
		}
	}
}

func TestThereAndBackKeepsEveryPlant(t *testing.T) {
	const shrub = `<shrub geometryName="shrub_m2" probability=".2">`
	for name, changes := range map[string]map[string]string{
		"plain":         nil,
		"no grass":      {"Growth/underGrowth.wst": "", "StaticObjects.con": ""},
		"missing mesh":  {"Growth/overGrowth.wst": strings.Replace(gametest.Trees, "<teak", `<a geometryName="lost" probability=".7"/><teak`, 1)},
		"high as alias": {"Growth/overGrowth.wst": strings.Replace(gametest.Trees, shrub, `<shrub geometryName="teak_m1" probability=".2">`, 1)},
		"two spellings": {"StaticObjects.con": strings.Replace(gametest.Objects, "teak_m1", "Teak_M1", 1)},
		"by hand only":  {"StaticObjects.con": strings.ReplaceAll(gametest.Objects, "teak_m1", "Teak_M1")},
	} {
		t.Run(name, func(t *testing.T) {
			game := load(t, gametest.Level(t, changes))
			there, _ := across(t, game)
			back, _ := across(t, there)
			samePlants(t, game, there)
			samePlants(t, game, back)
			for _, w := range []*world.World{there, back} {
				if *w.WaterLevel != *game.WaterLevel || w.Sun.Direction.Sub(game.Sun.Direction).Len() > 1e-9 || len(w.Objects) != len(game.Objects) {
					t.Errorf("water %g, sun %v, %d objects", *w.WaterLevel, w.Sun, len(w.Objects))
				}
			}
			if !slices.Equal(back.Terrain.Heights, game.Terrain.Heights) {
				t.Error("the heights changed")
			}
		})
	}
}

func TestSharedLevelsThereAndBack(t *testing.T) {
	for _, name := range []string{"delta", "ford"} {
		game := load(t, testenv.Shared(t, "levels/"+name))
		// The cells with a tree outside the level, or an unevenly scaled one, are listed as lost.
		var changed [][2]int
		for _, p := range gametest.Grow(game, game.Layers[0]) {
			uneven := slices.ContainsFunc(game.Layers[0].Game.Uneven, func(u world.UnevenTree) bool { return u.X == p.X && u.Z == p.Z })
			if p.Manual && (uneven || !game.Bounds().Contains(p.X, p.Z)) {
				changed = append(changed, [2]int{p.CellX, p.CellZ})
			}
		}
		there, lost := across(t, game)
		back, _ := across(t, there)
		samePlants(t, game, there, changed...)
		samePlants(t, there, back)
		if name == "ford" {
			mentions(t, lost, "outside the level", "unevenly", "nomesh_m1")
		}
	}
}

func TestTOMLLevelBecomesAGameLevel(t *testing.T) {
	w := load(t, gametest.Write(t, map[string]string{
		"level.toml": `size = [200, 100]
			seed = 3
			zones = "zones.geojson"
			placements = "placements.toml"
			materials = { lawn = 0 }
			terrain = { heightmap = "h.r8", height_range = [-5, 20], water_level = 1 }
			overgrowth = { script = "trees.toml" }
			object = [{ mesh = "my hut.obj", at = [50, 60], yaw = 30 }]`,
		"h.r8":            "\x00\x40\x80\x20\x60\xff",
		"zones.geojson":   `{"type": "Feature", "properties": {"kind": "clear", "radius": 5}, "geometry": {"type": "Point", "coordinates": [9, 9]}}`,
		"placements.toml": `place = [{ plant = "../<Old> palm", at = [100, 0], yaw = 40, scale = 2 }]`,
		"my hut.obj":      "v 0 0 0\nv 4 0 0\nv 0 3 0\nf 1 2 3",
		"trees.toml": `view_distance = 200
			plant = [
				{ name = "../<Old> palm", mesh = "builtin:palm", low_vertices = 8, radius = 3, slope = [0, 30] },
				{ name = "Old palm", mesh = "my hut.obj", probability = 3 },
			]`,
	}))
	game, lost := across(t, w)
	mentions(t, lost, "1 clear zone", "seed", "slope", "poisson", `"lawn" becomes default`, "raised by 5 m", "square", "add up to more than 1", "Old_palm2_m2")

	trees := game.Layers[0]
	palm, manual := trees.Entries[0], trees.Placements[0]
	got := []any{palm.Name, palm.Radius * palm.ToEquals, palm.Probability, manual.Entry, manual.X, manual.Y, manual.Yaw, manual.Scale, *game.WaterLevel, game.Objects[0].Name, game.Objects[0].At.Y}
	want := []any{"Old_palm_m2", 3.0, 0.25, 0, 100.0, w.Terrain.Height(100, 0) + 5, 40.0, 2.0, 6.0, "my_hut.sm", w.Objects[0].At.Y + 5}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Error(diff)
	}
	if y := game.Terrain.Height(100, 0); math.Abs(y-manual.Y) > 1e-3 {
		t.Errorf("the ground is at %g under a tree at %g", y, manual.Y)
	}
	high, original := palm.Model.High, w.Layers[0].Entries[0].Model.High
	if len(palm.Model.Low.Positions) > 8 || high.Triangles() != original.Triangles() || !slices.Equal(high.Parts[0].Material.Texture.Image.Pix, original.Parts[0].Material.Texture.Image.Pix) {
		t.Error("the palm's meshes or texture changed")
	}
	plants := gametest.Grow(game, trees)
	if len(plants) < 50 || slices.ContainsFunc(plants, func(p gametest.Plant) bool { return p.Z >= 100 }) {
		t.Errorf("%d plants, or some on the added ground", len(plants))
	}
}

func TestBigPartsAreCutIntoSurfaces(t *testing.T) {
	const n = 70_002
	m := &mesh.Mesh{Positions: make([][3]float32, n), Normals: make([][3]float32, n), UVs: make([][2]float32, n), Parts: make([]mesh.Part, 1)}
	for i := range n {
		m.Positions[i][0], m.Parts[0].Indices = float32(i), append(m.Parts[0].Indices, uint32(n-1-i))
	}
	var corners []uint32
	for _, s := range surfaces(m, m.Parts[0]) {
		for _, index := range s.Triangles() {
			corners = append(corners, uint32(s.Vertices[index].Position[0]))
		}
	}
	if !slices.Equal(corners, m.Parts[0].Indices) {
		t.Error("the triangles changed")
	}
}

func TestImageMagickReadsTheTGA(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	picture.SetNRGBA(1, 0, color.NRGBA{10, 20, 30, 40})
	path := filepath.Join(t.TempDir(), "a.tga")
	if err := os.WriteFile(path, encodeTGA(picture), 0o644); err != nil {
		t.Fatal(err)
	}
	got, err := exec.Command(testenv.Program(t, "convert"), path, "-auto-orient", "-depth", "8", "rgba:-").Output()
	if err != nil || !slices.Equal(got, picture.Pix) {
		t.Errorf("got %v, %v; want %v", got, err, picture.Pix)
	}
}

func TestStepsStayWithinHalfAStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		heights := rapid.SliceOfN(rapid.Float32Range(-500, 9000), 1, 30).Draw(t, "heights")
		s := inSteps(heights)
		finest := (float64(slices.Max(heights))-s.low)/math.MaxUint16 + 1e-5
		for i, h := range heights {
			if got := s.low + float64(s.values[i])*s.yScale/256; math.Abs(got-float64(h)) > finest*0.55 {
				t.Fatalf("%g became %g", h, got)
			}
		}
	})
}

func TestHeightmapKeepsItsGrid(t *testing.T) {
	ramp := "\x00\x33\x66\x99\xcc\xff"
	game, lost := across(t, load(t, gametest.Write(t, map[string]string{
		"level.toml": "size = 64\nterrain = { heightmap = 'h.r8', height_range = [0, 32] }\nundergrowth = { script = 'grass.toml' }",
		"h.r8":       strings.Repeat(ramp, 6), "grass.toml": "",
	})))
	mentions(t, lost, "its last 12.8 m slope", "may not load 5")
	if y := game.Terrain.Height(21, 30); game.Terrain.Columns != 5 || math.Abs(y-10.5) > 1e-3 {
		t.Errorf("%d samples a side and a height of %g, want 5 and 10.5", game.Terrain.Columns, y)
	}
}

func TestGameGetsTemplatesAndFitTextures(t *testing.T) {
	w := load(t, gametest.Write(t, map[string]string{
		"level.toml": "size = 64\novergrowth.script = 'trees.toml'\nundergrowth.script = 'grass.toml'\nobject = [{ mesh = 'underGrowth.obj', at = [5, 6] }]",
		"trees.toml": "plant = [{ name = 'Bush', mesh = 'builtin:bush' }]",
		"grass.toml": "plant = [{ name = 'red', mesh = 'red.obj' }, { name = 'blue', mesh = 'blue.obj' }]",
		"red.obj":    "mtllib a.mtl\nusemtl red\n" + blade, "blue.obj": "mtllib a.mtl\nusemtl blue\n" + blade, "underGrowth.obj": blade,
		"a.mtl": "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 1 1 1\nmap_Kd blue.tga", "blue.tga": gametest.TGA(0, 0, 255, 255),
	}))
	result, err := ToRefractor(w)
	if err != nil {
		t.Fatal(err)
	}
	templates := string(result.Files["Objects/Vegetation/Objects.con"]) + string(result.Files["Objects/Vegetation/Geometries.con"])
	for _, name := range []string{"Bush_m1", "Bush_m2", "red_m2", "underGrowth2"} {
		mentions(t, templates, "SimpleObject "+name+"\r\nObjectTemplate.geometry "+name, "StandardMesh "+name+"\r\nGeometryTemplate.file "+strings.ToLower(name))
	}
	mentions(t, string(result.Files["Growth/overGrowth.wst"]), `closeDistPercentage = "0.2"`)
	mentions(t, strings.Join(result.Lost, "\n"), "powers of two")

	game, _ := across(t, w)
	bush, grass := game.Layers[0].Entries[0].Model, game.Layers[1].Entries
	for _, m := range []*mesh.Mesh{bush.High, bush.Low, grass[0].Model.Low} {
		if size := m.Parts[0].Material.Texture.Image.Rect.Size(); size.X&(size.X-1) != 0 || size.Y&(size.Y-1) != 0 {
			t.Errorf("a texture of %v", size)
		}
	}
	for i, want := range []color.NRGBA{{255, 0, 0, 255}, {0, 0, 255, 255}} {
		m := grass[i].Model.Low
		texture, uv := m.Parts[0].Material.Texture, m.UVs[0]
		got := texture.Image.NRGBAAt(int(uv[0]*float32(texture.Image.Rect.Dx())), int(uv[1]*float32(texture.Image.Rect.Dy())))
		if got != want || texture != grass[0].Model.Low.Parts[0].Material.Texture {
			t.Errorf("%s is %v, want %v from the one atlas", grass[i].Name, got, want)
		}
	}
}

const blade = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt .5 .5\nf 1/1 2/1 3/1"

func TestResizingKeepsColourUnderHoles(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 6, 3))
	for i := range 18 {
		picture.SetNRGBA(i%6, i/6, color.NRGBA{200, 100, 50, uint8(i % 6 / 3 * 255)})
	}
	got := resized(picture, image.Pt(8, 4))
	if left, right := got.NRGBAAt(0, 0), got.NRGBAAt(7, 3); left != (color.NRGBA{200, 100, 50, 0}) || right != (color.NRGBA{200, 100, 50, 255}) {
		t.Errorf("the corners are %v and %v", left, right)
	}
}

func TestRulesAreBakedOrListed(t *testing.T) {
	w := load(t, gametest.Write(t, map[string]string{
		"level.toml": "size = [128, 100]\nzones = 'z.geojson'\nplacements = 'p.toml'\novergrowth.script = 'trees.toml'\nfields.patchy.noise = 60\naudit.max_debris = 9",
		"trees.toml": `seed = 2
			[[plant]]
			name = "oak"
			mesh = "oak.obj"
			variants = [{ name = "tall", height = 6 }]
			probability_by = "patchy"
			keep_by = "patchy"
			scale_by = "patchy"
			tint_by = "patchy"
			tint = ["#ffffff", "#c8b060"]
			keep = 0.5
			tilt = [0, 8]
			solid = true
			seed = 4`,
		"oak.obj": blade + "\no UCX_oak_00\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n",
		"p.toml":  `place = [{ plant = "oak", at = [9, 9], yaw = 40, lean = [0.3, -0.2], variant = "tall", tint = "#808080" }]`,
		"z.geojson": `{"type": "FeatureCollection", "features": [
			{"type": "Feature", "properties": {"kind": "paint", "material": "pavelRoad", "width": 2}, "geometry": {"type": "LineString", "coordinates": [[31, 0], [31, 90]]}},
			{"type": "Feature", "properties": {"kind": "seed", "seed": 1, "radius": 5}, "geometry": {"type": "Point", "coordinates": [9, 9]}}]}`,
	}))
	game, lost := across(t, w)
	mentions(t, lost, "fields: patchy", "variants", "probability_by", "keep,", "keep_by", "scale_by", "tint,", "tint_by", "tilt", "solid", "overgrowth: seed",
		"1 seed zone", "shapes of paint zones", "the variant of manual", "the tint of manual", "lean", "audit:", "collider nodes")
	cover := game.CoverOf(game.Layers[0])
	if got := []uint8{cover.MaterialAt(29.5, 40), cover.MaterialAt(30.5, 40), cover.MaterialAt(31.5, 40), cover.MaterialAt(32.5, 40), cover.MaterialAt(9, 120)}; !slices.Equal(got, []uint8{0, 15, 15, 0, 14}) {
		t.Errorf("across the road and on the added ground, the materials are %v", got)
	}
	if diff := cmp.Diff(w.Layers[0].Placements[0].Rotation(), game.Layers[0].Placements[0].Rotation(), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}
