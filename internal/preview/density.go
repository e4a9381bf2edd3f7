package preview

import (
	"context"
	"image/color"
	"math"
	"slices"
	"sync/atomic"

	"github.com/scatter/scatter/internal/built"
	"github.com/scatter/scatter/internal/chart"
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/scenery"
)

// drawDensity counts plants in squares that are large enough to hold a few each.
func (p *picture) drawDensity(ctx context.Context) error {
	area := p.Area.Intersect(p.build.Bounds())
	if area.Empty() {
		return nil
	}
	side := max(8/p.Scale, math.Sqrt(16/max(p.build.Densest(p.growth), 1e-3)))
	left, top := float64(float64(geom.Floor(area.X0/side))*side), float64(float64(geom.Floor(area.Z0/side))*side)
	columns, rows := max(geom.Ceil((area.X1-left)/side), 1), max(geom.Ceil((area.Z1-top)/side), 1)
	counted := geom.Rect{X0: left, Z0: top, X1: left + float64(float64(columns)*side), Z1: top + float64(float64(rows)*side)}
	counts := make([]atomic.Uint32, columns*rows)
	err := scenery.Each(ctx, p.options.Workers, len(p.build.Regions), func(i int) error {
		return p.build.RegionPatches(p.build.Regions[i], p.growth, counted, func(patch *built.Patch) error {
			for i := range patch.Plants {
				if at := patch.Position(&patch.Plants[i]); counted.Contains(at.X, at.Z) {
					counts[min(int((at.Z-top)/side), rows-1)*columns+min(int((at.X-left)/side), columns-1)].Add(1)
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	perHectare := make([]float32, len(counts))
	for i := range counts {
		// A square at the level's edge holds less ground.
		x, z := left+float64(float64(i%columns)*side), top+float64(float64(i/columns)*side)
		ground := max(min(side, p.build.Size[0]-x)*min(side, p.build.Size[1]-z), side*side/4)
		perHectare[i] = float32(float64(counts[i].Load()) * 1e4 / ground)
	}
	most := p.addDensityKeys(perHectare)
	return p.wash(ctx, func(x, z float64) color.NRGBA {
		x0, x1, u := scenery.Between((x-left)/side, columns)
		z0, z1, v := scenery.Between((z-top)/side, rows)
		upper, lower := perHectare[z0*columns:], perHectare[z1*columns:]
		value := geom.Lerp(geom.Lerp(upper[x0], upper[x1], u), geom.Lerp(lower[x0], lower[x1], u), v)
		if p.options.Show.Has(Materials) {
			return chart.Faint(chart.Ramp(float64(value)/most), 150)
		}
		return chart.Faint(chart.Ramp(float64(value)/most), 230)
	})
}

// addDensityKeys returns the top of the scale: a round number that few squares pass.
func (p *picture) addDensityKeys(perHectare []float32) float64 {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(perHectare)), func(v float32) bool { return v == 0 })
	high := 1.0
	if len(sorted) > 0 {
		high = float64(sorted[len(sorted)*98/100])
	}
	step := max(chart.RoundDown(high/3), 1)
	steps := geom.Ceil(high / step)
	for i := steps; i >= 0; i-- {
		text := chart.Count(i * int(step))
		if i == steps {
			text += " plants a hectare, " + p.growth.Name
		}
		p.keys = append(p.keys, chart.Key{Color: chart.Ramp(float64(i) / float64(steps)), Text: text})
	}
	return float64(steps) * step
}
