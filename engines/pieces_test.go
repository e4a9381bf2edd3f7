package engines_test

import (
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scatter/scatter"
	"github.com/scatter/scatter/bake"
	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/testkit/browsertest"
	"github.com/scatter/scatter/internal/testkit/enginetest"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/level"
)

func TestJavaScriptStrikesAsGoDoes(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "node")
	type outcome struct {
		breakable.Result
		Despawned []breakable.Effect
		Drawn     []int
	}
	var cases []any
	var want, got [][]outcome
	random, loose := geom.Random(1), 0
	stored, err := os.ReadFile(testenv.Root("testdata/pieces-v1.glb"))
	must(t, err)
	hinged, err := breakable.Read(stored)
	must(t, err)
	models := []*breakable.Model{hinged}
	for _, name := range []string{"palm", "wall_2m", "crate"} {
		broken, err := scatter.Break(t.Context(), "builtin:"+name, scatter.BreakOptions{})
		must(t, err)
		models = append(models, broken.Model)
	}
	for _, m := range models {
		m.Timeout = breakable.Timeout{Seconds: 10, Variance: 3, MaxVolume: 0.05}
		for levels := range 3 {
			o := breakable.Options{Scale: random.Range(0.7, 1.4), Seed: uint16(random.Int(1000)), Levels: levels}
			thing, err := breakable.New(m, o)
			must(t, err)
			var blows []map[string]any
			var outcomes []outcome
			for i := range 12 {
				piece := random.Int(len(m.Pieces))
				blow := breakable.Blow{At: m.Pieces[piece].Center, Impulse: m.Hits[0].Impulse * random.Range(0.5, 9), Radius: float64(i%3) * 0.4}
				blow.At[0] += random.Range(-0.2, 0.2)
				blows = append(blows, map[string]any{"at": blow.At, "impulse": blow.Impulse, "radius": blow.Radius, "despawn": i%4 == 3})
				if i%2 == 1 {
					blow.Piece, blows[i]["piece"] = &piece, piece
				}
				next := outcome{Result: thing.Strike(blow)}
				if i%4 == 3 && next.Loose != nil {
					next.Despawned = thing.Remove(next.Loose[0].Pieces[0])
				} else if next.Opened != nil {
					next.Despawned = thing.Remove(next.Opened[0])
				}
				next.Drawn, loose = thing.Pieces(), loose+len(next.Loose)
				outcomes = append(outcomes, next)
			}
			want = append(want, outcomes)
			cases = append(cases, map[string]any{"model": m, "options": map[string]any{"scale": o.Scale, "seed": o.Seed, "levels": levels}, "blows": blows})
		}
	}
	data, err := json.Marshal(cases)
	must(t, err)
	node(t, &got, "three/test/strike.js", testenv.TempFile(t, "blows.json", data))
	if equal(t, want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(1e-6, 1e-9)); loose < 50 {
		t.Errorf("only %d groups came loose", loose)
	}
}

func TestPiecesInThree(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(testenv.Root("node_modules/three")); err != nil {
		t.Skip("needs `npm ci`")
	}
	dir, out := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("three/examples/break-level")))
	must(t, os.WriteFile(filepath.Join(dir, "trees.toml"), []byte("ground_blend = 0.4\n[[plant]]\nname = 'palm'\nmesh = 'builtin:palm'\non = []\nbreak = true\ntint = '#ffc0c0'"), 0o644))
	loaded, _, err := level.Load(dir, level.Options{})
	must(t, err)
	_, err = bake.Build(t.Context(), loaded, bake.Options{Out: out})
	must(t, err)
	g := startGame(t, map[string]string{"level": out})
	g.do(`await g.load("/level")`)

	// look returns the share of the picture that is drawn, and the mean colour there.
	look := func() (look [4]float64) {
		picture, _ := g.draw(enginetest.View{At: [3]float64{10, 7, 34}, LookAt: [3]float64{27, 7, 30}})
		for pixel := range slices.Chunk(picture.Pix, 4) {
			for i := 0; i < 4 && pixel[3] > 0; i++ {
				look[i] += float64(pixel[i])
			}
		}
		return [4]float64{look[0] / look[3], look[1] / look[3], look[2] / look[3], look[3] / 255}
	}
	g.do(`for (const { id } of await g.build.near(new g.THREE.Vector3(), 99)) if (id !== "felled") g.build.hide(id)`)
	whole := look()
	g.do(`g.scene.add(globalThis.pieces = await g.Pieces.of(g.build, g.build.hide("felled")))`)
	if equal(t, whole, look(), cmpopts.EquateApprox(0.04, 0)); whole[3] < 1000 {
		t.Errorf("the palm covers %v pixels", whole[3])
	}

	// Two rays meet the fallen top, and the first blow replaces the mesh that the second has found.
	var heights []float64
	g.eval(&heights, `
		const impulse = 3 * pieces.model.hits[0].impulse;
		const [top] = pieces.strike({ point: new g.THREE.Vector3(27, 1.2, 30), impulse }).loose.sort((a, b) => b.mass - a.mass);
		top.position.y += 100;
		top.updateWorldMatrix(true, true);
		const hits = [104, 106].map((y) => {
			const object = top.children.find((piece) => new g.THREE.Box3().setFromObject(piece).max.y > y);
			return { object, point: new g.THREE.Box3().setFromObject(object).getCenter(new g.THREE.Vector3()), impulse };
		});
		return hits.flatMap((hit) => pieces.strike(hit).effects.filter(({ event }) => event === "break").slice(0, 1).map(({ point }) => point.y))`)
	if len(heights) != 2 || slices.Min(heights) < 100 {
		t.Errorf("blows on a trunk 100 m up broke bonds at the heights %v", heights)
	}

	var left []any
	g.eval(&left, `pieces.dispose(); g.build.dispose(); return [g.renderer.info.memory.geometries, g.renderer.info.memory.textures, await g.Pieces.of(g.build, null), ...g.faults]`)
	equal(t, []any{0.0, 0.0, nil}, left)
}

func TestTheExampleFellsAPalmAndBreaksAWall(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(testenv.Root("node_modules/@dimforge")); err != nil {
		t.Skip("needs `npm ci`")
	}
	tab, out := browsertest.Start(t), t.TempDir()
	loaded, _, err := level.Load("three/examples/break-level", level.Options{})
	must(t, err)
	_, err = bake.Build(t.Context(), loaded, bake.Options{Out: out})
	must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(testenv.Root("."))))
	mux.Handle("/out/", http.StripPrefix("/out", http.FileServer(http.Dir(out))))
	server := httptest.NewServer(mux)
	defer server.Close()
	must(t, chromedp.Do(tab, chromedp.EmulateViewport(160, 100), chromedp.Navigate(server.URL+"/engines/three/examples/break.html?paused")))

	type body struct{ Mass, X, Y, Upright float64 }
	var got struct{ Thrown, Fallen, TimedOut []body }
	browsertest.Eval(tab, t, `import("./break.js").then(({ bodies, openFire, advance }) => {
		const debris = () => [...bodies.keys()].filter(({ mass }) => mass > 0).sort((a, b) => b.mass - a.mass)
			.map(({ mass, position, up, quaternion }) => ({ mass, x: position.x, y: position.y, upright: up.clone().applyQuaternion(quaternion).y }));
		return Object.fromEntries([["thrown", openFire], ["fallen", () => advance(8)], ["timedOut", () => advance(31)]].map(([name, act]) => (act(), [name, debris()])));
	})`, &got)
	if len(got.Thrown) < 4 || len(got.Fallen) != len(got.Thrown) {
		t.Fatalf("got %+v", got)
	}
	// The heaviest is all of the palm above the cut.
	if stood, lies := got.Thrown[0], got.Fallen[0]; stood.Y < 4 || math.Abs(stood.X-27) > 2 || lies.Y > 1.5 || lies.Upright > 0.4 {
		t.Errorf("the palm stood as %+v, and lies as %+v", stood, lies)
	}
	ofWall := 0
	for i, b := range got.Thrown {
		if b.X > 34 && got.Fallen[i].Y < b.Y {
			ofWall++
		}
	}
	if ofWall < 3 || len(got.TimedOut) > len(got.Thrown)-ofWall || len(got.TimedOut) == 0 {
		t.Errorf("%d pieces of the wall fell, and %d of %d bodies outlast its timeout", ofWall, len(got.TimedOut), len(got.Thrown))
	}
}
