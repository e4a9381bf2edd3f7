package classic_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/scatter/scatter/internal/gametest"
	"github.com/scatter/scatter/internal/refractor"
	"github.com/scatter/scatter/internal/testenv"
	"github.com/scatter/scatter/internal/world"
)

// fourDecimals is the precision of the lists.
var fourDecimals = cmpopts.EquateApprox(0, 0.00006)

func load(t testing.TB, dir string) *world.World {
	t.Helper()
	w, problems := refractor.LoadLevel(dir, refractor.Options{})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return w
}

func TestMatchesThePublicReconstruction(t *testing.T) {
	for _, name := range []string{"delta", "ford"} {
		w := load(t, testenv.Shared(t, "levels/"+name))
		compare(t, gametest.Grow(w, w.Overgrowth), testenv.Shared(t, "levels/expected/"+name+"-overgrowth.csv"))

		outside := func(cell int) bool {
			side := w.Undergrowth.CellSize
			return float64(cell)*side < 256-1e-3 || float64(cell+1)*side > 384+1e-3
		}
		grass := slices.DeleteFunc(gametest.Grow(w, w.Undergrowth), func(p gametest.Plant) bool { return outside(p.CellX) || outside(p.CellZ) })
		compare(t, grass, testenv.Shared(t, "levels/expected/"+name+"-undergrowth-window.csv"))
	}
}

// The snapshot guards the algorithm where the reconstruction's lists are not at hand.
func TestOwnLevelKeepsItsLayout(t *testing.T) {
	const path = "testdata/paddy.csv"
	w := load(t, gametest.Level(t, nil))
	plants := slices.Concat(gametest.Grow(w, w.Overgrowth), gametest.Grow(w, w.Undergrowth))
	plants = slices.DeleteFunc(plants, func(p gametest.Plant) bool { return p.CellX != p.CellZ-1 && p.CellX+p.CellZ > 0 || p.CellX > 1 })
	if testenv.Update() {
		text := "plant,origin,cell_x,cell_z,x,y,z,yaw,scale,up_x,up_y,up_z\n"
		for _, p := range plants {
			origin := map[bool]string{false: "auto", true: "manual"}[p.Manual]
			numbers := fmt.Sprintf("%.4f", []float64{p.X, p.Y, p.Z, p.Yaw, p.Scale, p.Up.X, p.Up.Y, p.Up.Z})
			text += fmt.Sprintf("%s,%s,%d,%d,%s\n", p.Name, origin, p.CellX, p.CellZ, strings.ReplaceAll(strings.Trim(numbers, "[]"), " ", ","))
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	compare(t, plants, path)
}

func compare(t *testing.T, got []gametest.Plant, path string) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if len(got) != len(rows)-1 {
		t.Errorf("%s: %d plants, want %d", path, len(got), len(rows)-1)
	}
	for i, row := range rows[1:min(len(rows), len(got)+1)] {
		want := gametest.Plant{Name: row[0], Manual: row[1] == "manual"}
		want.CellX, _ = strconv.Atoi(row[2])
		want.CellZ, _ = strconv.Atoi(row[3])
		for k, field := range []*float64{&want.X, &want.Y, &want.Z, &want.Yaw, &want.Scale, &want.Up.X, &want.Up.Y, &want.Up.Z} {
			*field, _ = strconv.ParseFloat(row[4+k], 64)
		}
		if diff := cmp.Diff(want, got[i], fourDecimals); diff != "" {
			t.Fatalf("%s:%d:\n%s", path, i+2, diff)
		}
	}
}
