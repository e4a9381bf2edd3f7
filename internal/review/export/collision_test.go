package export

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/review/audit"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/internal/testkit/testmesh"
	"github.com/scatter/scatter/level"
)

// boxesOBJ returns an object of an OBJ file.
func boxesOBJ(name string, boxes ...[6]float32) string {
	m, text := testmesh.Boxes(boxes...), "o "+name+"\n"
	for _, p := range m.Positions {
		text += fmt.Sprintf("v %g %g %g\n", p[0], p[1], p[2])
	}
	for c := range slices.Chunk(m.Parts[0].Indices, 3) {
		text += fmt.Sprintf("f %d %d %d\n", int(c[0])-len(m.Positions), int(c[1])-len(m.Positions), int(c[2])-len(m.Positions))
	}
	return text
}

// lane is a road along X, with one thing at x = 10 whose side is so far from the road's middle. A body 2 m wide drives down it.
type lane struct {
	plant, pose string
	side        float64 // how far the thing reaches toward the road from its foot, at the body's height
	shape       string
}

var lanes = []lane{
	{"pole", "scale = 2", 0.8, "capsule"},
	{"pole", "pitch = 20", 0.4 + 2.5*math.Tan(math.Pi/9) + 0.4*(1/math.Cos(math.Pi/9)-1), "capsule"},
	{"mast", "", 0.5, "capsule"},
	{"rock", "yaw = 45", math.Sqrt2, "hull"},
	{"hulled", "", 3, "hull"},
	{"artist", "", 0.7, "hull"},
	{"named", "", -2, "mesh"}, // the road runs through its gate, whose far post is 2 m beyond
	{"ghost", "", math.Inf(-1), ""},
}

// course has each lane twice: 5 cm too narrow, and then 5 cm wider than it need be. A stretched fence and a doorway follow.
func course(t *testing.T) (dir string, roads []float64, blocked []bool) {
	var places, features []string
	road := func(z float64, isBlocked bool) {
		roads, blocked = append(roads, z), append(blocked, isBlocked)
		features = append(features, fmt.Sprintf(`{"type": "Feature", "properties": {"kind": "route", "width": 2, "name": "road %d."},
"geometry": {"type": "LineString", "coordinates": [[2, %g], [18, %[2]g]]}}`, len(roads)-1, z))
	}
	for i, l := range lanes {
		for k, spare := range []float64{-0.05, 0.05} {
			z := float64(5 + 12*(2*i+k))
			places = append(places, fmt.Sprintf("[[place]]\nplant = %q\nat = [10, %g]\nid = 'p%d'\n%s", l.plant, z, 2*i+k, l.pose))
			if !strings.Contains(l.pose, "yaw") {
				places[len(places)-1] += "\nyaw = 0"
			}
			if l.side == -2 {
				road(z+1-spare, spare < 0)
			} else {
				road(z+max(l.side, -1)+1+spare, spare < 0 && l.shape != "")
			}
		}
	}
	features = append(features, `{"type": "Feature", "properties": {"kind": "row", "style": "fence"}, "geometry": {"type": "LineString", "coordinates": [[10, 210], [10, 214.6]]}}`)
	road(208.95, false)
	road(215.55, true)
	road(215.65, false)
	road(225.9, false)
	road(226.1, true)
	dir = t.TempDir()
	for name, text := range map[string]string{
		"level.toml": "size = [20, 230]\nzones = 'zones.json'\nplacements = 'placements.toml'\novergrowth.script = 'trees.toml'\nobject = [{ mesh = 'gate.obj', at = [10, 225] }]",
		"trees.toml": `view_distance = 50
row = [{ name = "fence", modules = ["panel"] }]
plant = [
  { name = "pole", mesh = "tree.obj", trunk_radius = 0.4, on = [], asset = "/Game/Pole", properties = { sound = "thud" } },
  { name = "mast", mesh = "tree.obj", height = 40, trunk_radius = 0.5, on = [] },
  { name = "rock", mesh = "rock.obj", solid = true, on = [] },
  { name = "hulled", mesh = "low_tree.obj", collision = "hull", on = [] },
  { name = "artist", mesh = "artist.obj", on = [] },
  { name = "named", mesh = "tree.obj", collision = "gate.obj", on = [] },
  { name = "ghost", mesh = "tree.obj", collision = "none", on = [] },
  { name = "panel", mesh = "panel.obj", on = [] },
]`,
		"placements.toml": strings.Join(places, "\n"),
		"zones.json":      `{"type": "FeatureCollection", "features": [` + strings.Join(features, ",") + "]}",
		"tree.obj":        boxesOBJ("Tree", [6]float32{-0.2, 0, -0.2, 0.2, 6, 0.2}, [6]float32{-3, 6, -3, 3, 8, 3}),
		"low_tree.obj":    boxesOBJ("Tree", [6]float32{-0.2, 0, -0.2, 0.2, 2, 0.2}, [6]float32{-3, 2, -3, 3, 4, 3}),
		"artist.obj":      boxesOBJ("Tree", [6]float32{-0.2, 0, -0.2, 0.2, 6, 0.2}) + boxesOBJ("UCX_Tree_00", [6]float32{-0.7, 0, -0.7, 0.7, 4, 0.7}),
		"rock.obj":        boxesOBJ("Rock", [6]float32{-1, 0, -1, 1, 1, 1}),
		"panel.obj":       boxesOBJ("Panel", [6]float32{-1, 0, -0.05, 1, 1.2, 0.05}),
		"gate.obj":        boxesOBJ("Gate", [6]float32{-0.2, 0, -2.4, 0.2, 3, -2}, [6]float32{-0.2, 0, 2, 0.2, 3, 2.4}, [6]float32{-0.2, 3, -2.4, 0.2, 3.4, 2.4}),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir, roads, blocked
}

type jsonShape struct {
	ID, Type, Asset string
	At, Center      [3]float64
	Radius, Height  float64
	Points          [][3]float64
	Properties      map[string]string
}

func TestTheAuditAndGodotStopAtTheSameThings(t *testing.T) {
	t.Parallel()
	dir, roads, want := course(t)
	b, all := buildLevel(t, dir), Options{Format: Collision, Area: built.Everywhere}
	check := func(t *testing.T, got []bool) {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("which of the roads %.2f are blocked: %s", roads, diff)
		}
	}

	t.Run("audit", func(t *testing.T) {
		loaded, _, err := level.Load(dir, level.Options{})
		must(t, err)
		report, err := audit.Run(t.Context(), world.Of(loaded), b, audit.Options{})
		must(t, err)
		var got []bool
		for i := range roads {
			got = append(got, slices.ContainsFunc(report.Findings, func(f audit.Finding) bool { return strings.Contains(f.Message, fmt.Sprintf("road %d.", i)) }))
		}
		check(t, got)
	})

	t.Run("Godot", func(t *testing.T) {
		path := exportTo(t, b, "bodies.glb", all)
		check(t, driveInGodot(t, path, roads))
		testenv.ValidateGLTF(t, path)
	})

	t.Run("JSON", func(t *testing.T) {
		path := exportTo(t, b, "a.json", all)
		checkGolden(t, "collision-v1.json", path)
		text, err := os.ReadFile(path)
		must(t, err)
		var file struct{ Shapes []jsonShape }
		must(t, json.Unmarshal(text, &file))
		shapes := map[string]jsonShape{}
		for _, shape := range file.Shapes {
			shapes[shape.ID] = shape
		}
		for i, l := range lanes {
			if got := shapes[fmt.Sprint("p", 2*i)].Type; got != l.shape {
				t.Errorf("%s is a %q", l.plant, got)
			}
		}
		pole := jsonShape{"p0", "capsule", "/Game/Pole", [3]float64{10, 0, 5}, [3]float64{10, 5.6, 5}, 0.8, 12.8, nil, map[string]string{"sound": "thud"}}
		if diff := cmp.Diff(pole, shapes["p0"]); diff != "" || shapes["object:1"].Type != "mesh" {
			t.Error(diff, shapes["object:1"])
		}
		if rock := shapes["p6"]; len(rock.Points) != 8 || !slices.Contains(rock.Points, [3]float64{0, 1, 1.4142}) {
			t.Errorf("the rock is %v", rock.Points)
		}
	})

	t.Run("USD", func(t *testing.T) {
		type collider struct {
			Type     string
			Min, Max [3]float64
		}
		var stages [2][]collider
		readUSD(t, &stages[0], exportTo(t, b, "a.usda", all), "--colliders")
		readUSD(t, &stages[1], exportTo(t, b, "a.usda", Options{Format: USD, Area: built.Everywhere}), "--colliders")
		for _, found := range stages {
			has := func(kind string, low, high geom.Vec3) bool {
				return slices.ContainsFunc(found, func(c collider) bool {
					return c.Type == kind && built.Vec(c.Min).Sub(low).Len()+built.Vec(c.Max).Sub(high).Len() < 1e-2
				})
			}
			if len(found) != 17 || !has("capsule", geom.Vec3{X: 9.2, Y: -0.8, Z: 4.2}, geom.Vec3{X: 10.8, Y: 12, Z: 5.8}) ||
				!has("convexHull", geom.Vec3{X: 9.95, Z: 210}, geom.Vec3{X: 10.05, Y: 1.2, Z: 212.3}) ||
				!has("none", geom.Vec3{X: 9.8, Z: 222.6}, geom.Vec3{X: 10.2, Y: 3.4, Z: 227.4}) {
				t.Errorf("the colliders are %v", found)
			}
		}
	})
}

// driveInGodot has the editor import a file, and reports on which roads a body then stops.
func driveInGodot(t *testing.T, path string, roads []float64) (stopped []bool) {
	godot, dir := testenv.Program(t, "godot3-server"), filepath.Dir(path)
	must(t, os.CopyFS(dir, os.DirFS(testenv.Root("tools/readers/godot"))))
	list, err := json.Marshal(roads)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "roads.json"), list, 0o644))
	run := func(args ...string) string {
		return string(testenv.Output(t, "env", append([]string{"HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "XDG_DATA_HOME=" + dir, "XDG_CACHE_HOME=" + dir, godot, "--path", dir}, args...)...))
	}
	run("--export-pack", "import", "import.pck")
	output := run("-s", "drive.gd")
	_, answer, _ := strings.Cut(output, "stopped: ")
	if err := json.NewDecoder(strings.NewReader(answer)).Decode(&stopped); err != nil {
		t.Fatal(err, output)
	}
	return stopped
}

func TestShortGroundCoverHasNoCollider(t *testing.T) {
	t.Parallel()
	b := buildHillside(t, map[string]string{
		"stem.obj": boxesOBJ("Stem", [6]float32{-0.1, 0, -0.1, 0.1, 1, 0.1}),
		"grass.toml": "view_distance = 60\ndensity = 0.04\nplant = [{ name = 'mixed', mesh = 'stem.obj', scale = [1, 2] }, { name = 'short', mesh = 'stem.obj' }, " +
			"{ name = 'stated', mesh = 'stem.obj', trunk_radius = 0.2 }]",
	})
	o := Options{Format: Collision, Layer: "undergrowth", Area: built.Everywhere}
	text, err := os.ReadFile(exportTo(t, b, "a.json", o))
	must(t, err)
	count, soft := 0, 0
	for _, r := range rowsOf(t, b, o) {
		want := r["plant"] == "stated" || r.number("scale") >= 1.5
		if strings.Contains(string(text), r["id"]) != want {
			t.Errorf("%v should have a collider: %v", r, want)
		}
		if want {
			count++
		} else if r["plant"] == "mixed" {
			soft++
		}
	}
	var found []any
	o.Format = USD
	if readUSD(t, &found, exportTo(t, b, "a.usda", o), "--colliders"); len(found) != count || soft == 0 {
		t.Errorf("USD has %d colliders, want %d, and %d plants are too small", len(found), count, soft)
	}
}

func TestAMirroredLevelsCapsulesStayOnTheirTrunks(t *testing.T) {
	t.Parallel()
	b := buildHillside(t, nil)
	b.Mirrored = true
	for i := range b.Layers[0].Kinds {
		b.Layers[0].Kinds[i].Colliders = []built.Collider{{Type: built.CapsuleCollider, At: [3]float64{1, 2, 3}, Radius: 0.25, Height: 4}}
	}
	o := Options{Format: Collision, Layer: b.Layers[0].Name, Area: built.Everywhere}
	text, err := os.ReadFile(exportTo(t, b, "a.json", o))
	must(t, err)
	var file struct{ Shapes []jsonShape }
	must(t, json.Unmarshal(text, &file))
	// The glTF form is a mesh, which is mirrored as all are.
	corners := ourReader(t, exportTo(t, b, "a.glb", o))
	for _, shape := range file.Shapes {
		box := geom.Box{Min: built.Vec(shape.Center), Max: built.Vec(shape.Center)}.Grow(shape.Height / 2)
		if !slices.ContainsFunc(corners, func(p geom.Vec3) bool { return p.Max(box.Min).Min(box.Max) == p }) {
			t.Errorf("no capsule of the glTF is at %v", shape.Center)
		}
	}
	stage, err := os.ReadFile(exportTo(t, b, "a.usda", o))
	if must(t, err); len(file.Shapes) == 0 || !strings.Contains(string(stage), "translate = (1, 2, -3)") {
		t.Errorf("%d shapes, and the stage is %.1000s", len(file.Shapes), stage)
	}
}

func TestObjectsShareTheirCollisionMesh(t *testing.T) {
	t.Parallel()
	b := buildHillside(t, nil)
	b.Objects = slices.Repeat(b.Objects[:1], 3)
	for i := range b.Objects {
		b.Objects[i].Colliders = slices.Clone(b.Objects[i].Colliders)
	}
	for _, layer := range b.Layers {
		for i := range layer.Kinds {
			layer.Kinds[i].Colliders = nil
		}
	}
	for name, once := range map[string]string{"a.gltf": `"POSITION"`, "a.usda": "faceVertexIndices"} {
		text, err := os.ReadFile(exportTo(t, b, name, Options{Format: Collision, Area: built.Everywhere}))
		if must(t, err); strings.Count(string(text), once) != 1 || !strings.Contains(string(text), "object:3") {
			t.Errorf("%s has %d meshes for three like objects", name, strings.Count(string(text), once))
		}
	}
}

func TestASolidKeepsItsHullUnderTheDefaultsName(t *testing.T) {
	t.Parallel()
	b := buildHillside(t, map[string]string{
		"rock.obj":   boxesOBJ("Rock", [6]float32{-1, 0, -1, 1, 1, 1}),
		"grass.toml": "density = 0.01\nplant = [{ name = 'rock', mesh = 'rock.obj', solid = true, collision = 'trunk' }]",
	})
	if got := b.Layer("undergrowth").Kinds[0].Colliders; len(got) != 1 || got[0].Type != built.HullCollider {
		t.Errorf("got %+v", got)
	}
}
