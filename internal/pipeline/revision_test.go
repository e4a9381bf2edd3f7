package pipeline

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/testkit/testenv"
	"github.com/scatter/scatter/level"
)

// A build reuses what an older scatter of the same revision made, so within a revision nothing may change.
// Pictures count by their pixels, since a new Go may compress them differently.
func TestBytesAreThoseOfThisRevision(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	lvl, _, err := level.Load(testenv.Root("testdata/level-v1"), level.Options{})
	check(err)
	dir := t.TempDir()
	_, err = Build(t.Context(), world.Of(lvl), Options{Out: dir})
	check(err)
	b, err := built.Open(dir)
	check(err)
	shade, err := b.Shadow(b.Bounds())
	check(err)
	digest := sha256.New()
	add := func(values ...any) { check(json.NewEncoder(digest).Encode(values)) }
	add(shade.Pix)
	for _, layer := range b.Layers {
		for _, region := range b.Regions {
			part := b.Part(region, layer)
			add(part.File, part.Shades, part.Tints, part.Far, part.Tallies)
		}
		for _, kind := range layer.Kinds {
			low, err := b.Mesh(kind.Low)
			check(err)
			add(meshops.Digest(low))
			for _, c := range kind.Colliders {
				add(c.At, c.Radius, c.Height, c.Points)
			}
		}
		atlas, err := b.Atlas(layer)
		check(err)
		for _, level := range atlas {
			add(level.Pix)
		}
	}

	path, prefix := testenv.Root("testdata/revision.txt"), fmt.Sprintf("revision %d: ", revision)
	stored, _ := os.ReadFile(path)
	if got := fmt.Sprintf("%s%.8x\n", prefix, digest.Sum(nil)); testenv.Update() && !strings.HasPrefix(string(stored), prefix) {
		check(os.WriteFile(path, []byte(got), 0o644))
	} else if got != string(stored) {
		t.Errorf("got %q, want %q: raise revision in key.go, then run the tests with SCATTER_UPDATE=1", got, stored)
	}
}
