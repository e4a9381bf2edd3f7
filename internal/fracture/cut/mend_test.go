package cut_test

import (
	"context"
	"errors"
	"flag"
	"image"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/hull"
	"github.com/scatter/scatter/internal/builtin/flora"
	"github.com/scatter/scatter/internal/fracture/cut"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/mesh"
)

var seeds = flag.Uint64("seeds", 40, "how many random meshes each property test tries")

func TestUncleanMeshes(t *testing.T) {
	cube := box(0, 0, 0, 1, 1, 1)
	pane := quad(vec{}, vec{X: 2}, vec{X: 2, Y: 1}, vec{Y: 1})
	fineTop := grid(3, 2, func(u, v float64) vec { return vec{X: v, Y: 1, Z: u} })
	loose := slices.Clone(cube)
	for i := range loose {
		loose[i][i%3].X += 3e-6
	}
	// A ring with a bite out of it, wound so far that one end passes into the other.
	coil := grid(26, 8, func(u, v float64) vec {
		sin, cos := geom.SinCos(360 * v)
		return round(u*13/12, 1+0.3*cos, 0.3*sin)
	})
	for _, c := range []struct {
		name   string
		faces  []triangle
		volume float64
		note   string
	}{
		{"an open tube", tube(0.5, 0, 2), 2 * tubeArea(0.5), "capped 2 holes"},
		{"no bottom", slices.Concat(cube[:4], cube[6:]), 1, "capped 1 hole (at 0.5, 0, 0.5)"},
		{"a beam with no bottom and no ends", box(0, 0, 0, 4, 0.3, 0.5)[6:], 0.6, "capped 1 hole"},
		{"vertices that all but meet", loose, 1, ""},
		{"T-junctions", slices.Concat(cube[:6], fineTop, cube[8:]), 1, "stitched T-junctions on 4 faces"},
		{"flipped faces", slices.Concat(cube[:9], flipped(cube[9:])), 1, "turned 3 faces"},
		{"inside out", flipped(cube), 1, "turned 12 faces"},
		{"an inside-out tube", flipped(tube(0.5, 0, 2)), 2 * tubeArea(0.5), "turned 96 faces"},
		{"doubled faces", slices.Concat(cube, cube[:5]), 1, "dropped 5 doubled faces"},
		{"a face doubled and flipped", slices.Concat(cube, flipped(cube[:2])), 1, ""},
		{"two-sided all over", slices.Concat(cube, flipped(cube)), 1, ""},
		{"overlapping", slices.Concat(cube, box(0.5, 0.5, 0.5, 1.5, 1.5, 1.5)), 1.875, "trimmed 1 shell"},
		{"overlapping in four planes", slices.Concat(cube, box(0.5, 0, 0, 1.4, 1, 1)), 1.4, "trimmed 1 shell"},
		{"sharing a face", slices.Concat(cube, box(1, 0, 0, 2, 1, 1)), 2, ""},
		{"sharing a face, with no bottoms", slices.Concat(cube[:4], cube[6:], box(1, 0, 0, 2, 1, 1)[:4], box(1, 0, 0, 2, 1, 1)[6:]), 2, "capped 2 holes"},
		{"one wall between two rooms", slices.Concat(cube, box(1, 0, 0, 2, 1, 1)[2:]), 2, ""},
		{"one inside another", slices.Concat(cube, box(0.2, 0.2, 0.2, 0.4, 0.4, 0.4)), 1, "gave no volume to 1 shell"},
		{"hollow", slices.Concat(cube, flipped(box(0.1, 0.1, 0.1, 0.9, 0.9, 0.9))), 0.488, ""},
		{"a pipe with no ends", slices.Concat(tube(0.5, 0, 2), flipped(tube(0.4, 0, 2))), 2 * (tubeArea(0.5) - tubeArea(0.4)), ""},
		{"a thick pipe with no ends", slices.Concat(tube(0.5, 0, 2), flipped(tube(0.1, 0, 2))), 2 * (tubeArea(0.5) - tubeArea(0.1)), ""},
		{"a one-sided sheet", pane, 0.02, "gave a thickness to 1 sheet"},
		{"a two-sided sheet", slices.Concat(pane, flipped(pane)), 0.02, "gave a thickness to 1 sheet"},
		{"a two-sided sheet with two diagonals", slices.Concat(pane, quad(vec{X: 2}, vec{}, vec{Y: 1}, vec{X: 2, Y: 1})), 0.02, "gave a thickness to 1 sheet"},
		{"a wall of two sheets", box(0, 0, 0, 2, 1, 0.05)[8:], 0.1, "joined the front and back of 1 wall"},
		{"passing through itself", coil, volumeOf(grid(24, 8, func(u, v float64) vec {
			sin, cos := geom.SinCos(360 * v)
			return round(u, 1+0.3*cos, 0.3*sin)
		})), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := part(cut.Chunks, c.faces)
			p.Thickness = 0.01
			r := broken(t, pieces(4), p)
			if !near(r.Volume, c.volume, 0.003) || len(r.Pieces) != 4 || islands(r) != 1 {
				t.Errorf("%d pieces in %d islands hold %g, want %g", len(r.Pieces), islands(r), r.Volume, c.volume)
			}
			if slices.ContainsFunc(r.Notes, func(n cut.Note) bool { return n.Problem }) {
				t.Error(r.Notes)
			}
			if c.note != "" {
				wantNote(t, r, false, c.note)
			}
		})
	}
}

// Blocks on a grid share planes, edges and vertices in every way, and their union's volume is a count of cells.
func TestHeapsOfBlocks(t *testing.T) {
	for seed := range *seeds {
		random := geom.Random(seed)
		cells := map[[3]int]bool{}
		var faces []triangle
		for range 2 + random.Int(5) {
			var low, high [3]int
			for k := range 3 {
				low[k] = random.Int(3)
				high[k] = low[k] + 1 + random.Int(3)
			}
			for i := range 125 {
				if x, y, z := i%5, i/5%5, i/25; x >= low[0] && x < high[0] && y >= low[1] && y < high[1] && z >= low[2] && z < high[2] {
					cells[[3]int{x, y, z}] = true
				}
			}
			faces = append(faces, box(float64(low[0]), float64(low[1]), float64(low[2]), float64(high[0]), float64(high[1]), float64(high[2]))...)
		}
		if seed%2 == 0 {
			faces = moved(faces, placed(vec{X: 7}, random.Range(0, 360), random.Range(0, 90), 0))
		}
		t.Run("", func(t *testing.T) {
			r := broken(t, cut.Options{Pieces: []int{6}, Seed: seed}, part(patterns[seed%3], faces))
			if !near(r.Volume, float64(len(cells)), 0.003) || len(r.Pieces) != 6 {
				t.Errorf("seed %d: %d pieces hold %g, want %d; %v", seed, len(r.Pieces), r.Volume, len(cells), r.Notes)
			}
		})
	}
}

// A ball whose vertices are thrown about passes through itself many times. What it winds round is the answer.
func TestCrumpledBalls(t *testing.T) {
	for seed := range *seeds / 5 {
		faces := boulder(8, 6)
		for i := range faces {
			for k, p := range faces[i] {
				random := geom.Random(geom.Hash(seed, uint64(int64(math.Round(p.Dot(vec{X: 1e3, Y: 2e4, Z: 3e5}))))))
				faces[i][k] = p.Add(vec{X: random.Range(-1, 1), Y: random.Range(-1, 1), Z: random.Range(-1, 1)}.Scale(0.6))
			}
		}
		r := broken(t, cut.Options{Pieces: []int{3}, Seed: seed}, part(cut.Chunks, faces))
		wantNote(t, r, false, "faces cross one another")
		var all []triangle
		for _, p := range r.Pieces {
			all = append(all, trianglesOf(p.Mesh)...)
		}
		random := geom.Random(seed)
		for range 150 {
			p := vec{X: random.Range(-1.3, 1.3), Y: random.Range(-1.3, 1.3), Z: random.Range(-1.3, 1.3)}
			// Untangling grows a shell by a hair, so a point on the surface may be on either side.
			onSurface := func(f triangle) bool { return hull.ToTriangle(p, f) < 5e-5 }
			if got, want := windingOf(all, p), geom.Clamp(windingOf(faces, p), 0, 1); got != want && !slices.ContainsFunc(faces, onSurface) {
				t.Fatalf("seed %d: %v is in %d pieces, want %d", seed, p, got, want)
			}
		}
	}
}

// Triangles between a few random points are no surface at all, and must still give sound pieces or a reason.
func TestTriangleSoup(t *testing.T) {
	for seed := range *seeds {
		random := geom.Random(seed)
		faces := make([]triangle, 1+random.Int(25))
		for i := range 3 * len(faces) {
			faces[i/3][i%3] = vec{X: float64(random.Int(3)), Y: float64(random.Int(2)), Z: float64(random.Int(2))}
		}
		r, err := cut.Break(context.Background(), []cut.Part{part(patterns[seed%3], faces)}, cut.Options{Pieces: []int{3}, Seed: seed})
		if err == nil {
			t.Run("", func(t *testing.T) { check(t, r, 4) })
		} else if !errors.Is(err, cut.ErrNothingSolid) {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestTwoPartsMayCloseOneAnother(t *testing.T) {
	cube := box(0, 0, 0, 1, 1, 1)
	r := broken(t, pieces(3), part(cut.Splinters, cube[:2]), part(cut.Splinters, cube[2:]))
	if !near(r.Volume, 1, 1e-9) || len(r.Notes) > 0 || r.Pieces[0].Part != 1 {
		t.Errorf("part %d holds %g; %v", r.Pieces[0].Part, r.Volume, r.Notes)
	}
}

func TestASheetWithHolesInItsTextureRides(t *testing.T) {
	pickets := part(cut.Splinters, quad(vec{}, vec{X: 2}, vec{X: 2, Y: 1}, vec{Y: 1}))
	material := &pickets.Mesh.Parts[0].Material
	material.Alpha, material.Cutoff, material.Texture = mesh.Cut, 0.5, &mesh.Texture{Image: image.NewNRGBA(image.Rect(0, 0, 2, 2))}
	r := broken(t, pieces(1), pickets, part(cut.Splinters, tube(0.1, 0, 1)))
	if wantNote(t, r, true, "texture cuts holes"); r.Pieces[0].Riders.Triangles() != 2 {
		t.Error("the pickets are lost")
	}
	if _, err := cut.Break(context.Background(), []cut.Part{pickets}, pieces(2)); !errors.Is(err, cut.ErrNothingSolid) {
		t.Errorf("alone, got %v", err)
	}
}

// breaksOrSaysWhy makes all of a mesh wood, leaves too.
func breaksOrSaysWhy(t *testing.T, m *mesh.Mesh, solid bool) (notes []cut.Note) {
	r, err := cut.Break(context.Background(), []cut.Part{{Mesh: m, Pattern: cut.Splinters}}, cut.Options{Pieces: []int{4}, Ground: true})
	if !solid && errors.Is(err, cut.ErrNothingSolid) {
		return nil
	} else if err != nil {
		t.Fatal(err)
	}
	check(t, r, 3)
	return r.Notes
}

func TestBuiltIns(t *testing.T) {
	for _, name := range []string{"bamboo", "barrel", "broadleaf", "crate", "emergent", "fence_2m", "hut", "log", "palm", "rock", "table", "wall_window"} {
		t.Run(name, func(t *testing.T) {
			m, _ := flora.Mesh(name)
			for _, n := range breaksOrSaysWhy(t, m, name != "fence_2m") {
				if n.Problem && !strings.Contains(n.Text, "texture cuts holes") {
					t.Error(n.Text)
				}
			}
		})
	}
}

func TestOtherPeoplesMeshes(t *testing.T) {
	allLeaves := []string{"Bush_Common.obj", "Fern_1.gltf"}
	err := filepath.WalkDir(testenv.Shared(t, "data/meshes"), func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".obj", ".glb", ".gltf", ".fbx"}, filepath.Ext(path)) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				loaded, err := mesh.Load(path, mesh.Options{})
				if err != nil {
					t.Fatal(err)
				}
				breaksOrSaysWhy(t, loaded.Mesh, !slices.Contains(allLeaves, filepath.Base(path)))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
