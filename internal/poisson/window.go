package poisson

import (
	"slices"

	"github.com/scatter/scatter/internal/site"
)

// window is the working memory for settling one area.
type window struct {
	*Sampler
	core, counted box
	// open is the ground whose spots the current round takes, and safe the part that no spot outside it can reach.
	open, safe box

	streams []stream
	cover   cover
	grids   []grid // by size class
	byHand  grid
	tallies []Tally
	plants  []Plant

	spots  []spot
	sorter sorter
}

// settle finds the plants in core, and reports whether margin was wide enough to be sure of them all.
func (w *window) settle(core, counted box, margin int64, buffer []Plant) (Result, bool) {
	w.core, w.counted, w.plants, w.tallies = core, counted, buffer, make([]Tally, len(w.kinds))
	// The window closes in from round to round, over ground that is already settled. Late spots are many,
	// and there most of them are turned away by plants that are certain, where on a fixed edge all would be in doubt.
	const mostSteps = 8
	step := margin * 3 / 10 * int64(min(len(w.rounds), mostSteps)) / int64(len(w.rounds))
	outer := core.grow(margin + step*int64(len(w.rounds)-1)).intersect(w.bounds)
	read := w.prepare(outer)
	w.open = outer.wholeTiles()
	for i, r := range w.rounds {
		w.setOpen(core.grow(margin + step*int64(len(w.rounds)-1-i)))
		w.spots = w.spots[:0]
		for j := range w.streams {
			if s := &w.streams[j]; w.kinds[s.entry].Priority == r.priority && !s.tile.intersect(w.open).empty() {
				w.draw(s, r)
			}
		}
		if !w.grow(w.sorter.sort(w.spots, r)) {
			return Result{}, false
		}
	}
	return Result{Plants: w.plants, Tallies: w.tallies, Read: read.rect()}, true
}

// prepare surveys the tiles and files the manual plants. It returns the ground that it looked at.
func (w *window) prepare(outer box) box {
	tiles := outer.wholeTiles()
	w.streams = w.streams[:0]
	spots := 0.0
	for z := tiles.z0; z < tiles.z1; z += tileUnits {
		for x := tiles.x0; x < tiles.x1; x += tileUnits {
			spots += w.addStreams(box{x, z, x + tileUnits, z + tileUnits})
		}
	}
	w.cover.reset(tiles, w.coverSpacing(tiles, spots))
	w.grids = slices.Grow(w.grids[:0], len(w.classes))[:len(w.classes)]
	for i, widest := range w.classes {
		w.grids[i].reset(outer, widest, spots)
	}

	manual := w.manual.Find(outer.grow(int64(w.towardManual) + 1).rect())
	widest := int32(1)
	for i := range manual {
		widest = max(widest, manual[i].radius())
	}
	w.byHand.reset(outer, widest, float64(len(manual)))
	for i := range manual {
		w.byHand.add(&manual[i], crowded)
	}
	return tiles.grow(int64(w.towardManual) + 1)
}

// coverSpacing keeps the bitmap of a sparse layer from costing more than its spots.
func (w *window) coverSpacing(tiles box, spots float64) int32 {
	spacing := int64(w.narrowest) * 2
	for spacing < 1<<28 && float64(int64(tiles.x1-tiles.x0)/spacing)*float64(int64(tiles.z1-tiles.z0)/spacing) > 16*spots {
		spacing *= 2
	}
	return int32(spacing)
}

// addStreams returns about how many spots the tile has.
func (w *window) addStreams(tile box) (spots float64) {
	survey := w.site.Survey(tile.rect())
	tallied := !tile.intersect(w.counted).empty()
	for i := range w.kinds {
		if !w.kinds[i].grows() {
			continue
		}
		s := stream{key: streamKey(w.site.Seed(i), tile), tile: tile, entry: uint16(i), plot: survey.Plot(i)}
		s.perRank = tileArea * w.kinds[i].Probability
		if s.plot.Barren == site.Fertile {
			spots += float64(s.perRank * s.plot.MostFactor * w.site.Layer.Density)
		} else if !tallied {
			continue
		}
		w.streams = append(w.streams, s)
	}
	return spots
}

func (w *window) setOpen(area box) {
	last := w.open
	w.open = area.intersect(w.bounds)
	w.cover.fence(w.open, last)
	// Nothing grows outside the level, so its edge brings no doubt.
	far := w.bounds.grow(1 << 29)
	w.safe = area.grow(-int64(w.widest))
	if area.x0 <= w.bounds.x0 {
		w.safe.x0 = far.x0
	}
	if area.z0 <= w.bounds.z0 {
		w.safe.z0 = far.z0
	}
	if area.x1 >= w.bounds.x1 {
		w.safe.x1 = far.x1
	}
	if area.z1 >= w.bounds.z1 {
		w.safe.z1 = far.z1
	}
}

// grow takes the round's spots in order. It stops and returns false if one in the core is in doubt.
func (w *window) grow(order []uint64) bool {
	var d disc
	for _, key := range order {
		s := &w.spots[uint32(key)]
		if w.cover.at(s.x, s.z) != 0 {
			continue
		}
		k := &w.kinds[s.entry]
		scale := site.Scale(k.Entry, s.hash)
		d.x, d.z, d.species = s.x, s.z, k.species
		d.equals, d.others = radiusUnits(k.equals*float64(scale)), radiusUnits(k.others*float64(scale))
		radius, sure := min(d.radius(), w.classes[k.class]), w.narrowest+w.leastRadius(&d)
		result := free
		if len(w.byHand.discs) > 1 {
			result = w.byHand.test(&d, d.radius(), 0)
		}
		for j := 0; j < len(w.grids) && result < crowded; j++ {
			result |= w.grids[j].test(&d, radius, sure)
		}
		if result >= crowded {
			continue
		}
		if result == inDoubt || w.safe.count(s.x-radius, s.z-radius)&w.safe.count(s.x+radius, s.z+radius) == 0 {
			if w.core.contains(s.x, s.z) {
				return false
			}
			w.grids[k.class].add(&d, inDoubt)
			continue
		}
		w.grids[k.class].add(&d, crowded)
		w.cover.stamp(s.x, s.z, sure)
		if w.core.count(s.x, s.z) != 0 {
			w.plants = append(w.plants, Plant{})
			p := &w.plants[len(w.plants)-1]
			p.X, p.Z, p.Scale, p.Yaw, p.Entry = s.x, s.z, scale, site.Yaw(k.Entry, s.hash), s.entry
		}
	}
	return true
}

// leastRadius is the radius that a plant keeps toward any automatic plant.
func (p *Sampler) leastRadius(d *disc) int32 {
	if p.mixed {
		return min(d.equals, d.others)
	}
	return d.equals
}
