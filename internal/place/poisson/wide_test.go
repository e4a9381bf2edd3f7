package poisson

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/paulmach/orb"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/place/site"
	"github.com/scatter/scatter/internal/testkit/worldtest"
)

func splitAt(w *world.World, metres float64) *Sampler {
	return newSampler(site.New(w, w.Layers[0], nil), func(*Sampler) int32 { return toUnits(metres) })
}

// withLandmark is a random level that is several blocks wide, with a species that is wider than the rest.
func withLandmark(r *geom.Random) *world.World {
	w := worldtest.Random(r, 200)
	layer := w.Layers[0]
	for i := range layer.Entries {
		layer.Entries[i].Radius /= 2
	}
	e := worldtest.RandomEntry(r, "landmark")
	e.Radius, e.Priority, e.Probability = r.Range(1.5, 3), r.Int(3)-1, e.Probability/float64(int(1)<<r.Int(6))
	layer.Entries, layer.Density = append(layer.Entries, e), layer.Density/4
	layer.Placements = append(layer.Placements, worldtest.Manual(w, len(layer.Entries)-1, r.Range(0, w.SizeX), r.Range(0, w.SizeZ)))
	return w
}

func TestEverySplitMatchesTheDefinition(t *testing.T) {
	split, wide := 0, 0
	for seed := range 40 {
		r := geom.Random(seed)
		w := withLandmark(&r)
		all, _ := bruteForce(w)
		sampler := splitAt(w, r.Range(0, 2))
		whole := sampler.Sample(w.Bounds(), w.Bounds(), nil, nil)
		if !slices.Equal(all, whole.Plants) {
			t.Fatalf("level %d: %s", seed, cmp.Diff(all, whole.Plants))
		}
		if want := splitAt(w, 1000).Sample(w.Bounds(), w.Bounds(), nil, nil).Tallies; !slices.Equal(want, whole.Tallies) {
			t.Fatalf("level %d: %s", seed, cmp.Diff(want, whole.Tallies))
		}
		for range 6 {
			area := geom.Around(r.Range(0, w.SizeX), r.Range(0, w.SizeZ), r.Range(1, 25))
			want := slices.DeleteFunc(slices.Clone(all), func(p Plant) bool { return !area.Contains(p.Metres()) })
			if got := sampler.Sample(area, area, nil, nil).Plants; !slices.Equal(got, want) {
				t.Fatalf("level %d, area %v: %s", seed, area, cmp.Diff(want, got))
			}
		}
		if sampler.wide != nil && sampler.widest > 0 {
			plants, _ := sampler.wide.near(sampler.bounds)
			split, wide = split+1, wide+len(plants)
		}
	}
	if split < 20 || wide < 1500 {
		t.Errorf("only %d levels had two tiers, with %d wide plants", split, wide)
	}
}

// A window of the wide tier that is too narrow must say so, and never give a wrong answer.
func TestANarrowWideWindowKnowsItsDoubt(t *testing.T) {
	settled, doubted := 0, 0
	for priority := -1; priority <= 1; priority++ {
		w := worldtest.Flat(60, 1, worldtest.Entry("grass", 0.4), worldtest.Entry("bush", 1.5))
		w.Layers[0].Entries[1].Priority, w.Layers[0].Entries[1].ToOthers = priority, 0.5
		all, _ := bruteForce(w)
		tier, r := splitAt(w, 1).wide, geom.Random(1)
		for range 100 {
			win, core := tier.newWindow(), boxOf(geom.Around(r.Range(20, 40), r.Range(20, 40), 4))
			win.logs, win.scraps = true, newScraps(tier)
			got, ok := win.settle(core, box{}, int64(r.Range(1000, 5000)), nil)
			if !ok {
				doubted++
				continue
			}
			settled++
			if want := slices.DeleteFunc(slices.Clone(all), func(p Plant) bool { return p.Entry == 0 || !core.contains(p.X, p.Z) }); !slices.Equal(got.Plants, want) {
				t.Fatal(cmp.Diff(want, got.Plants))
			}
		}
	}
	if settled < 30 || doubted < 30 {
		t.Errorf("%d windows settled and %d were in doubt; the test needs both", settled, doubted)
	}
}

func TestSeedZonesDoNotDependOnTheSplit(t *testing.T) {
	pinned := 0
	for seed := range 12 {
		r := geom.Random(seed)
		w := withLandmark(&r)
		for i := range 1 + seed%2 {
			w.Zones = append(w.Zones, world.Zone{Kind: world.SeedZone, Seed: int64(2000 + i), Geometry: orb.Point{r.Range(60, 120), r.Range(40, 80)}, Radius: 40})
		}
		one, two := splitAt(w, 1000), splitAt(w, 1.4)
		for range 4 {
			area, same := geom.Around(r.Range(30, 150), r.Range(30, 100), 30), func(r geom.Rect) geom.Rect { return r }
			want, got := one.Sample(area, area, nil, nil).Plants, two.Sample(area, area, nil, nil).Plants
			zones, _ := one.SampleSeedZones(area, same, nil)
			for _, zone := range zones {
				want, pinned = append(want, zone.Plants...), pinned+len(zone.Plants)
			}
			zones, _ = two.SampleSeedZones(area, same, nil)
			for _, zone := range zones {
				got = append(got, zone.Plants...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("level %d, area %v: %s", seed, area, cmp.Diff(want, got))
			}
		}
	}
	if pinned < 1000 {
		t.Errorf("only %d plants were in seed zones", pinned)
	}
}

func TestALandmarkLeavesARegionsWindowSmall(t *testing.T) {
	crate := worldtest.Entry("crate", 0.5)
	crate.ToEquals, crate.Probability = 100, 0.0005
	w := worldtest.Flat(1024, 2, worldtest.Entry("grass", 0.2), crate)
	region := geom.Around(500, 500, 75)
	if read := New(site.New(w, w.Layers[0], nil)).Sample(region, region, nil, nil).Read; read.Union(region.Grow(20)) != region.Grow(20) {
		t.Errorf("the region %v read %v", region, read)
	}
}

func TestASweepFindsTheFewPlacesThatGrassLeavesALandmark(t *testing.T) {
	swept, landmarks := 0, 0
	for seed := range 12 {
		r := geom.Random(seed)
		w := worldtest.Flat(48, 4, worldtest.Entry("grass", 0.2), worldtest.Entry("landmark", r.Range(0.5, 0.8)))
		e := &w.Layers[0].Entries[1]
		w.Seed, e.Priority, e.ToEquals = int64(seed), -(seed % 2), 6
		if seed%2 == 0 {
			e.Radius, e.Probability = e.Radius+0.5, 0.2
		}
		if seed%3 == 0 { // an uneven stream
			w.Zones = append(w.Zones, world.Zone{Kind: world.DensityZone, Geometry: orb.Point{20, 20}, Radius: 9, Factor: 0.3})
		}
		all, _ := bruteForce(w)
		tier := splitAt(w, 1).wide
		win := tier.newWindow()
		win.logs, win.scraps = true, newScraps(tier)
		got, _ := win.settle(tier.bounds, box{}, tier.margin, nil)
		if want := slices.DeleteFunc(all, func(p Plant) bool { return p.Entry == 0 }); !slices.Equal(got.Plants, want) {
			t.Fatalf("level %d: %s", seed, cmp.Diff(want, got.Plants))
		}
		// Without a sweep, nearly every spot on open ground would be refused, one at a time.
		if landmarks += len(got.Plants); win.scraps.refused < 50 {
			swept++
		}
	}
	if swept < 10 || landmarks < 50 {
		t.Errorf("%d levels were swept, and have %d landmarks", swept, landmarks)
	}
}

func TestSeedZonesFarApartAreSampledApart(t *testing.T) {
	w := worldtest.Flat(1024, 2, worldtest.Entry("grass", 0.2))
	for _, at := range []float64{50, 950} {
		w.Zones = append(w.Zones, world.Zone{Kind: world.SeedZone, Seed: 7, Geometry: orb.Point{at, at}, Radius: 5})
	}
	p := New(site.New(w, w.Layers[0], nil))
	zones, _ := p.SampleSeedZones(w.Bounds(), nil, nil)
	if window := <-p.reseeded[7].scratch; len(zones) != 2 || len(zones[0].Plants) == 0 || len(zones[1].Plants) == 0 || window.core.x1-window.core.x0 > toUnits(11) {
		t.Errorf("%d zones, sampled in %v", len(zones), window.core.rect())
	}
}
