package bake_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/scatter/scatter/bake"
	"github.com/scatter/scatter/internal/format/imagefile"
	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/fracture/cut"
	"github.com/scatter/scatter/internal/low/atlas"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/worldtest"
	"github.com/scatter/scatter/level"
	"github.com/scatter/scatter/mesh"
)

func writeFiles(dir string, files map[string]string) string {
	for name, text := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

// leaves is a PNG with stripes of holes.
func leaves(side, stripe int) string {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		copy(picture.Pix[4*i:], []uint8{40, 160, 30, uint8(i % side / stripe % 2 * 255)})
	}
	var file bytes.Buffer
	must(0, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
	return file.String()
}

// card is an OBJ of one textured square. color may give its vertices one.
func card(height int, color string) string {
	return fmt.Sprintf("mtllib card.mtl\nv -1 0 0 %[2]s\nv 1 0 0 %[2]s\nv 1 %[1]d 0 %[2]s\nv -1 %[1]d 0 %[2]s\n", height, color) +
		"vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl leaf\nf 1/1 2/2 3/3 4/4\n"
}

// bush has too many vertices to be its own low mesh.
func bush() string {
	text := card(3, "")
	for i := range 30 {
		text += fmt.Sprintf("v -1 0 %[1]g\nv 1 0 %[1]g\nv 1 3 -%[1]g\nv -1 3 -%[1]g\nf -4/1 -3/2 -2/3 -1/4\n", float64(i+1)/30)
	}
	return text
}

// texturedLevel has a plain texture, a separate cut-out, vertex colours that get a warning, an artist's low mesh and a made one.
func texturedLevel(t *testing.T) string {
	return writeFiles(t.TempDir(), map[string]string{
		"level.toml": "size = 40\novergrowth.script = 'trees.toml'\n",
		"trees.toml": `density = 0.02
far_distance = 3000
plant = [
  { name = "plain", mesh = "bush.obj", low_vertices = 4 },
  { name = "masked", mesh = "b.obj", opacity = { leaf = "mask.png" } },
  { name = "windy", mesh = "c.obj", low = "a.obj" },
]`,
		"bush.obj": bush(),
		"a.obj":    card(3, ""), "b.obj": card(4, ""), "c.obj": card(5, "0 0 0"),
		"card.mtl": "newmtl leaf\nmap_Kd leaf.png\n", "leaf.png": leaves(32, 4), "mask.png": leaves(32, 8),
	})
}

// rebuild does as the command does, and counts the textures that it decodes and the atlases that it packs.
func rebuild(t *testing.T, dir string, o bake.Options) (warnings string, decoded, packed int64) {
	t.Helper()
	decoded, packed = imagefile.Decoded.Load(), atlas.Packed.Load()
	lvl, problems, err := level.Load(dir, level.Options{LastBuild: o.Out, BuildCache: o.Cache})
	if err != nil {
		t.Fatal(err)
	}
	_, result := build(t, world.Of(lvl), o)
	return fmt.Sprint(append(problems, result.Warnings...)), imagefile.Decoded.Load() - decoded, atlas.Packed.Load() - packed
}

// The tests that count are not parallel, so no other runs meanwhile.
func TestARebuildWithNoChangeDecodesNoTextureAndPacksNoAtlas(t *testing.T) {
	dir, out := texturedLevel(t), t.TempDir()
	first, decoded, packed := rebuild(t, dir, bake.Options{Out: out})
	if decoded == 0 || packed == 0 || !strings.Contains(first, "look like data") {
		t.Fatalf("the first build decoded %d textures, packed %d atlases and warned: %s", decoded, packed, first)
	}
	before := snapshot(t, out)
	if again, decoded, packed := rebuild(t, dir, bake.Options{Out: out}); decoded != 0 || packed != 0 || again != first {
		t.Errorf("the second decoded %d textures, packed %d atlases and warned: %s", decoded, packed, again)
	}
	if !maps.Equal(before, snapshot(t, out)) {
		t.Error("the second changed the folder")
	}

	// Each edit needs pixels that were not decoded at first.
	for _, edit := range []map[string]string{
		{"level.toml": "size = 40\nseed = 2\novergrowth.script = 'trees.toml'\n"}, {"b.obj": card(6, "")}, {"mask.png": leaves(32, 2)},
	} {
		fresh := t.TempDir()
		rebuild(t, writeFiles(dir, edit), bake.Options{Out: out})
		rebuild(t, dir, bake.Options{Out: fresh})
		wantSame(t, "after an edit", fresh, out)
	}
	writeFiles(dir, map[string]string{"leaf.png": leaves(32, 4)[:60]})
	if _, _, err := level.Load(dir, level.Options{LastBuild: out}); err == nil || !strings.Contains(err.Error(), "leaf.png") {
		t.Errorf("a texture that was cut short gave %v", err)
	}
}

func TestACacheChangesNoByteWhateverItHolds(t *testing.T) {
	dir, plain, cache := texturedLevel(t), t.TempDir(), filepath.Join(t.TempDir(), "new", "cache")
	writeFiles(dir, map[string]string{"trees.toml": "density = 0.02\nplant = [{ name = 'a', mesh = 'bush.obj', low_vertices = 4 }, { name = 'b', mesh = 'b.obj' }]"})
	_, _, all := rebuild(t, dir, bake.Options{Out: plain})
	try := func(what, cache string, wantPacked int64, wantWarning bool) {
		t.Helper()
		out := t.TempDir()
		warnings, _, packed := rebuild(t, dir, bake.Options{Out: out, Cache: cache, Strict: true})
		if wantSame(t, what, plain, out); packed != wantPacked || strings.Contains(warnings, "cannot add to the cache") != wantWarning {
			t.Errorf("%s: packed %d times, want %d; warnings: %s", what, packed, wantPacked, warnings)
		}
	}
	try("empty", cache, all, false)
	entries := must(filepath.Glob(filepath.Join(cache, "*")))
	at := slices.IndexFunc(entries, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "low-") })
	low := must(os.Stat(entries[at]))
	if try("warm", cache, 0, false); !os.SameFile(low, must(os.Stat(entries[at]))) {
		t.Errorf("%s was made again", low.Name())
	}
	before := imagefile.Decoded.Load()
	if _, _, err := level.Load(dir, level.Options{BuildCache: cache}); err != nil || imagefile.Decoded.Load() != before {
		t.Errorf("loading with a warm cache decoded a texture, or failed: %v", err)
	}
	var good [][]byte
	for _, entry := range entries {
		good = append(good, must(os.ReadFile(entry)))
	}
	for what, spoil := range map[string]func(i int) []byte{
		"emptied":   func(int) []byte { return nil },
		"cut short": func(i int) []byte { return good[i][:len(good[i])/2] },
		"damaged":   func(i int) []byte { return slices.Concat(good[i][:21], []byte{^good[i][21]}, good[i][22:]) },
		"swapped":   func(i int) []byte { return good[(i+1)%len(good)] },
		"foreign":   func(int) []byte { return []byte(leaves(8, 1)) },
	} {
		for i, entry := range entries {
			must(0, os.WriteFile(entry, spoil(i), 0o644))
		}
		try(what, cache, all, false)
		if !bytes.Equal(must(os.ReadFile(entries[at])), good[at]) {
			t.Errorf("%s: the low mesh's entry was not replaced", what)
		}
	}
	try("mended", cache, 0, false)
	try("a file and no folder", entries[0], all, true)

	shared, w := t.TempDir(), world.Of(mustLoad(t, dir))
	var builds sync.WaitGroup
	outs := []string{t.TempDir(), t.TempDir(), t.TempDir()}
	for _, out := range outs {
		builds.Go(func() { must(bake.Build(t.Context(), levelOf(w), bake.Options{Out: out, Cache: shared})) })
	}
	builds.Wait()
	for _, out := range outs {
		wantSame(t, "three at once", plain, out)
	}
	wantSame(t, "their cache", cache, shared)
}

func mustLoad(t *testing.T, dir string) *level.Level {
	t.Helper()
	lvl, _, err := level.Load(dir, level.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return lvl
}

func TestALargeTextureIsStoredOnceHoweverManyMeshesWearIt(t *testing.T) {
	t.Parallel()
	texture := leaves(1024, 64)
	files := map[string]string{"level.toml": "size = 20\novergrowth.script = 'trees.toml'\n", "card.mtl": "newmtl leaf\nmap_Kd leaf.png\n", "leaf.png": texture}
	script := func(plants int) (text string) {
		for i := range plants {
			files[fmt.Sprint(i, ".obj")] = card(2+i, "")
			text += fmt.Sprintf("[[plant]]\nname = 'p%d'\nmesh = '%[1]d.obj'\nlow = 'builtin:crate'\n", i)
		}
		return text
	}
	dir, out := t.TempDir(), t.TempDir()
	// Two copies are little, so then each file is whole. The same folder goes from one way to the other.
	for _, step := range []struct{ plants, copies int }{{2, 2}, {5, 1}, {2, 2}} {
		files["trees.toml"] = script(step.plants)
		build(t, world.Of(mustLoad(t, writeFiles(dir, files))), bake.Options{Out: out})
		b, copies := must(built.Open(out)), 0
		for _, file := range b.Files() {
			copies += bytes.Count(must(b.Read(file)), []byte(texture))
		}
		if copies != step.copies {
			t.Errorf("%d meshes left %d copies, want %d", step.plants, copies, step.copies)
		}
		kinds := b.Layers[0].Kinds
		for _, kind := range kinds {
			if worn := must(b.Mesh(kind.High)).Parts[0].Material.Texture; string(worn.Encoded) != texture || worn != must(b.Mesh(kinds[0].High)).Parts[0].Material.Texture {
				t.Errorf("%s was read back with another texture, or a copy of its own", kind.Name)
			}
		}
	}
}

func TestPiecesNameALargeTextureToo(t *testing.T) {
	t.Parallel()
	texture := leaves(1024, 64)
	files := map[string]string{"level.toml": "size = 20\novergrowth.script = 'trees.toml'\n", "card.mtl": "newmtl leaf\nmap_Kd leaf.png\n", "leaf.png": texture}
	for i := range 5 {
		files[fmt.Sprint(i, ".obj")] = card(2+i, "") + "\nusemtl bark\nv -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf -4 -1 -3\nf -3 -1 -2\nf -2 -1 -4\n"
		files["trees.toml"] += fmt.Sprintf("[[plant]]\nname = 'p%d'\nmesh = '%[1]d.obj'\nlow = 'builtin:crate'\nsubstance = { leaf = 'foliage', bark = 'wood' }\nbreak.pieces = [2]\n", i)
	}
	out, _ := build(t, world.Of(mustLoad(t, writeFiles(t.TempDir(), files))), bake.Options{})
	b, copies := must(built.Open(out)), 0
	for _, file := range b.Files() {
		copies += bytes.Count(must(b.Read(file)), []byte(texture))
	}
	broken := must(fracture.Read(must(b.Read(b.Layers[0].Kinds[4].Pieces)), b.Meshes()))
	if copies != 1 || !slices.ContainsFunc(broken.Cut.Pieces, func(p cut.Piece) bool {
		return p.Riders != nil && string(p.Riders.Parts[0].Material.Texture.Encoded) == texture
	}) {
		t.Errorf("there are %d copies, or no piece wears the texture", copies)
	}
}

func TestACompactBuildHoldsTheSamePatchesInLessRoom(t *testing.T) {
	t.Parallel()
	w := worldtest.Flat(100, 0.05, worldtest.Entry("tree", 1))
	w.Sun.Texel = 2
	full, _ := build(t, w, bake.Options{})
	compact, _ := build(t, w, bake.Options{Compact: true})
	if a, b := plantsIn(t, full, world.Overgrowth), plantsIn(t, compact, world.Overgrowth); len(a) < 100 || !maps.Equal(a, b) {
		t.Errorf("they hold %d and %d plants, or different ones", len(a), len(b))
	}
	size := func(dir string) int {
		return len(must(must(built.Open(dir)).Read(must(built.Open(dir)).Regions[0].Parts[0].File)))
	}
	if size(compact) > size(full)/4 {
		t.Errorf("a patch file has %d bytes, against %d", size(compact), size(full))
	}
	must(0, bake.Verify(t.Context(), compact))
	build(t, w, bake.Options{Out: full, Compact: true})
	wantSame(t, "made compact in place", compact, full)
}

func TestALargeNormalMapIsStoredOnceToo(t *testing.T) {
	t.Parallel()
	normals := &mesh.Map{Encoded: []byte(leaves(8, 1) + strings.Repeat("padding", 100_000)), Scale: [2]float64{1, 1}}
	w := worldtest.Flat(20, 0.01)
	for i := range 3 {
		e := worldtest.Entry(fmt.Sprint("rock", i), float64(1+i))
		e.Model.High.Parts[0].Material.Surface = &mesh.Surface{Roughness: 1, NormalScale: 1, OcclusionStrength: 1, NormalMap: normals}
		w.Layers[0].Entries = append(w.Layers[0].Entries, e)
	}
	dir, _ := build(t, w, bake.Options{})
	b := must(built.Open(dir))
	for _, kind := range b.Layers[0].Kinds {
		if read := must(b.Mesh(kind.High)).Parts[0].Material.Surface.NormalMap; !bytes.Equal(read.Encoded, normals.Encoded) || len(must(b.Read(kind.High))) > 10_000 {
			t.Errorf("%s has another map, or a copy", kind.Name)
		}
	}
}

// Pieces leave out a lone roughness map, and so can name a normal map that their whole mesh must hold itself.
func TestPiecesFollowWhetherTheirMapHasAFile(t *testing.T) {
	t.Parallel()
	const solid = "mtllib m.mtl\nusemtl %s\nvt 0 0\nv -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 %d 0\nf 1/1 4/1 2/1\nf 2/1 4/1 3/1\nf 3/1 4/1 1/1\n"
	plant := func(name string) string {
		return fmt.Sprintf("[[plant]]\nname = %q\nmesh = '%[1]s.obj'\nlow = 'builtin:crate'\n", name)
	}
	two := plant("a") + "substance = 'wood'\nbreak.pieces = [2]\n" + plant("b")
	dir := writeFiles(t.TempDir(), map[string]string{
		"level.toml": "size = 20\novergrowth.script = 'trees.toml'\n", "trees.toml": two + plant("c"),
		"m.mtl": "newmtl rough\nnorm n.png\nmap_Pr r.png\nnewmtl plain\nnorm n.png\n", "n.png": leaves(8, 1) + strings.Repeat("padding", 200_000), "r.png": leaves(8, 2),
		"a.obj": fmt.Sprintf(solid, "rough", 2), "b.obj": fmt.Sprintf(solid, "plain", 3), "c.obj": fmt.Sprintf(solid, "plain", 4),
	})
	rebuilt, _ := build(t, world.Of(mustLoad(t, dir)), bake.Options{})
	fewer := world.Of(mustLoad(t, writeFiles(dir, map[string]string{"trees.toml": two})))
	build(t, fewer, bake.Options{Out: rebuilt})
	clean, _ := build(t, fewer, bake.Options{})
	wantSame(t, "without the third", clean, rebuilt)
}
