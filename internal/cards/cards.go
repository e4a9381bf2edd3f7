// Package cards makes a plant's low mesh out of a few bent, alpha-cut cards.
package cards

import (
	"math"

	"github.com/scatter/scatter/internal/raster"
	"github.com/scatter/scatter/mesh"
)

// Make returns a low mesh of at most so many vertices, or nil if nothing of the high mesh can be seen.
func Make(high *raster.Model, vertices int) *mesh.Mesh {
	vertices = min(vertices, 400)
	across, photos, effort, texels := 64.0, int(tune("PHOTOS", 64)), tune("EFFORT", 1), tune("TEXELS", 120000)
	if vertices < 32 {
		across, photos, effort, texels = 40, 32, 0.15, 10000
	}
	s := newSurvey(high, across, photos)
	spots := s.spots(int(tune("SPOTS", 40)) * max(vertices, 24))
	if len(spots) == 0 {
		return nil
	}
	groups := join(scraps(spots, int(tune("SCRAPS", 1.5)*float64(vertices))), max(int(float64(vertices)/tune("PER", 4)), 1))
	f := newFitter(sketch(fitCards(groups, vertices, s.bounds)), s)
	t := func(name string, v float64) float32 { return float32(tune(name, v)) }
	f.run(int(effort*tune("W1", 5e6)), pace{tune("M0", 0.4), t("P0", 0.5), t("S0", 1), t("F0", 0)}, pace{tune("M1", 0.1), t("P1", 0.3), t("S1", 2), t("F1", 0.5)})
	area := float64(f.size.X*f.size.Y) / square(f.density)
	f.cloud = f.refine(min(tune("FINE", 2), math.Sqrt(texels/area)), 2)
	f.run(int(effort*tune("W2", 3e6)), pace{tune("M2", 0.05), t("P2", 0.15), t("S2", 2), t("F2", 0.5)}, pace{0, t("P3", 0.05), t("S3", 5), t("F3", 1)})
	return bake(f.cloud, s)
}
