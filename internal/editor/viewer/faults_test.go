package viewer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/fsnotify/fsnotify"
	"github.com/paulmach/orb"

	"github.com/scatter/scatter/patch"
)

// These are gestures that must change what they are aimed at, and nothing else.

func (p *tab) undo() { p.Helper(); p.press("z", chromedp.KeyModifiers(chromedp.ModifierCtrl)) }

// says waits for some words in a part of the page.
func (p *tab) says(selector, words string) {
	p.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q)?.innerText.includes(%q)`, selector, words))
}

// elsewhere makes an edit as another tab, and waits until the page shows it.
func (p *tab) elsewhere(edit string) {
	p.Helper()
	p.shows(p.edit(`{"tab": "other", ` + edit[1:]).State)
}

func (r *rig) zoneNames() (names []string) {
	for _, z := range r.onDisk().Zones {
		names = append(names, z.Name)
	}
	return names
}

func disc(name string, x, z, radius int) string {
	return fmt.Sprintf(`{"zone": {"geometry": {"type": "Point", "rings": [[[%d, %d]]]}, "properties": {"kind": "clear", "name": %q, "radius": %d}}}`, x, z, name, radius)
}

func testUndoAndTyping(t *testing.T, browser context.Context) {
	p := serve(t, grove(t)).open(browser, overhead)
	p.press("g")
	p.choose("#kinds [name=flag]")
	p.drag(at{100, 100})

	// A tab undoes its own edits, or says why it cannot.
	p.elsewhere(disc("theirs", 80, 60, 5))
	p.undo()
	p.says("#toasts", "another tab")
	equal(t, []string{"flag 1", "theirs"}, p.zoneNames())

	// A field shows what is saved, or that it is not.
	p.drag(at{100, 100})
	p.enter("#tool [name=Height]", "5000")
	equal(t, []string{"6", "All saved"}, []string{p.value("#tool [name=Height]"), p.text("#status")})
	p.run(chromedp.SendKeys(chromedp.CSS("#tool [name=Name]"), kb.End+"b"))
	p.says("#status", "not saved")
	p.elsewhere(undo)
	p.press(kb.Enter)
	equal(t, []string{"flag 1b"}, p.zoneNames())

	// Undo takes a corner, and then a trial, before any saved edit.
	saved := p.files()
	p.choose("#kinds [name=clear]")
	for _, corner := range []at{{70, 10}, {90, 10}, {120, 120}} {
		p.drag(corner)
	}
	p.undo()
	equal(t, saved, p.files())
	p.drag(at{90, 25})
	p.press(kb.Enter)
	near(t, orb.Polygon{{{70, 10}, {90, 10}, {90, 25}, {70, 10}}}, p.onDisk().Zones[1].Geometry)
	saved = p.files()
	for range 3 { // the arrows step past 100
		p.run(chromedp.SendKeys(chromedp.CSS(`[data-layer=overgrowth] [name="View distance"]`), kb.ArrowRight))
		p.settle()
	}
	equal(t, 110.0, p.manifest().Layers[0].ViewDistance)
	p.undo()
	equal(t, []any{saved, 90.0}, []any{p.files(), p.manifest().Layers[0].ViewDistance})

	p.eval(`document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "я", code: "KeyZ", ctrlKey: true, bubbles: true}))`, new(bool))
	p.settle()
	equal(t, []string{"flag 1b"}, p.zoneNames())
}

func testDraggingZones(t *testing.T, browser context.Context) {
	r := serve(t, grove(t))
	r.edit(disc("first", 20, 110, 6))
	r.edit(`{"zone": {"geometry": {"type": "LineString", "rings": [[[80, 70], [120, 70]]]}, "properties": {"kind": "corridor", "name": "passage", "style": "hut", "width": 16}}}`)
	r.edit(disc("clearing", 100, 75, 26))
	p := r.open(browser, overhead)
	p.press("g")
	p.drag(at{90, 76}, at{90, 86})
	zones := p.onDisk().Zones
	near(t, []any{orb.LineString{{80, 80}, {120, 80}}, orb.Point{100, 75}}, []any{zones[1].Geometry, zones[2].Geometry})
	equal(t, "passage", p.text("#tool h3"))

	revision := p.built().Revision
	p.mouseDown(at{90, 86})
	p.mouseMove(at{90, 92})
	p.await("the drag's first step", func(st *state) bool { return st.Revision > revision })
	theirs := strings.Join(slices.DeleteFunc(strings.SplitAfter(p.files()["zones.geojson"], "\n"), func(line string) bool { return strings.Contains(line, "first") }), "")
	p.save("zones.geojson", theirs)
	p.await("the other program's save", func(st *state) bool { return len(st.Level.Zones) == 2 })
	p.mouseMove(at{90, 100})
	p.says("#toasts", "changed elsewhere")
	p.mouseMove(at{90, 104})
	p.mouseUp(at{90, 104})
	equal(t, theirs, p.files()["zones.geojson"])
}

// twoCones is grove with a forest on both materials, whose species has another mesh on the road, where it also leans and is tinted.
func twoCones(t testing.TB) files {
	level := grove(t)
	level["trees.toml"] = strings.Replace(level["trees.toml"], "[[row]]", `[[plant]]
name = "cone"
mesh = "cone.obj"
height = 9
on = ["road"]
probability = 0.2
tilt = [10, 20]
tint = ["#ff8000", "#0080ff"]
weight = 0.001
variants = [{ name = "tall", height = 12 }]

[[row]]`, 1)
	return level
}

// treeNear returns the automatic tree that is nearest to a place.
func (r *rig) treeNear(place at) (patch.Plant, at) {
	away := func(p patch.Plant) float64 {
		return math.Hypot(float64(p.Position[0])-place[0], float64(p.Position[2])-place[1]) + 1000*float64(p.Origin)
	}
	tree := slices.MinFunc(r.plants(0), func(a, b patch.Plant) int { return int(1000 * (away(a) - away(b))) })
	return tree, at{float64(tree.Position[0]), float64(tree.Position[2])}
}

func testSelecting(t *testing.T, browser context.Context) {
	p := serve(t, twoCones(t)).open(browser, overhead)
	before := p.files()

	// A drag from a crown is a box, with Shift or without, and that tree is not in it.
	_, foot := p.treeNear(at{20, 60})
	crown, corner := at{foot[0] + 1, foot[1] + 1}, at{foot[0] + 25, foot[1] + 25}
	boxed := slices.DeleteFunc(p.plants(0), func(plant patch.Plant) bool {
		x, z := float64(plant.Position[0]), float64(plant.Position[2])
		return x < crown[0] || x > corner[0] || z < crown[1] || z > corner[1]
	})
	for _, shift := range []bool{false, true} {
		p.press(kb.Escape)
		p.shift = shift
		p.drag(crown, corner)
		p.shift = false
		equal(t, []any{before, fmt.Sprint(len(boxed), " plants")}, []any{p.files(), p.text("#tool h3")})
	}

	// The group stops at the edge as a whole.
	first := at{float64(boxed[0].Position[0]) + 1, float64(boxed[0].Position[2])}
	p.drag(first, at{first[0], 100}, at{first[0], 135})
	moved, farthest := p.plants(0), 0.0
	shift := func(i int) float64 {
		return float64(moved[slices.IndexFunc(moved, func(p patch.Plant) bool { return p.ID == boxed[i].ID })].Position[2] - boxed[i].Position[2])
	}
	for i := range boxed {
		if farthest = max(farthest, float64(boxed[i].Position[2])+shift(i)); math.Abs(shift(i)-shift(0)) > 0.02 {
			t.Errorf("one tree moved %g m, and another %g m", shift(0), shift(i))
		}
	}
	near(t, 128.0, farthest)
	p.says("#toasts", "gave way")
	p.undo()

	// A turned tree is the same tree.
	tree, foot := p.treeNear(at{100, 90})
	tints := p.tintOf(tree.ID)
	p.drag(foot)
	p.press("r")
	turned := p.plants(0)[slices.IndexFunc(p.plants(0), func(p patch.Plant) bool { return p.ID == tree.ID })]
	equal(t, []any{patch.Manual, tree.Shape, tints, "tall"}, []any{turned.Origin, turned.Shape, p.tintOf(tree.ID), p.manifest().Layers[0].Kinds[turned.Shape].Variant})
	if up, was := upOf(turned), upOf(tree); up.Sub(was).Len() > 0.003 || was.Y > 0.99 || math.Abs(math.Remainder(float64(turned.Yaw-tree.Yaw)-15, 360)) > 0.1 {
		t.Errorf("it leant along %v with a yaw of %g, and now along %v with %g", was, tree.Yaw, up, turned.Yaw)
	}
}

func testPlacingAndRemoving(t *testing.T, browser context.Context) {
	level := grove(t)
	p := serve(t, level).open(browser, overhead)
	warnings := len(p.built().Problems)
	_, foot := p.treeNear(at{30, 60})
	p.drag(at{foot[0] + 1, foot[1]})
	p.press(kb.Delete)

	// The chosen species stays chosen as the list grows, and a double click places one.
	p.press("p")
	p.choose("#species [name=cone]")
	revision := p.built().Revision
	p.save("trees.toml", level["trees.toml"]+"\n[[plant]]\nname = 'bush'\nmesh = 'cone.obj'\non = []\n")
	p.shows(p.await("the new species", func(st *state) bool { return st.Revision > revision }))
	p.drag(foot)
	p.drag(foot)
	trees := p.onDisk().Layers[0]
	equal(t, []any{2, "cone"}, []any{len(trees.Placements), trees.Entries[trees.Placements[1].Entry].Name})

	// The removed tree now has no room anyway. That is no warning, and can be tidied.
	equal(t, warnings, len(p.built().Problems))
	p.press("v")
	p.choose("#tidy")
	if text := p.files()["placements.toml"]; strings.Contains(text, "remove") || len(p.onDisk().Layers[0].Placements) != 2 {
		t.Errorf("tidied to %q", text)
	}
}

// testAHardStart has a level with an error, a system that watches nothing, what a killed save left, and --strict.
func testAHardStart(t *testing.T, browser context.Context) {
	newNotifier = func() (*fsnotify.Watcher, error) { return nil, errors.New("too many open files") }
	t.Cleanup(func() { newNotifier = fsnotify.NewWatcher })
	level := grove(t)
	delete(level, "cone.mtl")
	level["cone.obj"] = strings.NewReplacer("mtllib", "#", "usemtl", "#").Replace(level["cone.obj"])
	good := "vertex_limit = 20\npatches_per_cell = 1\ncell_size = 64\n[[plant]]\nname = 'cone'\nmesh = 'cone.obj'\non = []\nradius = 0.1\n"
	level["trees.toml"], level[".trees.toml.123456.tmp"], level[".zones.geojson.42.tmp"], level[".notes.txt.1.tmp"] = "density = 'high'\n"+good, "", "", ""
	p := serveWith(t, writeLevel(t, level), Options{Strict: true}).open(browser, overhead)
	p.says("#problems", "trees.toml:1:11")
	p.save("trees.toml", good)
	p.until(`document.body.dataset.status === "ready"`)
	left, _ := filepath.Glob(filepath.Join(p.dir, ".*.tmp"))
	equal(t, []string{filepath.Join(p.dir, ".notes.txt.1.tmp")}, left)

	// Sooner or later a cell overflows, which only the build can tell.
	p.press("p")
	for i := 0; !strings.Contains(p.text("#toasts"), "overflow"); i++ {
		before := p.files()
		if p.drag(at{70 + 8*float64(i), 10}); i == 6 {
			t.Fatal("no click was refused")
		} else if strings.Contains(p.text("#toasts"), "overflow") {
			p.says("#status", "All saved") // taking the click back is a build too
			equal(t, before, p.files())
		}
	}
	p.drag(at{20, 100})
	placed := p.onDisk().Layers[0].Placements
	near(t, 20.0, placed[len(placed)-1].X)
}

func TestOnlyAMistypedRemovalWarns(t *testing.T) {
	r := serve(t, grove(t))
	tree, _ := r.treeNear(at{30, 60})
	warnings := len(r.built().Problems)
	r.edit(fmt.Sprintf(`{"plants": {"delete": [{"id": "%016x"}]}}`, tree.ID))
	r.edit(`{"paint": {"layers": ["overgrowth"], "material": 1, "radius": 20, "points": [[30, 60]]}}`)
	equal(t, []int{warnings, 1}, []int{len(r.built().Problems), r.built().IdleRemovals})
	for digit := range 16 {
		r.edit(fmt.Sprintf(`{"plants": {"delete": [{"id": "%016x"}]}}`, tree.ID^1<<(4*digit)))
	}
	equal(t, []int{warnings + 16, 1}, []int{len(r.built().Problems), r.built().IdleRemovals})
}

func TestTabsUndoTheirOwnSteps(t *testing.T) {
	r := serve(t, grove(t))
	as := func(tab, edit string) string { return `{"tab": "` + tab + `", ` + edit[1:] }
	r.edit(as("a", `{"table": {"do": "add", "kind": "plant", "layer": "overgrowth", "name": "oak", "values": {"mesh": "cone.obj", "on": []}}}`))
	r.edit(as("b", strings.Replace(placeCone, "cone", "oak", 1)))
	r.refused(as("a", undo), 422, `no plant "oak"`)
	r.edit(as("a", disc("mine", 80, 80, 5)))
	equal(t, "", r.edit(as("b", undo)).State.Undo)
	equal(t, []any{[]string{"mine"}, 1}, []any{r.zoneNames(), len(r.onDisk().Layers[0].Placements)})
	r.edit(as("a", undo))
	r.edit(as("a", undo))
	equal(t, grove(t), r.files())
}

func TestWhatIsNoLevelIsNotServed(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "empty"), 0o755))
	for _, name := range []string{"empty", "missing.toml"} {
		if _, err := Open(t.Context(), filepath.Join(dir, name), Options{}); err == nil {
			t.Errorf("%s is served", name)
		}
	}
}

func testAnOrigin(t *testing.T, browser context.Context) {
	level := grove(t)
	level["level.toml"], level["placements.toml"] = "origin = [-1000.1, 500]\n"+level["level.toml"], ""
	p := serve(t, level).open(browser, overhead)
	p.press("p")
	p.choose("#species [name=cone]")
	p.drag(at{90, 40})
	p.press("v")
	p.drag(at{90, 40})
	equal(t, "540", p.value("#tool [name=Z]"))
	p.enter("#tool [name=X]", "-900")
	if text := p.files()["placements.toml"]; !strings.Contains(text, "at = [-900, 540]") {
		t.Errorf("the file holds %q", text)
	}
	p.elsewhere(`{"zone": {"geometry": {"type": "LineString", "rings": [[[80, 40], [120, 40]]]}, "properties": {"kind": "route", "width": 4}}}`)
	p.press("u")
	p.choose("#run-audit")
	p.choose("#findings button")
	p.until(`/^#top.(98|99|100|101)[.,].*,40/.test(location.hash)`)
}
