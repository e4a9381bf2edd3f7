package raster_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/mesh"
)

func textured(size int, alpha mesh.Alpha, texel func(x, y int) color.NRGBA) mesh.Material {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		picture.SetNRGBA(i%size, i/size, texel(i%size, i/size))
	}
	return mesh.Material{Color: [4]float32{1, 1, 1, 1}, Texture: &mesh.Texture{Image: picture}, Alpha: alpha, Cutoff: 0.3}
}

func TestMipmapsKeepCoverageAndColour(t *testing.T) {
	random, solid := geom.Random(1), 0.0
	source := textured(256, mesh.Cut, func(int, int) color.NRGBA {
		if random.Float() < 0.2 {
			solid += 1.0 / (256 * 256)
			return color.NRGBA{G: 255, A: 100}
		}
		return color.NRGBA{R: 255, A: 50}
	})
	material := raster.NewMaterial(&source)
	for mip := range 5 {
		covered := 0.0
		for i := range 256 * 256 {
			u, v := (float32(i%256)+0.5)/256, (float32(i/256)+0.5)/256
			if material.Solid(u, v, mip) {
				covered += 1.0 / (256 * 256)
				if c := material.Nearest(u, v, mip); c != [3]float32{0, 1, 0} {
					t.Fatalf("level %d: a leaf is %v, tinted by the holes", mip, c)
				}
			}
		}
		if math.Abs(covered-solid) > 0.05 {
			t.Errorf("level %d covers %.3f, want %.3f", mip, covered, solid)
		}
	}
	if got := material.Level(16.0 / (256 * 256)); got != 2 {
		t.Errorf("16 texels a pixel give level %d, want 2", got)
	}
}

func TestSampleWrapsOrClampsAndIgnoresOpaqueAlpha(t *testing.T) {
	source := textured(2, mesh.Opaque, func(x, _ int) color.NRGBA { return color.NRGBA{R: uint8(255 * x)} })
	for _, test := range []struct {
		clamp  bool
		u, red float32
	}{{false, 0.25, 0}, {false, 0.5, 0.5}, {false, 1, 0.5}, {false, -3.25, 1}, {true, 1, 1}, {true, -3.25, 0}} {
		source.ClampUV[0] = test.clamp
		c, alpha := raster.NewMaterial(&source).Sample(test.u, 0.5, 0)
		if math.Abs(float64(c[0]-test.red)) > 1e-5 || math.Abs(float64(alpha-1)) > 1e-5 {
			t.Errorf("%+v: got %v, alpha %v", test, c, alpha)
		}
	}
}

func TestDrawSeesTheNearestSurfaceThroughHoles(t *testing.T) {
	leftHalf := textured(2, mesh.Cut, func(x, _ int) color.NRGBA { return color.NRGBA{G: 255, A: uint8(255 * (1 - x))} })
	m := &mesh.Mesh{
		Positions: [][3]float32{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {0, 0, 0}, {1, 0, 0}, {1, 0.5, 0}, {0, 0.5, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}, {}, {}, {}, {}},
		Parts: []mesh.Part{
			{Material: leftHalf, Indices: []uint32{0, 1, 2, 0, 2, 3}},
			{Material: mesh.Material{Color: [4]float32{1, 0, 0, 1}}, Indices: []uint32{4, 5, 6, 4, 6, 7}},
		},
	}
	model := raster.NewModel(m)
	for azimuth, want := range map[float64]string{0: "g.gr", 180: ".grr"} {
		view := raster.Look(azimuth, 0)
		view = view.Fit(view.Extent(m.Positions), 2, 0)
		var frame raster.Frame
		frame.Draw(model, &view)
		got := ""
		for _, hit := range frame.Hits {
			switch {
			case hit.Face < 0:
				got += "."
			case model.Albedo(&model.Faces[hit.Face], hit.WB, hit.WC, 0)[0] > 0.5:
				got += "r"
			default:
				got += "g"
			}
		}
		if got != want {
			t.Errorf("from azimuth %v: %q, want %q", azimuth, got, want)
		}
	}
}

func TestMaterialsOnOneLargePictureShareACutoutUnlessTheyCutItDifferently(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 512, 512))
	picture.Pix[3] = 150
	cut := func(cutoff float32) *raster.Cutout {
		return raster.NewCutout(&mesh.Material{Alpha: mesh.Cut, Cutoff: cutoff, Color: [4]float32{1, 1, 1, 1}, Texture: &mesh.Texture{Image: picture}})
	}
	first, again, stricter := cut(0.5), cut(0.5), cut(0.7)
	picture.Pix[3] = 0
	if first != again || !first.Solid(0, 0) || stricter.Solid(0, 0) || cut(0.5).Solid(0, 0) {
		t.Error("a cutout is not shared, or is shared with a material that has other holes")
	}
}
