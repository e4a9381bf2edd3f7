package meshops

import (
	"image"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/mesh"
)

func spanning(lo, hi [3]float32) *mesh.Mesh { return &mesh.Mesh{Positions: [][3]float32{lo, hi}} }

func checkWarning(t *testing.T, name string, m *mesh.Mesh, want string) {
	t.Helper()
	if got := strings.Join(PlantWarnings(m), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestPlantWarnings(t *testing.T) {
	tree := spanning([3]float32{-3, -0.2, -3}, [3]float32{3, 12, 3})
	checkWarning(t, "tree", tree, "")
	checkWarning(t, "large tree", Scaled(tree, 100), "centimetres")
	checkWarning(t, "fallen tree", spanning([3]float32{-3, -3, -0.2}, [3]float32{3, 3, 12}), "Z up")
	checkWarning(t, "fence along Z", spanning([3]float32{-0.1, -0.1, 0}, [3]float32{0.1, 1, 4}), "")
	checkWarning(t, "floor tile", spanning([3]float32{-1, -0.05, 0}, [3]float32{1, 0.05, 2}), "")
	checkWarning(t, "flat tile", spanning([3]float32{}, [3]float32{1, 0, 1}), "")
	checkWarning(t, "buried rock", spanning([3]float32{-1, -1, -1}, [3]float32{1, 1, 1}), "")
}

func TestWarningsOnArtistsMeshes(t *testing.T) {
	root := testenv.Shared(t, "data/meshes")
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if !slices.Contains([]string{".obj", ".gltf", ".glb"}, filepath.Ext(path)) {
			return err
		}
		loaded, err := mesh.Load(path, mesh.Options{})
		if err != nil {
			return err
		}
		checkWarning(t, path, loaded.Mesh, "")
		if folder := filepath.Base(filepath.Dir(path)); folder != "modules" && folder != "props" {
			for i, p := range loaded.Mesh.Positions {
				loaded.Mesh.Positions[i] = [3]float32{p[0], -p[2], p[1]}
			}
			checkWarning(t, path+" on its side", loaded.Mesh, "Z up")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func leaf() *mesh.Mesh {
	return &mesh.Mesh{
		Positions: [][3]float32{{1, 2, 3}}, Normals: [][3]float32{{0, 1, 0}}, UVs: [][2]float32{{0, 0}},
		Parts: []mesh.Part{{Indices: []uint32{0, 0, 0}, Material: mesh.Material{Texture: &mesh.Texture{Image: image.NewNRGBA(image.Rect(0, 0, 2, 1))}}}},
	}
}

func TestScaledLeavesItsSource(t *testing.T) {
	m := leaf()
	if got := Scaled(m, 2).Positions[0]; got != [3]float32{2, 4, 6} || m.Positions[0] != [3]float32{1, 2, 3} {
		t.Errorf("got %v from %v", got, m.Positions[0])
	}
}

func TestDigestFollowsLooksAlone(t *testing.T) {
	renamed := leaf()
	renamed.Parts[0].Material.Name, renamed.Parts[0].Material.Texture.Encoded = "other", []byte("other")
	if Digest(renamed) != Digest(leaf()) {
		t.Error("a name or an encoding changed the digest")
	}
	seen := map[[16]byte]bool{Digest(leaf()): true}
	for i, change := range []func(*mesh.Mesh, *mesh.Material){
		func(m *mesh.Mesh, _ *mesh.Material) { m.Positions[0][2]++ },
		func(m *mesh.Mesh, _ *mesh.Material) { m.Normals[0][2]++ },
		func(m *mesh.Mesh, _ *mesh.Material) { m.UVs[0][1]++ },
		func(m *mesh.Mesh, _ *mesh.Material) { m.Colors = m.Normals },
		func(m *mesh.Mesh, _ *mesh.Material) { m.Parts[0].Indices[2]++ },
		func(_ *mesh.Mesh, m *mesh.Material) { m.Color[3]++ },
		func(_ *mesh.Mesh, m *mesh.Material) { m.Cutoff++ },
		func(_ *mesh.Mesh, m *mesh.Material) { m.Alpha++ },
		func(_ *mesh.Mesh, m *mesh.Material) { m.ClampUV[1] = true },
		func(_ *mesh.Mesh, m *mesh.Material) { m.DoubleSided = true },
		func(_ *mesh.Mesh, m *mesh.Material) { m.Texture = nil },
		func(_ *mesh.Mesh, m *mesh.Material) { m.Texture.Image.Pix[7]++ },
		func(_ *mesh.Mesh, m *mesh.Material) { m.Texture.Image = image.NewNRGBA(image.Rect(0, 0, 1, 2)) },
	} {
		m := leaf()
		change(m, &m.Parts[0].Material)
		if seen[Digest(m)] {
			t.Errorf("change %d gives a digest that was seen before", i)
		}
		seen[Digest(m)] = true
	}
}

func TestIgnoredColoursTakeTheirAlphaAlong(t *testing.T) {
	m := &mesh.Mesh{Positions: [][3]float32{{}}, Colors: [][3]float32{{1, 0, 0}}, Alphas: []float32{0.2}}
	if got := (Asked{IgnoreColors: true}).Apply(&mesh.Loaded{Mesh: m}, m).Mesh; got.Colors != nil || got.Alphas != nil || m.Alphas == nil {
		t.Errorf("got %+v from %+v", got, m)
	}
}
