package c_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scatter/scatter/bake"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/render/wind"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/patch"
)

// vertex is scatter_vertex.
type vertex struct {
	patch.Vertex
	Height, Bend, Flutter float32
}

// instance is scatter_instance.
type instance struct {
	Transform [3][4]float32
	Color     [3]uint8
	Shade     uint8
	Tint      [3]uint8
	Seed      uint8
	Shades    [4]uint8
	Height    float32
	ID        uint64
}

type merged struct {
	Vertices []vertex
	Indices  []uint16
	Solid    int
}

func patchName(layer string, offset geom.Vec3, foot [3]float32) string {
	return fmt.Sprint(layer, offset, foot)
}

// mergedByGo returns every patch that has a plant which is not hidden, by its name.
func mergedByGo(b *built.Build, hidden ...uint64) map[string]merged {
	all := map[string]merged{}
	eachPatch(b, func(layer *built.Layer, p *built.Patch) {
		var buffers patch.Buffers
		p.Keep(func(plant *patch.Plant) bool { return !slices.Contains(hidden, plant.ID) })
		p.Merge(&buffers)
		m := merged{Indices: buffers.Indices, Solid: buffers.SolidIndices}
		for _, plant := range p.Plants {
			kind := &layer.Kinds[plant.Shape]
			for range p.Shapes[plant.Shape].Vertices {
				m.Vertices = append(m.Vertices, vertex{buffers.Vertices[len(m.Vertices)], kind.Height(&plant), float32(kind.Wind.Bend), float32(kind.Wind.Flutter)})
			}
		}
		if len(p.Plants) > 0 {
			all[patchName(layer.Name, built.Vec(p.Offset).Add(b.Corner.Vec()), p.Plants[0].Position)] = m
		}
	})
	return all
}

func mergedByC(a answer) map[string]merged {
	all := map[string]merged{}
	for _, p := range a.Patches {
		m := merged{records[vertex](p.Vertices), records[uint16](p.Indices), p.Solid}
		all[patchName(p.Layer, built.Vec(p.Offset), m.Vertices[0].Foot)] = m
	}
	return all
}

func sameMerged(t *testing.T, got, want map[string]merged) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%d patches, want %d", len(got), len(want))
	}
	for name, w := range want {
		if g := got[name]; g.Solid != w.Solid || !slices.Equal(g.Vertices, w.Vertices) || !slices.Equal(g.Indices, w.Indices) {
			t.Fatalf("%s: %s", name, cmp.Diff(w, g))
		}
	}
}

// seeingAll returns a copy of a build in which every patch is drawn from anywhere.
func seeingAll(t *testing.T, b *built.Build) *built.Build {
	return changed(t, b, func(m *built.Manifest, _ func(string, string, []byte) built.File) {
		for _, layer := range m.Layers {
			layer.ViewDistance = 1e6
		}
	})
}

func TestMergingGivesGosBytes(t *testing.T) {
	builds := map[string]*built.Build{
		"long":    long(t),
		"compact": buildOnce(t, "compact", everything(t, 60, 0.05), bake.Options{Compact: true}),
		"release": release(),
	}
	for _, name := range []string{"merged", "plants"} {
		builds[name] = changed(t, release(), func(m *built.Manifest, add func(string, string, []byte) built.File) {
			m.Layers, m.Regions = m.Layers[:1], m.Regions[:1]
			m.Layers[0].Kinds = m.Layers[0].Kinds[:2]
			m.Regions[0].Parts = []built.Part{{File: add("overgrowth", "patch", must(os.ReadFile(testenv.Root("testdata/patch-v1/"+name+".patch"))))}}
		})
	}
	for name, b := range builds {
		t.Run(name, func(t *testing.T) {
			b, p := seeingAll(t, b), start(t)
			p.do("open", b.Dir)
			p.do("verify")
			sameMerged(t, mergedByC(p.all(b.Corner.Vec())), mergedByGo(b))
		})
	}
	for what, has := range map[string]func(plant) bool{
		"stretch":         func(p plant) bool { return p.Stretch != 1 },
		"tint":            func(p plant) bool { return p.tint != [3]uint8{255, 255, 255} },
		"shade by height": func(p plant) bool { return p.shades[0] != p.shades[3] },
	} {
		if !slices.ContainsFunc(plantsOf(long(t)), has) {
			t.Errorf("no plant has a %s", what)
		}
	}
}

// camera sees points whose place from the eye along right, and along up, is at most that along ahead.
type camera struct{ eye, right, up, ahead geom.Vec3 }

// matrix is its view_projection, with no depth at all.
func (c camera) matrix(anchor geom.Vec3) (m [16]float64) {
	for row, v := range map[int]geom.Vec3{0: c.right, 1: c.up, 3: c.ahead} {
		m[row], m[4+row], m[8+row], m[12+row] = v.X, v.Y, v.Z, v.Dot(anchor.Sub(c.eye))
	}
	return m
}

func corners(b geom.Box) (all []geom.Vec3) {
	ends := [2]geom.Vec3{b.Min, b.Max}
	for i := range 8 {
		all = append(all, geom.Vec3{X: ends[i&1].X, Y: ends[i>>1&1].Y, Z: ends[i>>2].Z})
	}
	return all
}

func (c camera) sees(b geom.Box) bool {
	for _, side := range []geom.Vec3{c.ahead.Add(c.right), c.ahead.Sub(c.right), c.ahead.Add(c.up), c.ahead.Sub(c.up)} {
		if !slices.ContainsFunc(corners(b), func(p geom.Vec3) bool { return p.Sub(c.eye).Dot(side) >= 0 }) {
			return false
		}
	}
	return true
}

func grown(b geom.Box, by float64, shift geom.Vec3) geom.Box {
	return geom.Box{Min: b.Min.Add(shift).Sub(geom.Vec3{X: by, Y: by, Z: by}), Max: b.Max.Add(shift).Add(geom.Vec3{X: by, Y: by, Z: by})}
}

func distanceTo(b geom.Box, p geom.Vec3) float64 { return p.Max(b.Min).Min(b.Max).Sub(p).Len() }

func swayReach(b *built.Build, kind *built.Kind, p *patch.Plant) float64 {
	return wind.Reach(b.Wind, kind.Wind, float64(kind.Height(p)))
}

// drawnByRule lists what docs/fades.md and docs/far-forest.md say that a camera draws.
func drawnByRule(b *built.Build, c camera) (drawn []string) {
	eachPatch(b, func(layer *built.Layer, p *built.Patch) {
		sway := 0.0
		for i := range p.Plants {
			sway = max(sway, swayReach(b, &layer.Kinds[p.Plants[i].Shape], &p.Plants[i]))
		}
		if box := grown(p.Bounds(), sway, b.Corner.Vec()); distanceTo(box, c.eye) < layer.ViewDistance && c.sees(box) {
			drawn = append(drawn, "patch "+patchName(layer.Name, built.Vec(p.Offset).Add(b.Corner.Vec()), p.Plants[0].Position))
		}
	})
	for _, p := range plantsOf(b) {
		d, meshes := p.place.Origin.Sub(c.eye).Len(), slices.Concat([]built.LOD{{Mesh: p.kind.High, From: -1}}, p.kind.LODs, []built.LOD{{From: p.layer.CloseDistance}})
		box := grown(p.place.Box(geom.Box{Min: built.Vec(p.kind.Min), Max: built.Vec(p.kind.Max)}), swayReach(b, p.kind, &p.Plant), geom.Vec3{})
		for i, m := range meshes[:len(meshes)-1] {
			if d > 0.8*m.From && d < 1.2*meshes[i+1].From && d < p.layer.ViewDistance && c.sees(box) {
				drawn = append(drawn, fmt.Sprint("near ", i, m.Mesh, p.ID))
			}
		}
	}
	for _, region := range b.Regions {
		layer := b.Layers[0]
		far := must(b.FarPart(region, layer))
		box, start, farthest := grown(far.Box, 0, b.Corner.Vec()), (1-layer.FadeRange)*layer.ViewDistance, 0.0
		for _, p := range corners(box) {
			farthest = max(farthest, p.Sub(c.eye).Len())
		}
		nearest := distanceTo(box, c.eye)
		if nearest >= layer.FarDistance || farthest <= start || !c.sees(grown(box, far.Spread*min(farthest, layer.FarDistance)/layer.Far.Detail, geom.Vec3{})) {
			continue
		}
		for _, p := range far.Plants {
			if float64(p.Reach)*layer.Far.Detail > max(nearest, start) {
				drawn = append(drawn, fmt.Sprint("far ", p))
			}
		}
	}
	return drawn
}

func TestChoosingFollowsTheRules(t *testing.T) {
	b := changed(t, long(t), func(m *built.Manifest, add func(string, string, []byte) built.File) {
		whole := long(t)
		far := must(whole.FarPart(whole.Regions[0], whole.Layers[0]))
		m.Layers[0].Far.Detail = 120 / float64(far.Plants[len(far.Plants)/2].Reach) // so that it thins
	})
	p, random, plants, seen := start(t), geom.Random(3), map[uint64]plant{}, map[string]int{}
	for _, one := range plantsOf(b) {
		plants[one.ID] = one
	}
	p.do("open", b.Dir)
	for i := range 30 {
		turn := geom.Place(geom.Vec3{}, geom.Euler(360*random.Float(), 60*random.Float()-30, 0), geom.Vec3{X: float64(i%2*4 - 2), Y: 3, Z: 1}) // half are mirrored
		c := camera{at(700*random.Float()-50, 15*random.Float(), 24*random.Float()), turn.X, turn.Y, turn.Z}
		anchor := c.eye.Add(geom.Vec3{X: 30, Y: -2, Z: 5})
		p.do("stream", 20, 1, c.eye)
		got := p.do("choose", c.eye, anchor, c.matrix(anchor))
		var drawn []string
		for name := range mergedByC(got) {
			drawn = append(drawn, "patch "+name)
		}
		for _, batch := range got.Batches {
			for _, in := range records[instance](batch.Instances) {
				drawn = append(drawn, fmt.Sprint("near ", batch.LOD, built.File(batch.Mesh), in.ID))
				want := plants[in.ID]
				if in.Color != want.Color || in.Shade != want.Shade || in.Tint != want.tint || in.Seed != want.Seed || in.Shades != want.shades || in.Height != want.kind.Height(&want.Plant) {
					t.Fatalf("got %+v, want %+v", in, want)
				}
				for column, v := range []geom.Vec3{want.place.X, want.place.Y, want.place.Z, want.place.Origin.Sub(anchor)} {
					if m := in.Transform; geom.From32([3]float32{m[0][column], m[1][column], m[2][column]}).Sub(v).Len() > 1e-5 {
						t.Fatalf("%v places a plant wrongly: column %d should be %v", m, column, v)
					}
				}
			}
		}
		for _, run := range got.Runs {
			for _, far := range records[built.FarPlant](run.Plants) {
				drawn = append(drawn, fmt.Sprint("far ", far))
			}
		}
		if got, want := slices.Sorted(slices.Values(drawn)), slices.Sorted(slices.Values(drawnByRule(b, c))); !slices.Equal(got, want) {
			t.Fatalf("camera %d: %s", i, cmp.Diff(want, got))
		}
		for _, name := range drawn {
			seen[name[:5]+strings.Trim(name[5:6], "-{[23456789")]++
		}
	}
	if len(seen) < 4 || seen["near 0"] == 0 || seen["near 1"] == 0 {
		t.Errorf("the cameras saw only %v", seen)
	}
}

func TestTheFirstFarForestsStillOpen(t *testing.T) {
	b, p := must(built.Open(testenv.Root("testdata/far-v1"))), start(t)
	p.do("open", b.Dir)
	p.do("verify")
	var got, want []built.FarPlant
	for _, run := range p.all(b.Corner.Vec().Add(geom.Up.Scale(b.Layers[0].ViewDistance))).Runs {
		got = append(got, records[built.FarPlant](run.Plants)...)
	}
	for _, region := range b.Regions {
		if far := must(b.FarPart(region, b.Layers[0])); far != nil {
			want = append(want, far.Plants...)
		}
	}
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStreamingLoadsOnceAndGivesAllBack(t *testing.T) {
	b, p, west, east := long(t), start(t), at(0, 2, 12), at(600, 2, 12)
	empty := p.do("open", b.Dir).Live
	alone := p.do("stream", 10, 1, west)
	if again := p.do("stream", 10, 1, west); alone.Reads == 0 || again.Reads > 0 {
		t.Errorf("it read %d files, and then %d", alone.Reads, again.Reads)
	}
	edge := b.Regions[1].Parts[0].Area[0] - b.Layers[0].ViewDistance - 10
	p.do("stream", 10, 1, at(edge+1, 2, 12))
	for i := range 4 {
		if reads := p.do("stream", 10, 1, at(edge-1+float64(i%2*2), 2, 12)).Reads; reads > 0 {
			t.Errorf("a step to and fro read %d files", reads)
		}
	}
	p.do("stream", 10, 2, west, east)
	for _, eye := range []geom.Vec3{west, east} {
		if got := p.do("choose", eye, eye, [16]float64{}); len(got.Patches) == 0 || got.Uploads == 0 {
			t.Errorf("one of two eyes sees nothing")
		}
	}
	const lists = 8 // of answers, which it keeps
	if got := p.do("stream", 10, 0); got.Uploads > 0 || got.Live > empty+lists {
		t.Errorf("%d uploads and %d allocations are left", got.Uploads, got.Live-empty)
	}
}

func TestAReaderMayTakeItsTime(t *testing.T) {
	b, p, eye := long(t), start(t), at(200, 2, 12)
	p.do("open", b.Dir)
	reads, want := p.do("stream", 0, 1, eye).Reads, p.all(eye)
	p.do("open", b.Dir)
	p.do("slow")
	patiently := func(words ...any) (a answer, reads int) {
		for range 100 {
			a = p.try(words...)
			if reads += a.Reads; a.Result != later {
				break
			}
			p.do("choose", eye, eye, [16]float64{})
		}
		return a, reads
	}
	if got, slowReads := patiently("stream", 0, 1, eye); got.Result != ok || slowReads != reads {
		t.Fatalf("result %d after %d reads, want %d", got.Result, slowReads, reads)
	}
	sameMerged(t, mergedByC(p.all(eye)), mergedByC(want))
	plants := plantsOf(b)
	for _, query := range [][]any{{"find", plants[len(plants)-1].name}, {"near", at(500, 2, 12), 60, 0}} {
		for range 30 {
			p.do("stream", 0, 0)
		}
		got := answer{Result: later}
		for tries := 0; got.Result == later && tries < 100; tries++ {
			p.do("stream", 0, 0) // as a server does each frame
			got = p.try(query...)
		}
		if got.Result != ok || len(got.Things) == 0 {
			t.Errorf("%v gave %d: %s", query, got.Result, got.Message)
		}
	}
}

func TestBadFilesAreToldOfOnceAndTheRestIsDrawn(t *testing.T) {
	b, p := seeingAll(t, long(t)), start(t)
	want, plants := len(mergedByGo(b)), plantsOf(b)
	bad := []built.Part{b.Regions[0].Parts[0], b.Regions[1].Parts[0]}
	p.do("open", b.Dir)
	var sound [][]byte
	for _, part := range bad {
		data, err := os.ReadFile(b.Path(part.File))
		if sound = append(sound, data); err != nil {
			t.Fatal(err)
		}
		write(t, b.Path(part.File), bytes.Repeat([]byte{1}, 100))
	}
	p.do("find", plants[len(plants)-1].name)
	want -= bad[0].Patches + bad[1].Patches
	if got := p.try("stream", 0, 1, at(0, 0, 0)); got.Result != damaged || !strings.Contains(got.Message, string(bad[0].File)) {
		t.Errorf("result %d: %s", got.Result, got.Message)
	}
	if reads := p.do("stream", 0, 1, at(0, 0, 0)).Reads; reads > 0 {
		t.Errorf("the next call read %d files", reads)
	}
	if got := len(p.all(at(0, 0, 0)).Patches); got != want {
		t.Errorf("%d patches, want %d", got, want)
	}

	for i, part := range bad {
		write(t, b.Path(part.File), sound[i])
		want += part.Patches
	}
	for range 300 {
		p.do("stream", 0, 1, at(0, 0, 0))
	}
	if got := len(p.all(at(0, 0, 0)).Patches); got != want {
		t.Errorf("%d patches once the files are mended, want %d", got, want)
	}
}
