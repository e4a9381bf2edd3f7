package poisson

import (
	"slices"
	"sort"

	"github.com/scatter/scatter/internal/model/loss"
	"github.com/scatter/scatter/internal/place/field"
	"github.com/scatter/scatter/internal/place/site"
)

// window is the working memory for settling one area.
type window struct {
	*Sampler
	core, counted box
	// open is the ground whose spots the current round takes, and safe the part that no spot outside it can reach.
	open, safe box

	streams [][]stream // by turn
	cover   cover
	grids   []grid // by size class, then one of manual plants if there are any
	tallies []loss.Counts
	plants  []Plant

	spots   []spot
	waiting []spot // judged by their rules, and of a later round
	fields  *field.Probe
	sorter  sorter
	run     run
	batch   batch

	turn  int     // of the current round
	last  round   // no later spot is taken
	given []filed // the wide tier's spots that are still to come, in order
	// A window of the wide tier, and a scrap, log what they file.
	logs   bool
	log    []filed
	scraps *scraps // only of a window of the wide tier
	host   *window // only of a scrap: the window that it is grown for
	near   box     // the ground whose manual and given plants it has
	unsure bool    // the host's doubt may reach it, so no margin would rid it of its own
}

// settle finds the plants in core, and reports whether margin was wide enough to be sure of them all.
func (w *window) settle(core, counted box, margin int64, buffer []Plant) (Result, bool) {
	w.core, w.counted, w.plants, w.tallies = core, counted, buffer, make([]loss.Counts, len(w.kinds))
	// The window closes in from round to round, over ground that is already settled. Late spots are many,
	// and there most of them are turned away by plants that are certain, where on a fixed edge all would be in doubt.
	const mostSteps = 8
	step := margin * 3 / 10 * int64(min(len(w.rounds), mostSteps)) / int64(len(w.rounds))
	outer := core.grow(margin + step*int64(len(w.rounds)-1)).intersect(w.bounds)
	result := w.prepare(outer)
	w.open = outer.wholeTiles()
	for i, r := range w.rounds {
		if r.turn > w.last.turn || r.turn == w.last.turn && r.from >= w.last.to {
			break
		}
		if w.turn = r.turn; r.turn == w.last.turn {
			r.to = min(r.to, w.last.to)
		}
		if w.scraps != nil && w.scraps.refuseMost(w, r) {
			w.sweep(r)
		}
		w.setOpen(core.grow(margin + step*int64(len(w.rounds)-1-i)))
		if w.scraps != nil {
			w.scraps.startRound(r)
		}
		for _, part := range r.parts() {
			if !w.take(part) {
				return Result{}, false
			}
		}
	}
	result.Plants, result.Tallies = w.plants, w.tallies
	return result, true
}

// parts halves a round of many spots a tile, so that the first half's plants turn away more of them before the sort.
func (r round) parts() []round {
	const many = 32
	if (r.to-r.from)*tileArea < many {
		return []round{r}
	}
	middle := (r.from + r.to) / 2
	return []round{{r.turn, r.from, middle}, {r.turn, middle, r.to}}
}

// take settles a round's spots. It stops and returns false if one in the core is in doubt.
func (w *window) take(r round) bool {
	w.spots = w.spots[:0]
	for i := range w.streams[r.turn] {
		if s := &w.streams[r.turn][i]; !s.tile.intersect(w.open).empty() {
			spots, waiting := len(w.spots), len(w.waiting)
			if w.draw(s, r); s.onlyTallied {
				w.spots, w.waiting = w.spots[:spots], w.waiting[:waiting]
			}
		}
	}
	w.admit(r)
	var order []uint64
	if len(w.spots) > 0 {
		order = w.sorter.sort(w.spots, r)
	}
	for ; len(w.given) > 0 && w.given[0].turn == r.turn && w.given[0].spot.rank < r.to; w.given = w.given[1:] {
		earlier := sort.Search(len(order), func(i int) bool { return !before(&w.spots[uint32(order[i])], &w.given[0].spot) })
		if !w.growAll(order[:earlier]) {
			return false
		}
		order = order[earlier:]
		w.accept(&w.given[0])
	}
	return w.growAll(order)
}

func (w *window) growAll(order []uint64) bool {
	for some := range slices.Chunk(order, batchSize) {
		if !w.grow(some) {
			return false
		}
	}
	return true
}

// accept files a spot of the wide tier.
func (w *window) accept(f *filed) {
	w.grids[len(w.classes)].file(w.asSeen(f.disc))
	if s := &f.spot; w.core.contains(s.x, s.z) {
		w.plants = append(w.plants, Plant{s.x, s.z, s.scale, site.Yaw(w.kinds[s.entry].Entry, s.hash), s.entry})
	}
}

// asSeen drops a disc's radius toward its own species if the tier has none of that, since a wide one would slow every test.
func (w *window) asSeen(d disc) disc {
	if !w.species[d.species] {
		d.equals = d.others
	}
	return d
}

// prepare surveys the tiles and files the plants that come first: manual ones, and those of seed zones. It returns the ground that it looked at.
func (w *window) prepare(outer box) (result Result) {
	tiles := outer.wholeTiles()
	for turn := range w.streams {
		w.streams[turn] = w.streams[turn][:0]
	}
	w.waiting, w.log, w.given = w.waiting[:0], w.log[:0], nil
	spots := 0.0
	for x := tiles.x0; x < tiles.x1; x += tileUnits {
		for z := tiles.z0; z < tiles.z1; z += tileUnits { // down the cover's strips
			spots += w.addStreams(box{x, z, x + tileUnits, z + tileUnits})
		}
	}
	w.cover.reset(tiles, w.coverSpacing(tiles, spots))
	w.grids = slices.Grow(w.grids[:0], len(w.classes)+1)[:len(w.classes)]
	for i, widest := range w.classes {
		w.grids[i].reset(outer, widest, spots, w.mixed)
		w.grids[i].alone = len(w.classes) == 1
	}
	w.near = outer.grow(int64(w.towardManual) + 1)
	around := w.near.grow(int64(max(w.widest, w.farthestToOthers)))
	pinned, read := w.pinned(around)
	result.Read = tiles.grow(int64(w.towardManual) + 1).rect().Union(read)
	switch {
	case w.scraps != nil:
		w.scraps.reset(pinned, around)
	case w.host != nil:
		w.given, w.unsure = w.host.scraps.filedNear(w.host, w.near)
	case w.wide != nil:
		w.given, result.wideRead = w.wide.near(w.near)
		result.Read = result.Read.Union(around.rect())
	}
	w.fileManual(outer, append(w.manual.Find(w.near.rect()), pinned...))
	return result
}

// fileManual makes the grid of manual plants, which takes the given ones later.
func (w *window) fileManual(area box, manual []disc) {
	if len(manual)+len(w.given) == 0 {
		return
	}
	widest := int32(1)
	makeRoom := func(d disc) {
		d = w.asSeen(d)
		widest = max(widest, d.radius())
		area = box{min(area.x0, d.x), min(area.z0, d.z), max(area.x1, d.x+1), max(area.z1, d.z+1)}
	}
	for _, d := range manual {
		makeRoom(d)
	}
	for i := range w.given {
		makeRoom(w.given[i].disc)
	}
	w.grids = w.grids[:len(w.classes)+1]
	g := &w.grids[len(w.classes)]
	g.reset(area, widest, float64(len(manual)+len(w.given)), true)
	for _, d := range manual {
		d.effect = crowded
		g.file(w.asSeen(d))
	}
}

// coverSpacing keeps the bitmap of a sparse layer from costing more than its spots.
func (w *window) coverSpacing(tiles box, spots float64) int32 {
	spacing := int64(w.narrowest) * 2
	if w.host != nil { // a scrap is a small part of its tiles
		spacing *= 4
	}
	for spacing < 1<<28 && float64(int64(tiles.x1-tiles.x0)/spacing)*float64(int64(tiles.z1-tiles.z0)/spacing) > 16*spots {
		spacing *= 2
	}
	return int32(min(spacing, 1<<29))
}

// addStreams returns about how many spots the tile has.
func (w *window) addStreams(tile box) (spots float64) {
	survey := w.site.Survey(tile.rect())
	tallied := !tile.intersect(w.counted).empty()
	for i := range w.kinds {
		k := &w.kinds[i]
		if !k.grows() || k.apart && !tallied || k.turn > w.last.turn {
			continue
		}
		s := stream{key: streamKey(w.site.Seed(i), tile), tile: tile, entry: uint16(i), onlyTallied: k.apart, perRank: tileArea * k.Probability}
		// Most tiles have no spot of a rare species.
		if survey.Unzoned() && k.ProbabilityBy == nil && rankOf(0, s.hash(0), 1/s.perRank) >= w.site.Layer.Density {
			continue
		}
		s.plot = survey.Plot(i)
		s.uneven = s.plot.Barren == loss.None && s.plot.Narrow(w.fields, tile.rect()) || s.plot.LeastFactor != s.plot.MostFactor
		if s.plot.Barren == loss.None && s.plot.MostRule > 0 && !k.apart {
			spots += float64(s.perRank * s.plot.MostFactor * s.plot.MostRule * w.site.Layer.Density)
		} else if !tallied {
			continue
		}
		w.streams[k.turn] = append(w.streams[k.turn], s)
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
	if w.host != nil && slices.Contains(w.host.turns[:w.turn+1], true) {
		w.safe = w.safe.intersect(w.host.known())
	}
}
