package lod_test

import (
	"math"
	"testing"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/low/silhouette"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/internal/render/scenery"
	"github.com/scatter/scatter/lod"
	"github.com/scatter/scatter/mesh"
)

func cone() *mesh.Mesh {
	m := addSheet(&mesh.Mesh{}, 24, func(u, v float64) geom.Vec3 {
		sin, cos := geom.SinCos(360 * u)
		return geom.Vec3{X: 2 * v * sin, Y: 7 - 7*v, Z: 2 * v * cos}
	})
	m.Colors, m.Parts[0].Material.Color = nil, green
	return m
}

func onAThinTrunk() *mesh.Mesh {
	stem := addTurned(&mesh.Mesh{}, brown, geom.Vec3{}, [2]float64{0.2, 0}, [2]float64{0.2, 4})
	return addTurned(stem, green, geom.Vec3{Y: 6}, ball(3)...)
}

func fineGrass() *mesh.Mesh {
	m, random := &mesh.Mesh{Parts: []mesh.Part{{Material: mesh.Material{Color: green}}}}, geom.Random(4)
	spread := func(most float64) geom.Vec3 {
		return geom.Vec3{X: random.Range(-most, most), Z: random.Range(-most, most)}
	}
	for range 100 {
		root := spread(0.25)
		addTriangle(m, root, root.Add(spread(1).Unit().Scale(0.012)), root.Add(spread(0.2)).Add(geom.Vec3{Y: random.Range(0.25, 0.5)}))
	}
	return m
}

func shading(high, low *mesh.Mesh) float64 {
	return silhouette.Shading(raster.NewModel(high), raster.NewModel(low))
}

func TestShadingSeesWrongNormals(t *testing.T) {
	upright := cone()
	for i := range upright.Normals {
		upright.Normals[i] = [3]float32{0, 1, 0}
	}
	if same, other := shading(cone(), cone()), shading(cone(), upright); same != 0 || other < 15 {
		t.Errorf("a cone differs from itself by %.1f, and by %.1f from one whose normals all point up", same, other)
	}
}

// The counts are those that cards have, on which layouts depend.
func TestSmoothPlantsAreLitLikeTheirHighMeshes(t *testing.T) {
	for name, test := range map[string]struct {
		high     *mesh.Mesh
		vertices int
		most     float64
	}{"cone": {cone(), 99, 2.5}, "fir": {fir(), 94, 4}, "lollipop": {lollipop(), 99, 3.5}, "on a thin trunk": {onAThinTrunk(), 99, 3.5}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			low := makeLow(t, test.high, lod.Options{Vertices: 99}).Mesh
			if got := shading(test.high, low); got > test.most || len(low.Positions) != test.vertices {
				t.Errorf("%d vertices, and the shading differs by %.1f; want %d and %.1f", len(low.Positions), got, test.vertices, test.most)
			}
		})
	}
}

func TestFineGrassStaysBlades(t *testing.T) {
	// blades counts the runs of covered pixels along the rows of a fine picture, and the pixels.
	blades := func(m *mesh.Mesh, azimuth float64) (runs, pixels float64) {
		covered := castOutline(m, geom.Vec3{Y: 0.25}, 0.004, 300, azimuth, 10)
		for i := 1; i < len(covered); i++ {
			if covered[i] {
				if pixels++; !covered[i-1] {
					runs++
				}
			}
		}
		return runs, pixels
	}
	high := fineGrass()
	low := makeLow(t, high, lod.Options{Vertices: 16}).Mesh
	for _, azimuth := range []float64{10, 75, 140} {
		wantRuns, wantPixels := blades(high, azimuth)
		if runs, pixels := blades(low, azimuth); runs < 0.6*wantRuns || math.Abs(pixels/wantPixels-1) > 0.25 {
			t.Errorf("from %v°: %v runs of %v pixels, want about %v of %v", azimuth, runs, pixels, wantRuns, wantPixels)
		}
	}
}

// Plants of one kind stand at every yaw under one sun. If some yaws came out brighter, a meadow would be two-tone.
func TestFineGrassIsAsBrightAtEveryYaw(t *testing.T) {
	light := func(m *mesh.Mesh, yaw, sunAzimuth float64) (sum float64) {
		model, view, sun, pixels := raster.NewModel(m), raster.Look(yaw, 15), raster.Look(yaw+sunAzimuth, 35).Toward, 0.0
		view = view.Fit(view.Extent(m.Positions), 300, 1)
		var frame raster.Frame
		frame.Draw(model, &view)
		for _, hit := range frame.Hits {
			if hit.Face >= 0 {
				normal := geom.From32(model.Faces[hit.Face].Blend(m.Normals, hit.WB, hit.WC)).Unit()
				sum, pixels = sum+float64(scenery.Light(float32(normal.Dot(sun))).G), pixels+1
			}
		}
		return sum / pixels
	}
	high := fineGrass()
	for _, vertices := range []int{8, 12, 16, 24} {
		low, worst := makeLow(t, high, lod.Options{Vertices: vertices}).Mesh, 0.0
		for i := range 72 {
			yaw, sun := float64(15*i), float64(10+60*(i/24))
			worst = max(worst, math.Abs(light(low, yaw, sun)/light(high, yaw, sun)-1))
		}
		if worst > 0.16 {
			t.Errorf("with %d vertices, the light is off by %.0f%% at some yaw", vertices, 100*worst)
		}
	}
}
