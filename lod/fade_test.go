package lod_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/scatter/scatter/lod"
)

func TestFadesAtKnownDistances(t *testing.T) {
	fade := lod.Fade{ViewDistance: 500, CloseDistance: 100, FadeRange: 0.3}
	for _, test := range []struct{ distance, seed, low, far float64 }{
		{0, 0, 0, 1}, {80, 0, 0, 1}, {90, 0, 0.5, 1}, {100, 0, 1, 1}, {100, 0.5, 0.5, 1}, {100, 1, 0, 1}, {120, 1, 1, 1},
		{350, 0, 1, 1}, {425, 0, 1, 0}, {425, 0.5, 1, 0.5}, {425, 1, 1, 1}, {500, 1, 1, 0},
	} {
		low, far := fade.Low(test.distance, test.seed), fade.Far(test.distance, test.seed)
		if math.Abs(low-test.low) > 1e-9 || math.Abs(far-test.far) > 1e-9 {
			t.Errorf("%+v: got low %v, far %v", test, low, far)
		}
	}
}

func TestFadesAreGradualAndEndAtTheViewDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fade := lod.Fade{
			ViewDistance:  rapid.Float64Range(1, 5000).Draw(t, "view"),
			CloseDistance: rapid.Float64Range(0, 5000).Draw(t, "close"),
			FadeRange:     rapid.Float64Range(0, 1).Draw(t, "range"),
		}
		seed := rapid.Float64Range(0, 1).Draw(t, "seed")
		if far := fade.Far(fade.ViewDistance, seed); far != 0 {
			t.Fatalf("%v is left at the view distance", far)
		}
		distance, step := rapid.Float64Range(0, 6000).Draw(t, "distance"), 0.01
		if rise := fade.Low(distance+step, seed) - fade.Low(distance, seed); rise < 0 || rise > 5.01*step/fade.CloseDistance {
			t.Fatalf("the low share jumps by %v", rise)
		}
		if drop := fade.Far(distance, seed) - fade.Far(distance+step, seed); drop < 0 || drop > 2.01*step/(fade.ViewDistance*fade.FadeRange) {
			t.Fatalf("the far share jumps by %v", drop)
		}
	})
}

func TestDitherGivesEveryBlockItsShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.IntRange(-100, 8000).Draw(t, "x"), rapid.IntRange(-100, 8000).Draw(t, "y")
		share, drawn := rapid.Float64Range(0, 1).Draw(t, "share"), 0.0
		for i := range 256 {
			threshold := lod.Dither(x+i%16, y+i/16)
			if threshold <= 0 || threshold >= 1 {
				t.Fatalf("threshold %v", threshold)
			}
			if threshold < share {
				drawn += 1.0 / 256
			}
		}
		if math.Abs(drawn-share) > 0.04 {
			t.Fatalf("%v of a block is drawn", drawn)
		}
	})
}

func TestTintShadowsThePlantOnceAndEndsAsTheGround(t *testing.T) {
	tint := lod.Tint{Shadow: [3]float32{0.5, 0.5, 1}, Shade: 1, Ground: [3]float32{0.25, 0, 0}, GroundBlend: 0.5}
	if got, want := tint.Color([3]float32{1, 0.5, 1}, 1), [3]float32{0.375, 0.125, 0.5}; got != want {
		t.Errorf("near: %v, want %v", got, want)
	}
	if got := tint.Color([3]float32{1, 0.5, 1}, 0); got != tint.Ground {
		t.Errorf("faded out: %v, want the ground's %v", got, tint.Ground)
	}
}
