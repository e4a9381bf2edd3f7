package diag

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestListKeepsPlacesAndSorts(t *testing.T) {
	var list List
	list.Warnf(Pos{"b.toml", 10, 2}, "late")
	if list.Err() != nil || list.Strict().Err() == nil || list.HasErrors() {
		t.Error("a warning is an error only when strict, and Strict changes a copy")
	}
	list.Add(Pos{File: "here"}, nil)
	list.Add(Pos{File: "here"}, errors.New("no place\x1b[2J"))
	list.Add(Pos{File: "here"}, fmt.Errorf("wrapped: %w", Errorf(Pos{"b.toml", 9, 0}, "own place")))
	list.Add(Pos{File: "here"}, List{Errorf(Pos{}, "no file"), list[0]})
	const want = "error: no file\nb.toml:9:1: error: own place\nb.toml:10:2: warning: late\nhere: error: no place\ufffd[2J"
	if got := list.Sorted().Err().Error(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestNearest(t *testing.T) {
	known := []string{"view_distance", "dryGrass", "scale", "slope", "on", "at"}
	for typed, want := range map[string]string{
		"viewDistance": "view_distance", "DRYGRASS": "dryGrass", "sacle": "scale", "slape": "slope", "no": "on",
		"x": "", "id": "", "": "", "jungle": "", strings.Repeat("scale", 1000): "",
	} {
		if got, ok := Nearest(typed, known); got != want || ok != (want != "") {
			t.Errorf("%.20s gives %q", typed, got)
		}
	}
	if a, b := Suggest("cat", []string{"bat", "hat"}), Suggest("cat", []string{"hat", "bat"}); a != b || a != `; did you mean "bat"?` {
		t.Errorf("a tie gives %s and %s", a, b)
	}
}

func TestMisspeltLeavesOtherWordsAlone(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"widht", "width"}: true, {"seenFrom", "seen_from"}: true, {"plant", "plants"}: true,
		{"fid", "kind"}: false, {"stroke-width", "width"}: false, {"length", "height"}: false,
	} {
		if Misspelt(pair[0], pair[1]) != want {
			t.Errorf("%v is not %v", pair, want)
		}
	}
}

func TestShort(t *testing.T) {
	if fits := strings.Repeat("é", 100); Short(fits) != fits || Short(fits+"é") != fits+"…" {
		t.Error(Short(fits + "é"))
	}
}
