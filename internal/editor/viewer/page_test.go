package viewer

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image/png"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/paulmach/orb"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/browsertest"
	"github.com/scatter/scatter/internal/testkit/gametest"
	"github.com/scatter/scatter/patch"
)

func TestPage(t *testing.T) {
	browser := browsertest.Start(t)
	must(t, chromedp.Do(browser, smallWindow))
	for name, test := range map[string]func(*testing.T, context.Context){
		"draw calls": testDrawCalls, "merging": testMerging, "plants": testPlants, "paint": testPaint, "zones": testZones,
		"sliders": testSliders, "errors": testErrors, "audit": testAudit, "mirroring": testMirroring, "cameras": testCameras,
		"five layers": testFiveLayers, "sixteen layers": testSixteenLayers, "a new key": testANewKey,
		"tints and paint zones": testTintsAndPaintZones, "undo and typing": testUndoAndTyping, "dragging zones": testDraggingZones,
		"selecting": testSelecting, "placing and removing": testPlacingAndRemoving, "a hard start": testAHardStart,
		"species": testSpecies, "fields": testFields, "a hut on a slope": testAHutOnASlope, "fixing": testFixing, "an origin": testAnOrigin,
		"lods, wind and the far forest": testLODsWindAndFarForest,
		"live fire":                     testLiveFire, "breakable species": testBreakableSpecies,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

// near allows for a pointer's pixel.
func near(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0.02, 0.4)); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// inView reports whether a box is in a level camera's picture: it is not, if all its corners are past one edge.
func inView(box geom.Box, eye geom.Vec3, yaw, aspect float64) bool {
	sin, cos := math.Sincos(yaw * math.Pi / 180)
	wide := math.Tan(75 * math.Pi / 360)
	var inside [5]bool
	for i := range 8 {
		ends := [2]geom.Vec3{box.Min.Sub(eye), box.Max.Sub(eye)}
		x, y, z := ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z
		depth, aside := x*sin+z*cos, x*cos-z*sin
		for edge, in := range []bool{aside <= depth*wide, -aside <= depth*wide, y <= depth*wide/aspect, -y <= depth*wide/aspect, depth >= 0.1} {
			inside[edge] = inside[edge] || in
		}
	}
	return !slices.Contains(inside[:], false)
}

func testDrawCalls(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	layers := p.manifest().Layers
	for _, c := range []struct {
		eye geom.Vec3
		yaw float64
	}{{geom.Vec3{X: 30, Y: 2, Z: 30}, 20}, {geom.Vec3{X: 110, Y: 4, Z: 64}, -100}, {geom.Vec3{X: 10, Y: 3, Z: 120}, 170}} {
		p.eval(fmt.Sprintf(`location.hash = "#fly/%g,%g,%g/%g,0"`, c.eye.X, c.eye.Y, c.eye.Z, c.yaw), new(string))
		p.settle()
		patches, calls, culled := 0, 0, 0
		for l, layer := range layers {
			for _, file := range p.patchFiles(l) {
				for _, info := range file.Patches {
					box := (&built.Patch{Header: &file.Header, Info: info}).Bounds()
					if c.eye.Max(box.Min).Min(box.Max).Sub(c.eye).Len() >= layer.ViewDistance || !inView(box, c.eye, c.yaw, p.stage.Width/p.stage.Height) {
						culled++
						continue
					}
					if patches, calls = patches+1, calls+1; layer.SplitAlpha && info.SolidIndices > 0 && info.SolidIndices < info.Indices {
						calls++
					}
				}
			}
		}
		if patches < 10 || culled < 10 || calls == patches {
			t.Fatalf("a poor test: %d patches in view, %d culled, %d calls", patches, culled, calls)
		}
		var drawn struct{ All, Patches int }
		p.eval("drawn", &drawn)
		equal(t, calls, drawn.Patches)
		equal(t, []string{strconv.Itoa(patches), strconv.Itoa(drawn.All)}, []string{p.text("#patches"), p.text("#calls")})
	}
}

func testCameras(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	p.press("l")
	p.drag(at{64, 64}, at{44, 74})
	p.until(`location.hash === "#top/84,1.7,54/128"`)
	p.eval(`location.hash = "#fly/100,20,64/-90,0"`, new(string))
	p.settle()
	p.press("1")
	p.eval(`dispatchEvent(new KeyboardEvent("keydown", {code: "KeyW"}))`, new(bool))
	p.eval(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(dispatchEvent(new KeyboardEvent("keyup", {code: "KeyW"}))))))`, new(bool))
	p.until(`/^#walk.9[0-9.]+,1.7,64.-90,0$/.test(location.hash)`)
	p.drag(at{64, 64}, at{96, 64})
	p.until(`location.hash.endsWith("/-110,0")`)
}

// testMerging holds the page's reader and its merging to package patch.
func testMerging(t *testing.T, browser context.Context) {
	level := grove(t)
	level["level.toml"] = "zones = 'z.json'\n" + level["level.toml"]
	level["z.json"] = `{"type": "Feature", "properties": {"kind": "row", "style": "fence"}, "geometry": {"type": "LineString", "coordinates": [[2, 2], [12, 9]]}}`
	p := serve(t, level).open(browser, overhead)
	for l, part := range p.manifest().Regions[0].Parts {
		want, err := p.patchFiles(l)[0].Buffers(0)
		must(t, err)
		var got struct {
			Vertices []byte
			Indices  []uint16
		}
		p.eval(fmt.Sprintf(`(async () => {
			const file = new (await import("./core/patchfile.js")).PatchFile(await (await fetch("build/%s")).arrayBuffer());
			const {vertices, indices} = (await import("./core/merge.js")).merge(file.shapes, file.plants(file.patches[0]), file.patches[0]);
			return {vertices: [...vertices], indices: [...indices]};
		})()`, part.File), &got)
		vertices := make([]patch.Vertex, len(want.Vertices))
		_, err = binary.Decode(got.Vertices, binary.LittleEndian, vertices)
		must(t, err)
		equal(t, want.Indices, got.Indices)
		if diff := cmp.Diff(want.Vertices, vertices, cmpopts.EquateApprox(0, 1e-4), cmp.Comparer(func(a, b int8) bool { return math.Abs(float64(a)-float64(b)) <= 1 })); diff != "" {
			t.Errorf("(-Go +page):\n%s", diff)
		}
	}
}

func testPlants(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	before := p.files()
	pose := func() []float64 {
		placed := p.onDisk().Layers[0].Placements[1]
		return []float64{placed.X, placed.Z, placed.Yaw, placed.Scale * 100}
	}
	p.press("p")
	if list := p.text("#species"); !strings.Contains(list, markup) {
		t.Errorf("the species are %q", list)
	}
	p.drag(at{90, 80})
	near(t, []float64{90, 80, 0, 100}, pose())

	p.press("v")
	p.drag(at{90, 80})
	p.drag(at{90, 80}, at{95, 85}, at{100, 90})
	near(t, []float64{100, 90, 0, 100}, pose())
	reach := 24 / (min(p.stage.Width, p.stage.Height) / 128)
	p.drag(at{100, 90 + reach}, at{120, 90})
	p.drag(at{100 - reach, 90}, at{100 - 2*reach, 90})
	near(t, []float64{100, 90, 90, 200}, pose())
	p.press("r")
	near(t, []float64{100, 90, 105, 200}, pose())
	p.press(kb.Delete)
	equal(t, before, p.files())

	// An automatic tree is found by what is drawn of it.
	trees := p.plants(0)
	tree := trees[slices.IndexFunc(trees, func(p patch.Plant) bool { return p.Origin == patch.Auto && min(p.Position[0], p.Position[2]) > 20 })]
	p.drag(at{float64(tree.Position[0]) + 1, float64(tree.Position[2])})
	p.press(kb.Delete)
	equal(t, tree.ID, p.onDisk().Removals[0].ID)
	p.drag(at{70, 127}, at{50, 100}, at{30, 90})
	p.press(kb.Delete)
	boxed := slices.DeleteFunc(trees, func(p patch.Plant) bool {
		return p.Position[0] < 30 || p.Position[2] < 90 || p.Position[2] > 127 || p.ID == tree.ID
	})
	equal(t, 1+len(boxed), len(p.onDisk().Removals))

	for range 8 {
		p.press("z", chromedp.KeyModifiers(chromedp.ModifierCtrl))
	}
	equal(t, before, p.files())
	p.choose("#redo")
	near(t, []float64{90, 80, 0, 100}, pose())
}

func testPaint(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	before := p.files()
	p.press("b")
	p.choose("#materials button:nth-child(2)")
	p.drag(at{10, 62}, at{30, 62}, at{50, 62})
	w := p.onDisk()
	equal(t, []uint8{1, 1, 0, 1}, []uint8{w.Layers[0].Map.At(2, 15), w.Layers[0].Map.At(10, 16), w.Layers[0].Map.At(10, 18), w.Layer(world.Undergrowth).Map.At(40, 62)})
	p.choose("#undo")
	equal(t, before, p.files())
}

func testZones(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	before, manual := p.files(), len(p.onDisk().Layers[0].Placements)
	pieces := func() int { return len(p.onDisk().Layers[0].Placements) - manual }
	p.press("g")
	p.choose("#kinds [name=row]")
	p.drag(at{80, 20})
	p.drag(at{100, 20})
	p.press(kb.Enter)
	equal(t, 10, pieces())

	// The fence follows while the button is still down.
	revision := p.built().Revision
	p.mouseDown(at{100, 20})
	p.mouseMove(at{110, 20})
	p.await("the drag's build", func(st *state) bool { return st.Built > revision })
	equal(t, 15, pieces())
	p.mouseMove(at{120, 20})
	p.mouseUp(at{120, 20})
	p.drag(at{100, 20}, at{100, 10})
	near(t, orb.LineString{{80, 20}, {100, 10}, {120, 20}}, p.onDisk().Zones[0].Geometry)

	p.choose("#kinds [name=room]")
	for _, corner := range []at{{80, 60}, {100, 60}, {100, 80}, {80, 80}, {80, 60}} {
		p.drag(corner)
	}
	p.drag(at{90, 70}, at{100, 90})
	near(t, orb.Polygon{{{90, 80}, {110, 80}, {110, 100}, {90, 100}, {90, 80}}}, p.onDisk().Zones[1].Geometry)
	p.enter("[name=Name]", "barn")
	equal(t, "barn", p.onDisk().Zones[1].Name)
	p.press(kb.Delete)
	equal(t, 1, len(p.onDisk().Zones))

	for range 7 {
		p.choose("#undo")
	}
	equal(t, before, p.files())
}

func testSliders(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	before := p.files()
	slide := func() {
		p.run(chromedp.SendKeys(chromedp.CSS(`[data-layer=overgrowth] [name="View distance"]`), kb.End))
		p.settle()
		equal(t, 360.0, p.manifest().Layers[0].ViewDistance)
		equal(t, before, p.files())
	}
	slide()
	p.choose("[data-layer=overgrowth] .buttons button:last-child")
	equal(t, 90.0, p.manifest().Layers[0].ViewDistance)
	slide()
	p.choose("[data-layer=overgrowth] .primary")
	equal(t, strings.Replace(before["trees.toml"], "90 #", "360 #", 1), p.files()["trees.toml"])
}

func testErrors(t *testing.T, browser context.Context) {
	level := grove(t)
	p := serve(t, level).open(browser, overhead)
	patches := p.text("#patches")
	p.save("trees.toml", strings.Replace(level["trees.toml"], `["forest"]`, `["`+markup+`"]`, 1))
	p.until(`document.body.dataset.status === "error"`)
	if text := p.text("#problems"); !strings.Contains(text, "trees.toml:8:7") || !strings.Contains(text, markup) || p.text("#patches") != patches {
		t.Errorf("the page says %q over %s patches", text, p.text("#patches"))
	}
	p.save("trees.toml", strings.Replace(level["trees.toml"], "0.02", "0", 1))
	p.until(`document.body.dataset.status === "ready"`)
	equal(t, "1", p.text("#patches"))
}

func testAudit(t *testing.T, browser context.Context) {
	r := serve(t, grove(t))
	r.edit(`{"zone": {"geometry": {"type": "LineString", "rings": [[[80, 30], [120, 30]]]}, "properties": {"kind": "route", "name": "lane", "width": 4}}}`)
	p := r.open(browser, overhead)
	p.press("u")
	p.choose("#run-audit")
	p.until(`document.querySelector("#findings button")`)
	if text := p.text("#findings"); !strings.Contains(text, `route "lane"`) {
		t.Errorf("the findings are %q", text)
	}
	p.choose("#findings button")
	p.until(`/^#top.(98|99|100|101)[.,].*,30/.test(location.hash)`)
}

// testMirroring paints the corner at the origin of a game level, which must show at the bottom left.
func testMirroring(t *testing.T, browser context.Context) {
	r := serveFolder(t, gametest.Level(t, files{"Init/Terrain.con": "GeometryTemplate.worldSize 256\nGeometryTemplate.yScale 0.5\n"}))
	r.edit(`{"paint": {"layers": ["overgrowth"], "material": 3, "radius": 1000, "points": [[0, 0]]}}`)
	r.edit(`{"paint": {"layers": ["overgrowth"], "material": 7, "radius": 60, "points": [[0, 0]]}}`)
	p := r.open(browser, overhead)
	p.press("b")
	data, err := chromedp.Run(p.ctx, chromedp.Screenshot(chromedp.CSS("#stage")))
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	var reddish []bool
	for _, corner := range [][2]int{{1, 1}, {9, 1}, {1, 9}, {9, 9}} {
		red, green, _, _ := picture.At(picture.Bounds().Dx()*corner[0]/10, picture.Bounds().Dy()*corner[1]/10).RGBA()
		reddish = append(reddish, red > green)
	}
	equal(t, []bool{false, false, true, false}, reddish)
}
