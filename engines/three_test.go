package engines_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/scatter/scatter"
	"github.com/scatter/scatter/bake"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/browsertest"
	"github.com/scatter/scatter/internal/testkit/enginetest"
	"github.com/scatter/scatter/internal/testkit/testenv"
)

func TestThree(t *testing.T) {
	if _, err := os.Stat(testenv.Root("node_modules/three")); err != nil {
		t.Skip("needs `npm ci`")
	}
	cache := t.TempDir()
	dirs := map[string]string{"level": enginetest.Build(t, bake.Options{Cache: cache}), "release": testenv.Root("testdata/build-v1")}
	dirs["moved"] = mirror(t, enginetest.Build(t, bake.Options{Cache: cache, Compact: true}), farAway)
	t.Run("in Node", func(t *testing.T) { testInNode(t, dirs) })
	t.Run("in Chromium", func(t *testing.T) {
		g := startGame(t, dirs)
		for _, test := range []struct {
			name string
			run  func(game)
		}{
			{"plants", testPlants}, {"ground and objects", testGround}, {"compact, mirrored and far away", testMoved}, {"the release's build", testRelease},
			{"hiding", testHiding}, {"failed fetches", testFailedFetches}, {"a lost shadow", testLostShadow}, {"two cameras", testTwoCameras},
			{"streaming", testStreaming},
			{"a game's light", testLight}, // last, as it leaves the light on
		} {
			t.Run(test.name, func(t *testing.T) {
				g.T = t
				test.run(g)
				var faults []string
				g.eval(&faults, "return g.faults.splice(0)")
				equal(t, []string{}, faults)
			})
		}
	})
}

// farAway is an origin at which 32-bit floats are half a metre apart.
var farAway = [2]float64{600_000, -5_000_000}

// mirror copies a build, and makes it a mirrored one with an origin.
func mirror(t *testing.T, dir string, origin [2]float64) string {
	b, err := built.Open(dir)
	must(t, err)
	out := t.TempDir()
	must(t, os.CopyFS(out, os.DirFS(dir)))
	b.Corner, b.Mirrored = origin, true
	data, err := b.Encode()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(out, built.ManifestName), data, 0o644))
	return out
}

// game is three/test/page.js, open in Chromium. Each build is served under /NAME/.
type game struct {
	*testing.T
	tab  context.Context
	dirs map[string]string
}

func startGame(t *testing.T, dirs map[string]string) game {
	tab, cancel := context.WithTimeout(browsertest.Start(t), 8*time.Minute)
	t.Cleanup(cancel)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(testenv.Root("."))))
	for name, dir := range dirs {
		mux.Handle("/"+name+"/", http.StripPrefix("/"+name, http.FileServer(http.Dir(dir))))
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	must(t, chromedp.Do(tab, chromedp.Navigate(server.URL+"/engines/three/test/page.html")))
	g := game{t, tab, dirs}
	g.do("g.frame(%s, %s, %s)", enginetest.Width, enginetest.Height, enginetest.VerticalFOV)
	return g
}

// eval runs the body of an async function, in which g is the page's module and each %s is a value as JSON.
func (g game) eval(result any, body string, values ...any) {
	g.Helper()
	for _, value := range values {
		data, err := json.Marshal(value)
		must(g.T, err)
		body = strings.Replace(body, "%s", string(data), 1)
	}
	browsertest.Eval(g.tab, g, fmt.Sprintf(`import("./page.js").then(async (g) => { %s; return true; })`, body), result)
}

func (g game) do(body string, values ...any) {
	g.Helper()
	g.eval(new(any), body, values...)
}

func (g game) draw(v enginetest.View) (picture *image.NRGBA, calls int) {
	g.Helper()
	var drawn struct {
		Calls int
		PNG   []byte
	}
	g.eval(&drawn, "return g.draw(%s)", v)
	decoded, err := png.Decode(bytes.NewReader(drawn.PNG))
	must(g.T, err)
	return decoded.(*image.NRGBA), drawn.Calls
}

// agrees holds the picture and the draw calls from one camera to the preview's from another.
func (g game) agrees(name string, previewed, drawn enginetest.View) {
	g.Helper()
	want := enginetest.Preview(g, g.dirs[name], previewed)
	picture, calls := g.draw(drawn)
	want.Check(g, picture)
	if calls != want.DrawCalls {
		g.Errorf("%s: %d draw calls, and the audit counts %d", drawn.Name, calls, want.DrawCalls)
	}
}

func testPlants(g game) {
	g.do(`await g.load("/level")`)
	for _, v := range enginetest.Views {
		g.agrees("level", v, v)
	}
	// The comparison can fail: it sees the wind at another moment.
	later := enginetest.Views[0]
	later.Seconds += 1.5
	picture, _ := g.draw(later)
	if a := enginetest.Preview(g, g.dirs["level"], enginetest.Views[0]).Compare(picture); a.OK() {
		g.Errorf("another pose agrees too: %+v", a)
	}
}

func testGround(g game) {
	g.do(`await g.load("/level/manifest.json", {ground: true, objects: true})`)
	v := enginetest.View{Name: "the hut", At: [3]float64{-970, 18, 2090}, LookAt: [3]float64{-990, 0, 2108}}
	picture, _ := g.draw(v)
	enginetest.Preview(g, g.dirs["level"], v).Check(g, picture)
	var worst float64
	g.eval(&worst, `let worst = 0;
		for (let i = 0; i < 100; i++) {
			const from = g.camera.position.clone().add({x: i % 10 * 1.3 - 6, y: 100, z: i * 0.13 - 6});
			g.build.updateMatrixWorld();
			const hits = new g.THREE.Raycaster(from, new g.THREE.Vector3(0, -1, 0)).intersectObject(g.build.getObjectByName("ground"));
			worst = Math.max(worst, ...hits.map(({point}) => Math.abs(point.y - g.build.heightAt(from.x, from.z))), hits.length === 1 ? 0 : 99);
		}
		// A chunk that finer ones have taken the place of is only hidden.
		const ground = g.build.getObjectByName("ground");
		for (const chunk of ground.children) chunk.visible = false;
		return worst + new g.THREE.Raycaster(g.camera.position, new g.THREE.Vector3(0, -1, 0)).intersectObject(ground).length`)
	if worst > 0.01 {
		g.Errorf("a ray misses the ground, meets a hidden chunk or is %g m out", worst)
	}
	g.do("g.build.hide(0)")
	hidden, _ := g.draw(v)
	g.do("g.build.show(0)")
	shown, _ := g.draw(v)
	if changed(picture, hidden) < 1000 || changed(picture, shown) > 0 {
		g.Errorf("hiding the hut changes %d pixels, and showing it leaves %d", changed(picture, hidden), changed(picture, shown))
	}
}

func testMoved(g game) {
	g.do(`await g.load("/moved/")`)
	b, err := built.Open(g.dirs["level"])
	must(g.T, err)
	// The preview refuses places past a million metres, so it gets the mirror alone.
	g.dirs["mirrored"] = mirror(g.T, g.dirs["level"], b.Corner)
	for _, v := range enginetest.Views[:2] {
		inScene := v
		for _, p := range []*[3]float64{&inScene.At, &inScene.LookAt} {
			p[0], p[2] = p[0]-b.Corner[0]+farAway[0], b.Size[1]-(p[2]-b.Corner[1])+farAway[1]
		}
		g.agrees("mirrored", v, inScene)
	}
}

func testRelease(g game) {
	g.do(`await g.load("/release")`)
	v := enginetest.View{Name: "from above", At: [3]float64{140, 45, 50}, LookAt: [3]float64{150, 0, 40}}
	g.agrees("release", v, v)
}

// changed counts the pixels that differ.
func changed(a, b *image.NRGBA) (count int) {
	for at := 0; at < len(a.Pix); at += 4 {
		if !bytes.Equal(a.Pix[at:at+4], b.Pix[at:at+4]) {
			count++
		}
	}
	return count
}

// leave takes the camera where it needs no region, until they are all freed.
const leave = `g.camera.position.set(9000, 0, 9000); for (let i = 0; i < 40; i++) g.build.update(g.camera)`

func testHiding(g game) {
	g.do(`await g.load("/level")`)
	for _, v := range enginetest.Views {
		before, _ := g.draw(v)
		g.do("g.build.hide(%s)", enginetest.Label)
		hidden, _ := g.draw(v)
		g.do(leave)
		again, _ := g.draw(v)
		g.do("g.build.show(%s)", enginetest.Label)
		shown, _ := g.draw(v)
		// Where two cards cross, the order of drawing decides a pixel.
		if gone := changed(before, hidden); gone < 200 || changed(hidden, again) > 20 || changed(before, shown) > 20 {
			g.Errorf("%s: hiding changes %d pixels, streaming %d more, and showing leaves %d", v.Name, gone, changed(hidden, again), changed(before, shown))
		}
	}

	// As from a saved game: all are hidden before any file has come.
	var ids []string
	for _, p := range plants(g.T, g.dirs["level"]) {
		ids = append(ids, p.ID)
	}
	g.do(`await g.load("/level"); for (const id of %s) g.build.hide(id)`, ids)
	for _, v := range enginetest.Views {
		if picture, _ := g.draw(v); changed(picture, image.NewNRGBA(picture.Rect)) > 0 {
			g.Errorf("%s: %d pixels are left", v.Name, changed(picture, image.NewNRGBA(picture.Rect)))
		}
	}
}

func testStreaming(g game) {
	type held struct{ Geometries, Textures, Programs int }
	count := func() (h held) {
		g.eval(&h, "return {...g.renderer.info.memory, programs: g.renderer.info.programs.length}")
		return h
	}
	g.do(`await g.load("/level", {ground: true, objects: true})`)
	g.draw(enginetest.Views[0])
	g.do("for (const other of g.builds.slice(0, -1)) other.dispose()")
	here := count()
	g.do(leave)
	away := count()
	g.draw(enginetest.Views[0])
	if back := count(); away.Geometries > 10 || here.Geometries < 30 || back != here {
		g.Errorf("it holds %+v, then %+v far away, and %+v when it is back", here, away, back)
	}
	g.do("g.build.dispose(); g.build.update(g.camera)")
	equal(g.T, held{}, count())
}

func testFailedFetches(g game) {
	var got struct {
		Refusal string
		Errors  []string
	}
	v := enginetest.Views[1]
	g.eval(&got, `
		const [errors, spoilt] = [[], new Set()];
		await g.load("/level", {onError: (error) => errors.push(error.message), async fetch(url, init) {
			const kind = url.split(".").at(-1);
			if (kind === "json" || spoilt.has(kind)) return fetch(url, init);
			spoilt.add(kind);
			if (kind === "glb") return new Response("", {status: 503});
			if (kind === "png") throw new TypeError("offline");
			return new Response((await (await fetch(url)).arrayBuffer()).slice(1));
		}});
		const refusal = await g.visit(%s).catch((error) => error.message);
		// The game goes on, and so does the streaming.
		while (spoilt.size < 6 || errors.length < 4) await new Promise((resume) => setTimeout(resume, 20, g.build.update(g.camera)));
		await new Promise((resume) => setTimeout(resume, 100));
		return {refusal, errors}`, v)
	for _, words := range []string{".glb: HTTP 503", ".png: offline", ".far: it is damaged"} {
		if !slices.ContainsFunc(got.Errors, func(e string) bool { return strings.Contains(e, words) }) {
			g.Errorf("no error says %q: %q", words, got.Errors)
		}
	}
	if !slices.Contains(got.Errors, got.Refusal) {
		g.Errorf("ready gave %q", got.Refusal)
	}
	g.agrees("level", v, v)
}

func testLostShadow(g game) {
	var chunks int
	g.eval(&chunks, `
		await g.load("/level", {ground: true, onError() {}, fetch: (url, init) => url.includes("shadow-0-0") ? new Response("", {status: 404}) : fetch(url, init)});
		await g.visit(%s).catch(() => {});
		const drawn = () => g.build.getObjectByName("ground").children.filter(({visible}) => visible).length;
		for (let i = 0; i < 1000 && drawn() === 0; i++) await new Promise((resume) => setTimeout(resume, 20, g.build.update(g.camera)));
		return drawn()`, enginetest.Views[0])
	if chunks == 0 {
		g.Error("no ground is drawn")
	}
}

// Two cameras that share a region do not free each other's patches.
func testTwoCameras(g game) {
	var remade int
	g.eval(&remade, `await g.load("/level");
		await g.visit(%s);
		const grass = g.build.manifest.layers.find(({like}) => like === "undergrowth");
		const other = g.camera.clone();
		other.position.x += 1.5 * grass.view_distance;
		const meshes = () => g.build.getObjectByName(grass.name).getObjectsByProperty("isMesh", true);
		const before = meshes();
		for (let i = 0; i < 40; i++) for (const camera of [other, g.camera]) g.build.update(camera);
		const after = new Set(meshes());
		return before.length === 0 ? -1 : before.filter((mesh) => !after.has(mesh)).length`, enginetest.Views[0])
	if remade != 0 {
		g.Errorf("%d patches were freed", remade)
	}
}

// testLight has three.js cast the shadows, from trees in and out of the picture, through fog and tone mapping.
func testLight(g game) {
	v := enginetest.View{At: [3]float64{-863, 3, 2066.5}, LookAt: [3]float64{-863.1, 0, 2066.5}} // it sees no tree
	g.do(`await g.load("/level", {ground: true, bakedShadow: false});
		const sun = new g.THREE.DirectionalLight(0xffffff, 3);
		sun.position.set(-850 + 60, 50, 2060 - 30);
		sun.target.position.set(-850, 0, 2060);
		Object.assign(sun.shadow.camera, {left: -20, right: 20, top: 20, bottom: -20});
		sun.shadow.mapSize.setScalar(256);
		sun.shadow.normalBias = 0.3;
		sun.castShadow = g.renderer.shadowMap.enabled = g.build.receiveShadow = true;
		g.scene.add(sun, sun.target).fog = new g.THREE.Fog(0xffffff, 0, 200);
		g.renderer.toneMapping = g.THREE.NeutralToneMapping`)
	open, _ := g.draw(v)
	g.do("g.build.castShadow = true")
	shaded, _ := g.draw(v)
	g.do("g.build.hide(%s)", enginetest.Label)
	felled, _ := g.draw(v)
	if changed(open, shaded) < 5000 || changed(shaded, felled) < 5000 {
		g.Errorf("shadows change %d pixels, and the tree's own %d", changed(open, shaded), changed(shaded, felled))
	}
}

func plants(t *testing.T, dir string) (all []scatter.Plant) {
	b, err := scatter.Open(dir)
	must(t, err)
	for p, err := range b.Plants(t.Context(), scatter.Filter{}) {
		must(t, err)
		all = append(all, p)
	}
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, want, got any, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("(-want +got):\n%.2000s", diff)
	}
}
