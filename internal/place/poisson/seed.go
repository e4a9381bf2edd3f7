package poisson

import (
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/spatial"
	"github.com/scatter/scatter/internal/place/field"
	"github.com/scatter/scatter/internal/place/site"
)

// Inside a seed zone, plants are those that the whole layer would have with the zone's seed, whatever lies outside.
// They are settled first, and the rest keep their distance from them as from manual plants.

// Reseeded is a layer as it would be with one zone's seed.
type Reseeded struct {
	Plants []Plant // the earliest first
	Stays  []bool  // by plant: whether it is the zone's own
}

// withSeed shares all but the site.
func (p *Sampler) withSeed(seed int64) *Sampler {
	other := *p
	other.site, other.reseeded, other.scratch = p.site.WithSeed(seed), nil, make(chan *window, 1) // there may be many seeds
	if p.wide != nil {
		wide := *p.wide.Sampler
		wide.site, wide.reseeded = other.site, nil
		other.wide = newWideTier(&wide, &other)
	}
	return &other
}

// reseeding is the ground of some zones of one seed that lie close, which is sampled once.
type reseeding struct {
	area   geom.Rect
	plants []Plant
	owned  map[*site.Area][]int32 // which of them each zone has
}

// SampleSeedZones returns the plants in an area for each seed zone there, in their file's order, and the ground that decided them.
// Unless it is nil, around widens a zone's bounds to the ground whose plants are wanted with its own, as a cell's budget needs them all.
func (p *Sampler) SampleSeedZones(area geom.Rect, around func(geom.Rect) geom.Rect, fields *field.Probe) (all []Reseeded, read geom.Rect) {
	// Where zones of different seeds meet, the later gives way. That takes the plants just outside the area too.
	near := area.Grow(2 * float64(p.farthest+1) / UnitsPerMetre)
	zones := slices.DeleteFunc(p.site.SeedZonesIn(near), func(zone *site.Area) bool { return !zone.Outline.MayTouch(near) })
	sampled, mixed := area, slices.ContainsFunc(zones, func(zone *site.Area) bool { return *zone.Seed != *zones[0].Seed })
	if mixed {
		sampled = near
	}
	wanted, grounds, bySeed := make([]geom.Rect, len(zones)), make([]*reseeding, len(zones)), map[int64][]*reseeding{}
	for i, zone := range zones {
		if wanted[i] = zone.Outline.Bounds().Grow(0.01).Intersect(sampled); around != nil {
			wanted[i] = around(wanted[i])
		}
		others := bySeed[*zone.Seed]
		if j := slices.IndexFunc(others, func(s *reseeding) bool { return p.worthJoining(s.area, wanted[i]) }); j >= 0 {
			grounds[i], others[j].area = others[j], others[j].area.Union(wanted[i])
		} else {
			grounds[i] = &reseeding{area: wanted[i]}
			bySeed[*zone.Seed] = append(others, grounds[i])
		}
	}
	owners := p.site.SeedZoneFinder(zones)
	var earlier spatial.Index[disc]
	for i, zone := range zones {
		s := grounds[i]
		if s.owned == nil {
			result := p.reseeded[*zone.Seed].Sample(s.area, geom.Rect{}, nil, fields)
			s.plants, s.owned, read = result.Plants, map[*site.Area][]int32{}, read.Union(result.Read).Union(near).Union(result.wideRead)
			for number := range s.plants {
				x, z := s.plants[number].Metres()
				if owner := owners(int(s.plants[number].Entry), x, z); owner != nil && *owner.Seed == *zone.Seed {
					s.owned[owner] = append(s.owned[owner], int32(number))
				}
			}
		}
		r, own := s.of(zone, wanted[i], around != nil)
		var inside []disc
		for _, k := range own {
			d := p.discOf(&r.Plants[k])
			d.effect = crowded
			r.Stays[k] = area.Contains(r.Plants[k].Metres())
			if mixed {
				inside = append(inside, d)
				r.Stays[k] = r.Stays[k] && !slices.ContainsFunc(earlier.Find(d.bounds()), func(e disc) bool { return e.effectOn(&d) != free })
			}
		}
		for _, d := range inside {
			earlier.Add(d.bounds(), d)
		}
		all = append(all, r)
	}
	return all, read
}

// worthJoining reports whether one window around two areas takes no more ground than a window around each.
func (p *Sampler) worthJoining(a, b geom.Rect) bool {
	ground := func(r geom.Rect) float64 {
		r = r.Grow(float64(p.margin+tileUnits) / UnitsPerMetre)
		return float64((r.X1 - r.X0) * (r.Z1 - r.Z0))
	}
	return ground(a.Union(b)) <= ground(a)+ground(b)
}

// of returns a zone's plants in an area, with the others there if asked, and which are its own.
func (s *reseeding) of(zone *site.Area, area geom.Rect, others bool) (r Reseeded, own []int) {
	owned, within := s.owned[zone], boxOf(area)
	add := func(number int32, isOwn bool) {
		if plant := &s.plants[number]; within.contains(plant.X, plant.Z) {
			if r.Plants = append(r.Plants, *plant); isOwn {
				own = append(own, len(r.Plants)-1)
			}
		}
	}
	next := int32(0)
	for _, number := range owned {
		for ; others && next < number; next++ {
			add(next, false)
		}
		add(number, true)
		next = number + 1
	}
	r.Stays = make([]bool, len(r.Plants))
	return r, own
}

func (p *Sampler) discOf(plant *Plant) disc {
	return p.kinds[plant.Entry].disc(plant.X, plant.Z, float64(plant.Scale))
}

func (d *disc) bounds() geom.Rect { return geom.Around(metres(d.x), metres(d.z), metres(d.radius())) }

// pinned returns the discs of the seed zones' plants in an area, and the ground that decided them.
func (w *window) pinned(area box) (discs []disc, read geom.Rect) {
	if w.host != nil && area.intersect(w.host.scraps.pinnedIn) == area {
		return w.host.scraps.pinned.Find(area.rect()), geom.Rect{}
	}
	zones, read := w.SampleSeedZones(area.rect(), nil, w.fields)
	for _, r := range zones {
		for i, stays := range r.Stays {
			if stays {
				discs = append(discs, w.discOf(&r.Plants[i]))
			}
		}
	}
	return discs, read
}
