package fracture_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/builtin/flora"
	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/internal/testkit/testmesh"
	"github.com/scatter/scatter/mesh"
)

type vec = geom.Vec3

// boxes are nodes called a, b, c and so on, each given as x0, y0, z0, x1, y1, z1.
func boxes(substance string, pieces []int, all ...[6]float32) *world.Breaking {
	b := &world.Breaking{Mesh: world.Noded{Mesh: testmesh.Boxes(all...)}, Pieces: pieces, Anchored: true}
	for i := range all {
		b.Mesh.Runs = append(b.Mesh.Runs, mesh.Run{Start: 36 * i, End: 36 * (i + 1), Node: i, Names: []string{string(rune('a' + i)), "all"}})
	}
	b.Substances = []world.ByName[world.Substance]{{Name: "*", Value: world.SubstancesByName()[substance]}}
	return b
}

// made breaks a mesh, which must give just the warnings that hold these words.
func made(t *testing.T, b *world.Breaking, warnings ...string) *fracture.Broken {
	t.Helper()
	broken, err := fracture.Make(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	ok := len(broken.Warnings) == len(warnings)
	for i := 0; ok && i < len(warnings); i++ {
		ok = strings.Contains(broken.Warnings[i].Message, warnings[i])
	}
	if !ok {
		t.Errorf("the warnings are not %q:\n%v", warnings, broken.Warnings)
	}
	return broken
}

func strike(t *testing.T, m *breakable.Model, at [3]float64, impulse float64) breakable.Result {
	t.Helper()
	thing, err := breakable.New(m, breakable.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return thing.Strike(breakable.Blow{At: at, Impulse: impulse})
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func justBreaks(t *testing.T, m *breakable.Model, hits int) {
	t.Helper()
	same(t, len(m.Hits), hits)
	for _, h := range m.Hits {
		if under, at := strike(t, m, h.At, h.Impulse*0.99), strike(t, m, h.At, h.Impulse); len(under.Broken) > 0 || len(at.Broken) == 0 {
			t.Errorf("%v broke %v, and a little less broke %v", h, at.Broken, under.Broken)
		}
	}
}

// stack is three unit cubes, one on another.
func stack() *world.Breaking {
	return boxes("stone", []int{3}, [6]float32{0, 0, 0, 1, 1, 1}, [6]float32{0, 1, 0, 1, 2, 1}, [6]float32{0, 2, 0, 1, 3, 1})
}

func upward(m *breakable.Model) (strengths []float64) {
	for _, b := range slices.SortedFunc(slices.Values(m.Bonds), func(a, b breakable.Bond) int { return int(math.Round(a.At[1] - b.At[1])) }) {
		strengths = append(strengths, b.Strength)
	}
	return strengths
}

func TestAStacksStrengths(t *testing.T) {
	b := stack()
	b.Substances = append(b.Substances, world.ByName[world.Substance]{Name: "C", Value: world.SubstancesByName()["glass"]})
	same(t, upward(made(t, b).Model), []float64{9000, 9000, 1500})

	b = stack()
	b.Masses = []world.ByName[float64]{{Name: "all", Value: 30000}}
	const perCube = 3 * 10000 * 9.81 / 60
	same(t, upward(made(t, b).Model), []float64{3 * perCube, 2 * perCube, 9000})

	b = stack()
	b.Hits = []world.Hit{{At: vec{X: 0.5, Y: 2.5}, Impulse: 5005}}
	same(t, upward(made(t, b).Model), []float64{5000, 5000, 5000})

	// The base holds 7,800 kg, so 1,000 N·s is three times its weight over 1/230 s.
	b.Hits[0].Impulse = 1001
	m := made(t, b, "240 steps a second").Model
	same(t, []any{upward(m), m.Step}, []any{[]float64{1000, 1000, 1000}, 1.0 / 240})

	// A great blow on top passes through all the bonds that a small one below could break.
	b.Hits = []world.Hit{{At: vec{X: 0.5, Y: 2.5}, Impulse: 9000}, {At: vec{X: 0.5, Y: 0.5}, Impulse: 5000}}
	justBreaks(t, made(t, b, "the hit of 5000 N·s breaks nothing").Model, 1)
	b.Hits[0].Impulse, b.Hits[1].Impulse = 5000, 9000
	justBreaks(t, made(t, b).Model, 2)
}

func TestHitsJustBreakAWall(t *testing.T) {
	r := geom.Random(5)
	for i, substance := range []string{"concrete", "wood", "glass", "stone"} {
		b := boxes(substance, [][]int{{6, 4}, {12}, {3, 3, 2}, {6, 4}}[i], [6]float32{-2, 0, 0, 2, 2, 0.2})
		b.Anchored, b.Hits = i != 3, []world.Hit{{At: vec{X: r.Range(-2, -1), Y: r.Range(0, 2)}, Impulse: 2000}}
		one := made(t, b).Model
		justBreaks(t, one, 1)
		for _, bond := range one.Bonds {
			same(t, bond.Strength/bond.Area, one.Bonds[0].Strength/one.Bonds[0].Area)
		}
		b.Hits = append(b.Hits, world.Hit{At: vec{X: r.Range(1, 2), Y: r.Range(0, 2)}, Impulse: 3000})
		justBreaks(t, made(t, b).Model, 2)
	}
}

func TestMassIsSharedByVolumeAndNoneIsGround(t *testing.T) {
	b := boxes("wood", []int{5, 2}, [6]float32{0, 5, 0, 1, 6, 1}, [6]float32{0, 6, 0, 1, 7, 1}, [6]float32{0, 7, 0, 1, 10, 1})
	b.Anchored, b.Masses = false, []world.ByName[float64]{{Name: "*", Value: 80}, {Name: "a", Value: 0}}
	b.Unbreakable = []world.ByName[bool]{{Name: "b", Value: true}}
	broken := made(t, b)
	same(t, broken.Mass(), 80.0)
	for _, p := range broken.Model.Pieces {
		if y := p.Center[1]; y < 6 {
			same(t, p.Mass, 0.0)
		} else if same(t, p.Mass, 20*p.Volume); y < 7 {
			same(t, p.Volume, 1.0)
		}
	}
	mass := 0.0
	for _, g := range strike(t, broken.Model, [3]float64{0, 6.5, 0}, 1e9).Loose {
		mass += g.Mass
	}
	same(t, mass, 80.0)
}

func TestADoorWithAHoleStillSwings(t *testing.T) {
	b := boxes("concrete", []int{8, 3}, [6]float32{-0.2, 0, 0, 0, 2, 0.1}, [6]float32{0, 0, 0, 1, 2, 0.1})
	b.Hinges = []world.ByName[world.Hinge]{{Name: "b", Value: world.Hinge{At: vec{Y: 1, Z: 0.05}, Axis: vec{Y: 2}, Limits: &world.Range{Max: 90}}}}
	m := made(t, b).Model
	inDoor := func(id int) bool { return id >= 0 && m.Pieces[id].Center[0] > 0 }
	outward := slices.DeleteFunc(slices.Clone(m.Bonds), func(b breakable.Bond) bool { return inDoor(b.A) == inDoor(b.B) })
	hinge := outward[0]
	same(t, []any{len(outward), hinge.Hinge, hinge.Normal, inDoor(hinge.A), hinge.B >= 0}, []any{1, &breakable.Hinge{Limits: []float64{0, 90}}, [3]float64{1: 1}, true, true})
	if gap := (vec{X: m.Pieces[hinge.A].Center[0], Y: m.Pieces[hinge.A].Center[1] - 1}).Len(); gap > 0.4 {
		t.Errorf("the hinge holds a piece %g m from its pivot", gap)
	}
	b.Hits = []world.Hit{{At: vec{X: 0.9, Y: 1.9}, Impulse: 500}}
	m = made(t, b).Model
	justBreaks(t, m, 1)
	r, lost := strike(t, m, m.Hits[0].At, 1e6), 0.0
	for _, g := range r.Loose {
		lost += g.Volume
	}
	if lost == 0 || lost > 0.1 || slices.ContainsFunc(r.Broken, func(id int) bool { return m.Bonds[id].Hinge != nil }) {
		t.Errorf("a hole in its corner took %g of its 0.2 m³, and broke %v", lost, r.Broken)
	}
}

func TestAHingeHoldsADoorThatTouchesNothing(t *testing.T) {
	b := boxes("wood", []int{4}, [6]float32{-0.2, 0, 0, 0, 2, 0.1}, [6]float32{0.05, 0.05, 0, 1, 2, 0.1})
	made(t, b, "nothing holds 1 separate shell")
	b.Hinges = []world.ByName[world.Hinge]{{Name: "b", Value: world.Hinge{At: vec{Y: 1, Z: 0.05}, Axis: vec{Y: 1}}}}
	made(t, b)
	b.Hinges[0].Value.At.X = 51
	made(t, b, "this hinge is 50 m from its part")
}

func TestAPaneGetsMorePiecesThanItsFrame(t *testing.T) {
	b := boxes("wood", []int{6}, [6]float32{0, 0, 0, 1, 0.3, 0.1}, [6]float32{0, 0.3, 0.05, 1, 1.3, 0.054})
	b.Substances = append(b.Substances, world.ByName[world.Substance]{Name: "b", Value: world.SubstancesByName()["glass"]})
	if shards := slices.DeleteFunc(made(t, b).Model.Pieces, func(p breakable.Piece) bool { return p.Substance != "glass" }); len(shards) < 4 {
		t.Errorf("%d of 6 pieces are glass", len(shards))
	}
}

func TestPiecesKeepWhatOnlyAnEngineDraws(t *testing.T) {
	b := boxes("stone", []int{5}, [6]float32{0, 0, 0, 1, 1, 1})
	whole := b.Mesh.Mesh
	for _, p := range whole.Positions {
		whole.SecondUVs, whole.Alphas = append(whole.SecondUVs, [2]float32{p[0], p[2]}), append(whole.Alphas, p[1])
		whole.Tangents = append(whole.Tangents, [4]float32{0, 0.6, 0.8, -1})
	}
	broken := made(t, b)
	for _, piece := range broken.Cut.Pieces {
		m := piece.Mesh
		for _, i := range m.Parts[0].Indices {
			p := m.Positions[i]
			if diff := cmp.Diff([]any{[2]float32{p[0], p[2]}, p[1], whole.Tangents[0]}, []any{m.SecondUVs[i], m.Alphas[i], m.Tangents[i]}, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
				t.Fatal(diff)
			}
		}
	}
	data, err := broken.GLB(nil)
	if err != nil {
		t.Fatal(err)
	}
	read, err := fracture.Read(data, new(mesh.Cache))
	if err != nil {
		t.Fatal(err)
	}
	for id, piece := range broken.Cut.Pieces {
		got := read.Cut.Pieces[id]
		same(t, []any{got.Mesh.Positions, got.Mesh.SecondUVs, got.Mesh.Parts[1].Indices, got.Mesh.Parts[1].Material.Name, len(got.Hulls)},
			[]any{piece.Mesh.Positions, piece.Mesh.SecondUVs, piece.Mesh.Parts[1].Indices, "stone_inside", len(piece.Hulls)})
	}
}

// sheets are upright squares of a metre, each a node, from x = left to x = right. One with right < left faces −Z.
func sheets(edges ...[2]float32) *world.Breaking {
	b := boxes("stone", []int{2})
	m := &mesh.Mesh{Parts: make([]mesh.Part, 1)}
	for i, x := range edges {
		for corner := range 4 {
			m.Positions, m.Normals = append(m.Positions, [3]float32{x[corner%2], float32(corner / 2), 0}), append(m.Normals, [3]float32{2: x[1] - x[0]})
			m.UVs, m.SecondUVs = append(m.UVs, [2]float32{float32(i), 0}), append(m.SecondUVs, [2]float32{})
		}
		corners := []uint32{0, 1, 2, 1, 3, 2}
		if x[1] < x[0] { // along the same diagonal as its front
			corners = []uint32{0, 1, 3, 0, 3, 2}
		}
		for _, corner := range corners {
			m.Parts[0].Indices = append(m.Parts[0].Indices, uint32(4*i)+corner)
		}
		b.Mesh.Runs = append(b.Mesh.Runs, mesh.Run{Start: 6 * i, End: 6 * (i + 1), Node: i, Names: []string{string(rune('a' + i))}})
	}
	b.Mesh.Mesh = m
	return b
}

func TestSheetsThatShareAnEdgeKeepTheirOwnSubstancesAndMasses(t *testing.T) {
	b := sheets([2]float32{0, 1}, [2]float32{1, 2})
	b.Substances = append(b.Substances, world.ByName[world.Substance]{Name: "b", Value: world.SubstancesByName()["concrete"]})
	b.Masses = []world.ByName[float64]{{Name: "a", Value: 10}, {Name: "b", Value: 40}}
	masses := map[string]float64{}
	for _, p := range made(t, b).Model.Pieces {
		masses[p.Substance] += p.Mass
	}
	same(t, masses, map[string]float64{"stone": 10, "concrete": 40})
}

func TestBothSidesOfASheetKeepTheirLook(t *testing.T) {
	b := sheets([2]float32{0, 1}, [2]float32{1, 0})
	b.Mesh.Runs = []mesh.Run{{End: 12, Names: []string{"sign"}}}
	for triangle := range slices.Chunk(b.Mesh.Parts[0].Indices[6:], 3) {
		b.Mesh.Seams = append(b.Mesh.Seams, mesh.Seam{Triangle: [3]uint32(triangle), UVs: [3][2]float32{{7, 7}, {7, 7}, {7, 7}}})
	}
	areas := map[[3]float32]float64{} // by the normal's Z, and both Us
	for _, piece := range made(t, b).Cut.Pieces {
		m := piece.Mesh
		for c := range slices.Chunk(m.Parts[0].Indices, 3) {
			p := geom.From32(m.Positions[c[0]])
			look := [3]float32{m.Normals[c[0]][2], m.UVs[c[0]][0], m.SecondUVs[c[0]][0]}
			for i := range look {
				look[i] = float32(math.Round(float64(look[i])))
			}
			areas[look] += geom.From32(m.Positions[c[1]]).Sub(p).Cross(geom.From32(m.Positions[c[2]]).Sub(p)).Z / 2
		}
	}
	if diff := cmp.Diff(map[[3]float32]float64{{1, 0, 0}: 1, {-1, 1, 7}: -1}, areas, cmpopts.EquateApprox(0.01, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestAMetalMapThatIsLeftOutLeavesNoMetal(t *testing.T) {
	b := boxes("stone", []int{2}, [6]float32{0, 0, 0, 1, 1, 1})
	b.Mesh.Parts[0].Material.Surface = &mesh.Surface{Metallic: 1, Roughness: 1, MetallicMap: &mesh.Map{Encoded: []byte("no PNG")}}
	data, err := made(t, b).GLB(nil)
	if err != nil || !bytes.Contains(data, []byte(`"metallicFactor":0`)) || bytes.Contains(data, []byte(`"metallicFactor":1`)) || bytes.Count(data, []byte(`"metallicFactor"`)) != 2 {
		t.Errorf("%v: %.2000q", err, data)
	}
}

func TestWhatCannotHoldIsWarnedOf(t *testing.T) {
	made(t, boxes("stone", []int{2}, [6]float32{0, 1, 0, 1, 2, 1}), "nothing solid in it touches y = 0")
	b := boxes("stone", []int{2}, [6]float32{0, 0, 0, 1, 1, 1}, [6]float32{0, 3, 0, 1, 4, 1})
	m := made(t, b, "nothing holds 1").Model
	same(t, len(strike(t, m, [3]float64{}, 1e6).Loose), 2)
	b.Hits = []world.Hit{{At: vec{Y: 40}, Impulse: 5}}
	made(t, b, "nothing holds 1", "36 m from anything solid", "that no bond holds")
	if _, err := fracture.Make(t.Context(), boxes("foliage", []int{2}, [6]float32{0, 0, 0, 1, 1, 1})); err == nil || !strings.Contains(err.Error(), "all foliage") {
		t.Errorf("foliage alone gave %v", err)
	}
}

func builtIn(name string) *world.Breaking {
	b := &world.Breaking{}
	b.Mesh.Mesh, _ = flora.Mesh(name)
	keys.Break.Reset(b)
	flora.Describe(b, name, world.SubstancesByName())
	return b
}

func TestBuiltInsBreakNearTheirTestBlows(t *testing.T) {
	for _, name := range []string{"palm", "sapling", "bamboo_young", "fence_2m", "wall_2m", "post", "crate"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := builtIn(name)
			m := made(t, b).Model
			justBreaks(t, m, len(b.Hits))
			hit := m.Hits[0]
			first := m.Bonds[strike(t, m, hit.At, hit.Impulse).Broken[0]]
			chunk := m.Pieces[hit.Piece].Parent
			if m.Pieces[first.A].Parent != chunk && (first.B < 0 || m.Pieces[first.B].Parent != chunk) {
				t.Errorf("a blow at %v first breaks a bond at %v, of another chunk", hit.At, first.At)
			}
		})
	}
}

func TestAPalmCutAtTheTrunkFallsAsOne(t *testing.T) {
	broken := made(t, builtIn("palm"))
	m := broken.Model
	for _, y := range []float64{1, 3, 5} {
		thing, _ := breakable.New(m, breakable.Options{})
		var top breakable.Group
		for _, g := range thing.Strike(breakable.Blow{At: [3]float64{y * y / 40, y, 0.3}, Impulse: 1e5}).Loose {
			if g.Mass > top.Mass {
				top = g
			}
		}
		for _, id := range thing.Pieces() {
			if at := m.Pieces[id].Center[1]; at > y+2.5 && !slices.Contains(top.Pieces, id) || at < y-2.5 && slices.Contains(top.Pieces, id) {
				t.Errorf("cut at %g m, the top is %v, and piece %d is at %g m", y, top.Pieces, id, at)
			}
		}
	}
}

func TestTheGLBHoldsTheModelAndEveryLevel(t *testing.T) {
	broken := made(t, builtIn("tree_fern"))
	data, err := broken.GLB(nil)
	if err != nil {
		t.Fatal(err)
	}
	model, err := breakable.Read(data)
	if diff := cmp.Diff(broken.Model, model); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	path := testenv.TempFile(t, "pieces.glb", data)
	loaded, err := mesh.Load(path+"#piece_0", mesh.Options{})
	if err != nil {
		t.Fatal(err)
	}
	triangles := 0
	for id, p := range broken.Cut.Pieces {
		if id == 0 || p.Parent == 0 {
			if triangles += p.Mesh.Triangles(); p.Riders != nil {
				triangles += p.Riders.Triangles()
			}
		}
	}
	same(t, loaded.Mesh.Triangles(), triangles)
	testenv.ValidateGLTF(t, path)
}

// A build reuses the pieces that an older scatter of the same Revision made, so within one nothing may change.
func TestPiecesAreThoseOfThisRevision(t *testing.T) {
	digests := map[int]string{1: "1c7be61078a879ef", 2: "1c7be61078a879ef", 3: "1c7be61078a879ef"}
	digest := sha256.New()
	for _, b := range []*world.Breaking{builtIn("palm"), builtIn("wall_2m"), boxes("glass", []int{4, 3}, [6]float32{0, 0, 0, 2, 1, 0.02})} {
		broken := made(t, b)
		values := []any{broken.Model}
		for _, p := range broken.Cut.Pieces {
			values = append(values, meshops.Digest(p.Mesh))
		}
		if err := json.NewEncoder(digest).Encode(values); err != nil {
			t.Fatal(err)
		}
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != digests[fracture.Revision] {
		t.Errorf("the pieces have changed: raise fracture.Revision, and add %q to the digests", got)
	}
}
