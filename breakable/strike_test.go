package breakable_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
)

// tower is three chunks of two blocks, each a cubic metre of 10 kg. Piece 3 + i stands from y = i, on bond i, of 100 − 10i N·s.
func tower() *breakable.Model {
	m := &breakable.Model{Version: 1, Substances: map[string]breakable.Substance{"wood": {
		Impact: breakable.Look{Decal: "hole"}, Break: breakable.Look{Particles: "chips"}, Despawn: breakable.Look{Particles: "dust"},
	}}}
	for i := range 3 {
		m.Pieces = append(m.Pieces, breakable.Piece{Parent: -1, Level: 1, Substance: "wood", Volume: 2, Mass: 20, Center: [3]float64{1: float64(2*i + 1)}})
	}
	for i := range 6 {
		m.Pieces = append(m.Pieces, breakable.Piece{Parent: i / 2, Level: 2, Substance: "wood", Volume: 1, Mass: 10, Center: [3]float64{1: float64(i) + 0.5}})
		m.Bonds = append(m.Bonds, breakable.Bond{A: 3 + i, B: 2 + i, Area: 1, Strength: float64(100 - 10*i), At: [3]float64{1: float64(i)}})
	}
	m.Bonds[0].B = breakable.None
	return m
}

func thing(t testing.TB, m *breakable.Model, o breakable.Options) *breakable.Thing {
	t.Helper()
	made, err := breakable.New(m, o)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func at(y, impulse float64) breakable.Blow {
	return breakable.Blow{At: [3]float64{1: y}, Impulse: impulse}
}

// outcome is a result's broken bonds, its opened pieces, and then each loose group.
func outcome(r breakable.Result) [][]int {
	all := [][]int{r.Broken, r.Opened}
	for _, g := range r.Loose {
		all = append(all, g.Pieces)
	}
	return all
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 1e-9), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestOneBlowOnATower(t *testing.T) {
	for name, c := range map[string]struct {
		options breakable.Options
		blow    breakable.Blow
		want    [][]int
	}{
		"too light":                       {blow: at(2.5, 79), want: [][]int{nil, nil}},
		"the top falls as one":            {blow: at(2.5, 81), want: [][]int{{2}, {1}, {5, 6, 2}}},
		"only the chunk hit shatters":     {blow: at(2.5, 1e6), want: [][]int{{2, 3, 4}, {1}, {2}, {5}, {6}}},
		"strength goes with scale cubed":  {breakable.Options{Scale: 2}, at(2.5, 639), [][]int{nil, nil}},
		"and no faster":                   {breakable.Options{Scale: 2}, at(2.5, 641), [][]int{{2}, {1}, {5, 6, 2}}},
		"a limit keeps chunks whole":      {breakable.Options{Levels: 1}, at(2.5, 1e6), [][]int{{2, 3, 4}, nil, {1}, {2}}},
		"a blast opens what it reaches":   {blow: breakable.Blow{At: [3]float64{1: 3.9}, Impulse: 1e6, Radius: 0.7}, want: [][]int{{3, 4, 5, 2}, {1, 2}, {5}, {6}, {7}, {8}}},
		"a ray cast overrules the point":  {blow: breakable.Blow{Piece: new(2), Impulse: 61}, want: [][]int{{4}, {2}, {7, 8}}},
		"a piece that is not there":       {blow: breakable.Blow{Piece: new(99), Impulse: 1e6}, want: [][]int{nil, nil}},
		"an impulse that is not a number": {blow: at(2.5, math.NaN()), want: [][]int{nil, nil}},
	} {
		t.Run(name, func(t *testing.T) {
			got := outcome(thing(t, tower(), c.options).Strike(c.blow))
			for _, group := range c.want[2:] {
				slices.Sort(group)
			}
			same(t, got, c.want)
		})
	}
}

func TestAFallenTopBreaksByItsOwnInertia(t *testing.T) {
	tower := thing(t, tower(), breakable.Options{})
	first := tower.Strike(at(2.5, 100))
	same(t, first.Loose, []breakable.Group{{Pieces: []int{2, 5, 6}, Volume: 4, Mass: 40, Center: [3]float64{1: 4}}})
	same(t, first.Impulse, 20.0)
	same(t, first.Effects, []breakable.Effect{{"impact", breakable.Look{Decal: "hole"}, [3]float64{1: 2.5}}, {"break", breakable.Look{Particles: "chips"}, [3]float64{1: 2}}})
	// The end block's bond of 50 N·s has to move the other three quarters.
	same(t, outcome(tower.Strike(at(5.5, 66))), [][]int{nil, nil})
	same(t, outcome(tower.Strike(at(5.5, 67))), [][]int{{5}, {2}, {5, 6, 7}, {8}})
	same(t, tower.Pieces(), []int{0, 5, 6, 7, 8})
	same(t, len(tower.Remove(0)), 0)
	same(t, len(tower.Remove(6)), 3)
	same(t, tower.Pieces(), []int{0, 8})
}

func TestACrackPartsWhenItsChunkOpens(t *testing.T) {
	m := tower()
	m.Bonds[1].Strength = 5
	tower := thing(t, m, breakable.Options{})
	same(t, outcome(tower.Strike(at(4.5, 6))), [][]int{{1}, {2}})
	same(t, outcome(tower.Strike(at(1.5, 6))), [][]int{nil, {0}, {1, 4, 7, 8}})
}

func TestAPieceOfNoMassIsGround(t *testing.T) {
	m := tower()
	m.Bonds = m.Bonds[2:]
	m.Pieces[0].Mass, m.Pieces[3].Mass, m.Pieces[4].Mass = 0, 0, 0
	tower := thing(t, m, breakable.Options{})
	same(t, outcome(tower.Strike(at(1.5, 1e9))), [][]int{nil, nil})
	same(t, outcome(tower.Strike(at(2.5, 81))), [][]int{{0}, {1}, {2, 5, 6}})
}

func TestAHingeTakesNoneOfABlow(t *testing.T) {
	m := tower()
	m.Bonds[2].Hinge, m.Bonds[2].Strength = &breakable.Hinge{}, 1
	same(t, outcome(thing(t, m, breakable.Options{}).Strike(at(5.5, 66))), [][]int{nil, nil})
	same(t, outcome(thing(t, m, breakable.Options{}).Strike(at(5.5, 67))), [][]int{{5}, {2}, {8}})
}

func TestSmallDebrisIsParticlesAndLargeDebrisStays(t *testing.T) {
	m := tower()
	m.Timeout = breakable.Timeout{Seconds: 10, Variance: 2, MaxVolume: 1.5}
	var timeouts []float64
	for seed := range uint16(50) {
		loose := thing(t, m, breakable.Options{Seed: seed}).Strike(at(2.5, 1e6)).Loose
		same(t, loose[0].Timeout, 0.0)
		timeouts = append(timeouts, loose[1].Timeout)
	}
	if least, most := slices.Min(timeouts), slices.Max(timeouts); least < 8 || least > 8.2 || most > 12 || most < 11.8 {
		t.Errorf("timeouts run from %g to %g", least, most)
	}
	m.Substances["wood"] = breakable.Substance{ParticleSize: 1.1}
	tower := thing(t, m, breakable.Options{})
	r := tower.Strike(at(2.5, 1e6))
	same(t, []bool{r.Loose[0].Particles, r.Loose[1].Particles, r.Loose[2].Particles}, []bool{false, true, true})
	same(t, tower.Pieces(), []int{0, 2})
	same(t, r.Effects[len(r.Effects)-1].Event, "despawn")
}

// wall is a grid of pieces in three levels, with bonds of random area.
func wall(r *geom.Random, side int) *breakable.Model {
	m, first := &breakable.Model{Version: 1}, [4]int{}
	for level := 1; level <= 3; level++ {
		size := 8 >> level
		n := side / size
		first[level] = len(m.Pieces)
		for i := range n * n {
			x, y, parent := i%n, i/n, -1
			if level > 1 {
				parent = first[level-1] + y/2*(n/2) + x/2
			}
			bulk, id := float64(size*size), len(m.Pieces)
			m.Pieces = append(m.Pieces, breakable.Piece{Parent: parent, Level: level, Volume: bulk, Mass: bulk, Center: [3]float64{(float64(x) + 0.5) * float64(size), (float64(y) + 0.5) * float64(size)}})
			if area := r.Range(0.01, 1); level == 3 && y == 0 {
				m.Bonds = append(m.Bonds, breakable.Bond{A: id, B: -1, Area: area, Strength: area})
			} else if level == 3 {
				m.Bonds = append(m.Bonds, breakable.Bond{A: id - n, B: id, Area: area, Strength: area})
			}
			if area := r.Range(0.01, 1); level == 3 && x > 0 {
				m.Bonds = append(m.Bonds, breakable.Bond{A: id - 1, B: id, Area: area, Strength: area})
			}
		}
	}
	return m
}

// The test keeps its own account from the results alone, as a game would, and holds it to a flood fill.
func TestResultsTellAGameAllThatItNeeds(t *testing.T) {
	r, anyLoose := geom.Random(1), 0
	for range 20 {
		m := wall(&r, 8)
		struck := thing(t, m, breakable.Options{})
		broken, loose := map[int]bool{}, map[int]bool{}
		for range 30 {
			result := struck.Strike(breakable.Blow{At: [3]float64{r.Range(0, 8), r.Range(0, 8)}, Impulse: r.Range(0, 12)})
			if len(result.Opened) > 1 {
				t.Fatalf("one blow opened %v", result.Opened)
			}
			for _, id := range result.Broken {
				if broken[id] {
					t.Fatalf("bond %d broke twice", id)
				}
				broken[id] = true
			}
			for _, g := range result.Loose {
				for _, id := range g.Pieces {
					loose[id] = true
				}
			}
			bodies, volume := struck.Pieces(), 0.0
			above := func(id int, test func(int) bool) int {
				for id >= 0 && !test(id) {
					id = m.Pieces[id].Parent
				}
				return id
			}
			body := func(id int) int { return above(id, func(id int) bool { return slices.Contains(bodies, id) }) }
			held := map[int]bool{-1: true}
			for count := 0; count != len(held); {
				count = len(held)
				for id, b := range m.Bonds {
					if a, b := body(b.A), body(b.B); !broken[id] && held[a] != held[b] {
						held[a], held[b] = true, true
					}
				}
			}
			for _, id := range bodies {
				if volume += m.Pieces[id].Volume; held[id] == (above(id, func(id int) bool { return loose[id] }) >= 0) {
					t.Fatalf("piece %d: held is %v, and the results say otherwise", id, held[id])
				}
			}
			same(t, volume, 64.0)
		}
		anyLoose += len(loose)
	}
	if anyLoose < 200 {
		t.Errorf("only %d pieces came loose", anyLoose)
	}
}

func TestDamagedModelsAreRefused(t *testing.T) {
	for i, damage := range []func(*breakable.Model){
		func(m *breakable.Model) { m.Pieces = nil },
		func(m *breakable.Model) { m.Pieces[0].Parent = 3 },
		func(m *breakable.Model) { m.Pieces[4].Mass = -1 },
		func(m *breakable.Model) { m.Pieces[4].Hulls = [][][3]float32{{}} },
		func(m *breakable.Model) { m.Bonds[1].A = 0 },
		func(m *breakable.Model) { m.Bonds[1].B = 9 },
		func(m *breakable.Model) { m.Bonds[1].Area = 0 },
	} {
		m := tower()
		damage(m)
		if _, err := breakable.New(m, breakable.Options{}); err == nil {
			t.Errorf("damage %d passed", i)
		}
	}
}

func BenchmarkStrike(b *testing.B) {
	for name, side := range map[string]int{"16 pieces": 4, "144 pieces": 12, "1936 pieces": 44} {
		m := wall(new(geom.Random(1)), side)
		for force, impulse := range map[string]float64{"holds": 0.001, "shatters": 1000} {
			b.Run(name+" "+force, func(b *testing.B) {
				for b.Loop() {
					thing(b, m, breakable.Options{}).Strike(breakable.Blow{At: [3]float64{2, 2}, Impulse: impulse})
				}
			})
		}
	}
}

func TestDebrisThatOpensAndStaysWholeIsRemovedByItsOldPiece(t *testing.T) {
	m := tower()
	m.Bonds[3].Strength, m.Bonds[4].Strength = 1e6, 1e6
	m.Bonds = append(m.Bonds, breakable.Bond{A: 8, B: 7, Area: 1, Strength: 1e6, At: [3]float64{1: 5}})
	tower := thing(t, m, breakable.Options{})
	same(t, tower.Strike(at(2.5, 100)).Loose[0].Pieces, []int{2, 5, 6})
	same(t, outcome(tower.Strike(at(5.5, 200))), [][]int{{5}, {2}})
	same(t, len(tower.Remove(2)), 4)
	same(t, len(tower.Remove(2)), 0)
	same(t, tower.Pieces(), []int{0})
}
