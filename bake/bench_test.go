package bake_test

import (
	"testing"

	"github.com/scatter/scatter/bake"
	"github.com/scatter/scatter/internal/testenv"
	"github.com/scatter/scatter/level"
)

// BenchmarkValley is a cold build with its preview: reading, low meshes, shadows and files.
func BenchmarkValley(b *testing.B) {
	path := testenv.Shared(b, "levels/valley")
	for b.Loop() {
		lvl, _, err := level.Load(path, level.Options{})
		if err == nil {
			_, err = bake.Build(b.Context(), lvl, bake.Options{Out: b.TempDir(), Preview: true})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
