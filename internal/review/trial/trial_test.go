package trial

import (
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scatter/scatter/bake"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/review/arena"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/gametest"
	"github.com/scatter/scatter/internal/testkit/testmesh"
	"github.com/scatter/scatter/level"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, dir string) (*world.World, *arena.Arena) {
	t.Helper()
	w, a, _ := openBuild(t, dir)
	return w, a
}

func openBuild(t testing.TB, dir string) (*world.World, *arena.Arena, *built.Build) {
	t.Helper()
	loaded, _, err := level.Load(dir, level.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out")
	must(bake.Build(t.Context(), loaded, bake.Options{Out: out, Compact: true}))
	b := must(built.Open(out))
	return world.Of(loaded), must(arena.Load(t.Context(), world.Of(loaded), b)), b
}

func boxOBJ(material string, box [6]float32) string {
	m, text := testmesh.Boxes(box), "usemtl "+material+"\n"
	for _, i := range m.Parts[0].Indices {
		text += fmt.Sprintf("v %g %g %g\n", m.Positions[i][0], m.Positions[i][1], m.Positions[i][2])
	}
	for i := 36; i > 0; i -= 3 {
		text += fmt.Sprintf("f %d %d %d\n", -i, 1-i, 2-i)
	}
	return text
}

// yard is flat, and its world starts at x = 1000. Lines run along X.
type yard struct {
	settings, objects, weapon string
	zones                     []string
}

func fire(from, to, z float64, properties string) string {
	return fmt.Sprintf(`{"type": "Feature", "properties": {"kind": "fire", "weapon": "Gun"%s}, "geometry": {"type": "LineString", "coordinates": [[%g, %g], [%g, %[3]g]]}}`,
		properties, 1000+from, z, 1000+to)
}

func object(file string, x, z float64, keys string) string {
	return fmt.Sprintf("[[object]]\nmesh = %q\nat = [%g, %g]\n%s\n", file, 1000+x, z, keys)
}

func (y yard) write(t testing.TB) string {
	return gametest.Write(t, map[string]string{
		"level.toml":    "size = 100\norigin = [1000, 0]\nweapons = 'weapons.toml'\nzones = 'zones.geojson'\n[sun]\ntexel = 8\n[overgrowth]\nscript = 'trees.toml'\n" + y.settings + "\n" + y.objects,
		"weapons.toml":  "[[weapon]]\nname = 'gun'\n" + y.weapon,
		"zones.geojson": `{"type": "FeatureCollection", "features": [` + "\n" + strings.Join(y.zones, ",\n") + "]}",
		"trees.toml":    "[[plant]]\nname = 'post'\nmesh = 'wall.obj'\non = []",
		"wall.obj":      boxOBJ("Brick", [6]float32{-0.1, 0, -1, 0.1, 2.4, 1}),
		"sheet.obj":     boxOBJ("Tin", [6]float32{0, 0, -1, 0.001, 3, 1}),
		"tree.obj":      boxOBJ("Bark", [6]float32{-0.2, 0, -0.2, 0.2, 3, 0.2}) + boxOBJ("Leaves", [6]float32{-2, 1, -2, 2, 4, 2}),
	})
}

func (y yard) run(t testing.TB) *Report {
	t.Helper()
	w, a := open(t, y.write(t))
	return must(Run(t.Context(), w, a, Options{}))
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestLeavesLetAShotThroughAndSolidThingsStopIt(t *testing.T) {
	t.Parallel()
	const tree = "substance = { Bark = 'wood', Leaves = 'foliage' }"
	r := yard{
		weapon: "damage = 20",
		objects: object("sheet.obj", 50, 20, "") + object("tree.obj", 50, 30, tree) + object("tree.obj", 50, 41, tree) + object("tree.obj", 50, 51, "") +
			object("builtin:fern", 50, 60, "scale = 4"),
		zones: []string{fire(10, 90, 10, `, "rounds": 3`), fire(10, 90, 20, ""), fire(10, 90, 30, ""), fire(10, 90, 40, ""), fire(10, 90, 50, ""), fire(10, 90, 60, ""), fire(10, 50, 10, "")},
	}.run(t)
	for i, want := range []struct{ hits, x float64 }{{3, 89.7}, {0, 50}, {0, 49.8}, {1, 89.7}, {0, 48}, {1, 89.7}, {1, 49.7}} {
		f := r.Fire[i]
		near(t, f.Name+": hits", float64(f.Hits), want.hits, 0)
		near(t, f.Name+": damage", f.Damage, 20*want.hits, 0)
		near(t, f.Name+": where it landed", f.Landed[0], 1000+want.x, 0.002)
	}
	if diff := cmp.Diff([]Struck{{Named{Name: "sheet.obj", At: [2]float64{1050, 20}}, 1}}, r.Fire[1].Struck); diff != "" || r.Debris.At != nil {
		t.Error(diff, r.Debris)
	}
}

func TestTheTargetIsACapsule(t *testing.T) {
	l, random, met := line{target: geom.Vec3{X: 5, Y: 2}}, geom.Random(1), 0
	for range 3000 {
		around := func() geom.Vec3 {
			return geom.Vec3{X: random.Range(4, 6), Y: random.Range(1, 5), Z: random.Range(-1, 1)}
		}
		from, to, want := around(), around(), math.NaN()
		if random.Int(10) == 0 {
			to.X, to.Z = from.X, from.Z
		}
		for share := 1.0; share >= 0; share -= 1.0 / 1024 {
			if p := from.Lerp(to, share); math.Hypot(math.Hypot(p.X-5, p.Z), max(2.3-p.Y, p.Y-3.5, 0)) <= 0.3 {
				want = share
			}
		}
		if share, found := l.meet(from, to); found == math.IsNaN(want) || math.Abs(share-want) > 1e-3 {
			t.Fatalf("from %v to %v: got %g, %v; want %g", from, to, share, found, want)
		} else if found {
			met++
		}
	}
	near(t, "the count of hits", float64(met), 700, 500)
}

func TestAShellHarmsOnlyWhatIsNotSheltered(t *testing.T) {
	t.Parallel()
	reach := 20 * math.Sqrt(0.5) * (20*math.Sqrt(0.5) + math.Sqrt(200+2*10*1.5)) / 10
	r := yard{
		weapon: "speed = 20\ngravity = 10\nexplosive = { radius = 8 }\ndamage = 100", objects: object("wall.obj", 10+reach+2, 30, ""),
		zones: []string{fire(10, 10+reach+4.3, 10, `, "pitch": 45`), fire(10, 10+reach+4.3, 30, `, "pitch": 45`), fire(10, 10+reach+8.4, 50, `, "pitch": 45`)},
	}.run(t)
	near(t, "the range", r.Fire[0].Landed[0], 1010+reach, 0.01)
	near(t, "the damage at half the radius", r.Fire[0].Damage, 50, 0.3)
	near(t, "the hits behind a wall, and out of reach", float64(r.Fire[1].Hits+r.Fire[2].Hits), 0, 0)
	near(t, "the load of three blasts", r.Load.Peak, 3*blastLoad, 0)
}

const brick = "substance = 'concrete'\nbreak = { pieces = [6, 4], hits = [{ at = [0, 1.5, 0], impulse = 3000 }]%s }"

func TestCoverGoesAsAWallBreaks(t *testing.T) {
	t.Parallel()
	under := func(impulse int) *Report {
		return yard{weapon: fmt.Sprint("impulse = ", impulse), objects: object("wall.obj", 50, 10, fmt.Sprintf(brick, "")), zones: []string{fire(10, 90, 10, `, "rounds": 12`)}}.run(t)
	}
	if r := under(2400); r.Broken != 0 || r.Fire[0].Hits != 0 || len(r.Wrecks) > 0 {
		t.Errorf("under its test blow: %+v", r)
	}
	if r := under(30_000); r.Broken == 0 || r.Fire[0].Hits < 6 || r.Fire[0].Hits+r.Fire[0].Struck[0].Hits != 12 || r.Debris.Peak == 0 || r.Wrecks[0].Bonds != r.Broken {
		t.Errorf("at ten times its test blow: %+v", r)
	}
}

func TestPelletsOfOneStepStrikeOnlyWhatTheyMeet(t *testing.T) {
	t.Parallel()
	broken := func(weapon string) int {
		return yard{weapon: weapon, objects: object("wall.obj", 50, 10, fmt.Sprintf(brick, "")), zones: []string{fire(10, 90, 10, "")}}.run(t).Broken
	}
	for _, weapon := range []string{"impulse = 30000", "explosive = { radius = 0.05, impulse = 30000 }"} {
		if one, twenty := broken(weapon), broken(weapon+"\ncount = { shots = 20, spread = 0 }"); one == 0 || twenty != one {
			t.Errorf("%s: one shot breaks %d bonds, and twenty at one point %d", weapon, one, twenty)
		}
	}
}

func TestABlastLeavesShelteredDebrisLying(t *testing.T) {
	t.Parallel()
	late := func(screen string) int {
		w, a := open(t, yard{
			weapon:  "impulse = 30000\n[[weapon]]\nname = 'shell'\nspeed = 10\nlifetime = 1\nexplosive = { radius = 30, impulse = 2000 }",
			objects: object("wall.obj", 50, 10, fmt.Sprintf(brick, "")) + screen,
			zones:   []string{fire(10, 90, 10, ""), strings.Replace(fire(40, 60, 20, `, "delay": 19`), "Gun", "shell", 1)},
		}.write(t))
		moments := must(Run(t.Context(), w, a, Options{Replay: true})).Replay.Moments
		return moments[min(len(moments)-1, 20*60+6)].Debris
	}
	if open, screened := late(""), late(object("sheet.obj", 50, 19.5, "yaw = 90")); open == 0 || screened != 0 {
		t.Errorf("the blast wakes %d in the open, and %d behind a sheet", open, screened)
	}
}

func stores(timeout string) yard {
	y := yard{settings: "[audit]\nmax_debris = 30", weapon: "speed = 10\nlifetime = 1\nexplosive = { radius = 40, impulse = 1e6 }", zones: []string{fire(40, 60, 50, "")}}
	for _, at := range [][2]float64{{52, 47}, {52, 53}, {47, 47}, {95, 95}} {
		y.objects += object("wall.obj", at[0], at[1], fmt.Sprintf(brick, timeout))
	}
	return y
}

func TestTooMuchDebrisProposesAZoneThatLowersIt(t *testing.T) {
	t.Parallel()
	y := stores("")
	w, a := open(t, y.write(t))
	r := must(Run(t.Context(), w, a, Options{Workers: 1}))
	if len(r.Findings) != 1 || r.Debris.Peak <= 30 || r.Debris.Time != 1 || len(r.Wrecks) != 3 || r.Proposal.Levels != 1 || r.Load.Peak <= float64(r.Debris.Peak+blastLoad) {
		t.Fatalf("got %+v", r)
	}
	near(t, "the peak's distance from the blast", math.Hypot(r.Debris.At[0]-1050, r.Debris.At[1]-50), 0, 3)
	again := must(Run(t.Context(), w, a, Options{Workers: 4, Replay: true}))
	if again.Replay = nil; !cmp.Equal(r, again, cmp.Exporter(func(reflect.Type) bool { return true })) {
		t.Errorf("a second run, with four workers and a replay, gives %+v", again)
	}
	y.zones = append(y.zones, string(r.Proposal.Feature))
	if mended := y.run(t); len(mended.Findings) != 0 || mended.Debris.Peak != r.Proposal.Peak || mended.Debris.Peak == 0 {
		t.Errorf("with the zone, which should give %d: %+v", r.Proposal.Peak, mended)
	}
}

func TestEachCrowdGetsItsOwnPartOfTheZone(t *testing.T) {
	t.Parallel()
	y := stores("")
	y.weapon, y.zones = strings.Replace(y.weapon, "40", "15", 1), append(y.zones, fire(80, 99, 95, ""))
	r := y.run(t)
	if want := []geom.Rect{{X0: 46, Z0: 46, X1: 53, Z1: 54}, {X0: 94, Z0: 94, X1: 96, Z1: 96}}; len(r.Proposal.Areas) != 2 ||
		!slices.Contains(r.Proposal.Areas, want[0]) || !slices.Contains(r.Proposal.Areas, want[1]) || !strings.Contains(r.Findings[0].Message, "in 2 places") {
		t.Fatalf("got %v: %s", r.Proposal.Areas, r.Findings[0].Message)
	}
	y.zones = append(y.zones, string(r.Proposal.Feature))
	near(t, "the peak with the zone", float64(y.run(t).Debris.Peak), float64(r.Proposal.Peak), 0)
}

func TestABlastIsNotSmotheredByWhatItHits(t *testing.T) {
	t.Parallel()
	// Each line hits the target's feet a little lower, where the capsule faces the ground. A wall stands behind it.
	y := yard{weapon: "explosive = { radius = 3, impulse = 30000 }\ndamage = 100"}
	for i := range 10 {
		z := float64(5 + 10*i)
		y.objects += object("wall.obj", 31, z, fmt.Sprintf(brick, ""))
		y.zones = append(y.zones, fire(10, 30, z, fmt.Sprint(`, "pitch": `, -3.85-0.045*float64(i))))
	}
	r := y.run(t)
	for _, f := range r.Fire {
		near(t, f.Name+": damage", f.Damage, 200, 0.01)
	}
	near(t, "the walls that broke", float64(len(r.Wrecks)), 10, 0)
}

func TestASmallBlastStrikesWhatItHitsInFull(t *testing.T) {
	t.Parallel()
	for impulse, breaks := range map[int]bool{2700: false, 3300: true} {
		r := yard{
			weapon:  fmt.Sprintf("explosive = { radius = 0.2, impulse = %d }", impulse),
			objects: object("wall.obj", 50, 10, fmt.Sprintf(brick, "")), zones: []string{fire(10, 90, 10, "")},
		}.run(t)
		if r.Broken > 0 != breaks {
			t.Errorf("%d N·s broke %d bonds of a wall that takes 3000", impulse, r.Broken)
		}
	}
}

func TestABlastMovesALoosePropAndALaterOneStillBreaksIt(t *testing.T) {
	t.Parallel()
	y := yard{
		weapon:  "speed = 10\nlifetime = 1\nexplosive = { radius = 6, impulse = 80 }\n[[weapon]]\nname = 'shell'\nspeed = 10\nlifetime = 1\nexplosive = { radius = 6, impulse = 8000 }",
		objects: object("builtin:barrel", 50, 52, "break = true") + object("builtin:post", 50, 48, "break = true"), zones: []string{fire(40, 60, 50, "")},
	}
	if r := y.run(t); r.Broken != 0 || r.Debris.Peak != 1 || len(r.Wrecks) != 1 {
		t.Errorf("under a light blast: %+v", r)
	}
	y.zones = append(y.zones, strings.Replace(fire(40, 60, 50, `, "delay": 0.5`), "Gun", "shell", 1))
	if r := y.run(t); r.Wrecks[0].Bonds == 0 || r.Debris.Peak != r.Debris.Total-1 {
		t.Errorf("under a great one after it: %+v", r)
	}
}

func TestDebrisIsActiveUntilItSleepsOrTimesOutAndABlastWakesIt(t *testing.T) {
	t.Parallel()
	active := func(y yard) func(seconds float64) int {
		y.settings, y.zones = "", append(y.zones, fire(40, 60, 50, `, "delay": 19`))
		w, a := open(t, y.write(t))
		moments := must(Run(t.Context(), w, a, Options{Replay: true})).Replay.Moments
		return func(seconds float64) int { return moments[min(len(moments)-1, int(seconds*60))].Debris }
	}
	if at := active(stores("")); at(0.9) != 0 || at(1.1) == 0 || at(2.4) != at(1.1) || at(15) != 0 || at(20.1) == 0 || at(40) != 0 {
		t.Errorf("with no timeout: %d, %d, %d, %d, %d", at(0.9), at(1.1), at(2.4), at(15), at(20.1))
	}
	if at := active(stores(", timeout = 0.5")); at(1.4) == 0 || at(1.6) != 0 {
		t.Errorf("with a timeout of half a second: %d, %d", at(1.4), at(1.6))
	}
}

func TestWrongWeaponsAndLines(t *testing.T) {
	t.Parallel()
	line := []string{fire(10, 90, 10, "")}
	for want, y := range map[string]yard{
		`weapons.toml:3:1: error: unknown key "peirce"; did you mean "pierce"`:          {weapon: "peirce = 1", zones: line},
		"weapons.toml:3:10: error: pierce":                                              {weapon: "pierce = 16", zones: line},
		"weapons.toml:3:13: error: ":                                                    {weapon: "explosive = { impulse = 1 }", zones: line},
		`weapons.toml:4:8: error: the weapon on line 2 is also called "gun"`:            {weapon: "[[weapon]]\nname = 'gun'", zones: line},
		`zones.geojson:2:62: error: there is no weapon "gum"; did you mean "gun"`:       {zones: []string{strings.Replace(line[0], "Gun", "gum", 1)}},
		"error: this line has no length":                                                {zones: []string{fire(10, 10, 10, "")}},
		"error: the last round would be fired after 990 s, past the limit of 600 s":     {zones: []string{fire(10, 90, 10, `, "rounds": 100, "rate": 0.1`)}},
		"zones.geojson:2:1: error: with this zone the trial fires 210,000 projectiles,": {weapon: "count = { shots = 10000 }", zones: []string{fire(10, 90, 10, `, "rounds": 21`)}},
	} {
		if _, _, err := level.Load(y.write(t), level.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestThePageKeepsNamesAsTextAndReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	y := stores("")
	y.zones = []string{fire(40, 60, 50, `, "name": "<script>x</script>"`)}
	dir, out := y.write(t), t.TempDir()
	w, a, b := openBuild(t, dir)
	r := must(Run(t.Context(), w, a, Options{Replay: true}))
	for range 2 {
		must(0, r.Write(t.Context(), b, out, nil))
	}
	text := string(must(os.ReadFile(filepath.Join(out, "report.html"))))
	if strings.Contains(text, "<script>") || !strings.Contains(text, "&lt;script&gt;x") || !strings.Contains(text, html.EscapeString(string(r.Proposal.Feature))) ||
		strings.Count(text, "data:image/jpeg") != 3 {
		t.Error("the page lacks the name as text, the proposed zone or a picture")
	}
	must(0, os.WriteFile(filepath.Join(dir, "debris.png"), nil, 0o644))
	if err := r.Write(t.Context(), b, dir, nil); err == nil || !strings.Contains(err.Error(), "not from an earlier trial") {
		t.Errorf("over a level's own file: %v", err)
	}
}
