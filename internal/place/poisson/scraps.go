package poisson

import (
	"image"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/spatial"
)

// scraps are small squares of the fine tier, grown as far as a window of the wide tier has come, for its spots to ask about.
type scraps struct {
	window *window // of the fine tier
	side   int32
	grown  map[image.Point]scrap
	count  int // of the spots in grown
	// refused counts the host's spots that they have turned away since the last sweep.
	refused int

	round    round              // the host's
	filed    spatial.Index[int] // the host's log
	pinned   spatial.Index[disc]
	pinnedIn box
	read     geom.Rect
}

type scrap struct {
	spots []filed // in order
	near  box     // the host's spots there bore on it
	given int     // how many they were
}

func newScraps(t *wideTier) *scraps {
	s := &scraps{window: t.fine.newWindow(), grown: map[image.Point]scrap{}}
	s.side = int32(min(max(scrapSpacings*int64(t.fine.widest), int64(t.towardOthers)/4, UnitsPerMetre), 1<<28))
	s.window.logs = true
	return s
}

func (s *scraps) reset(pinned []disc, in box) {
	s.filed, s.pinned, s.pinnedIn, s.round, s.refused = spatial.Index[int]{}, spatial.Index[disc]{}, in, round{turn: -1}, 0
	for _, d := range pinned {
		s.pinned.Add(d.bounds(), d)
	}
}

// startRound keeps the scraps only if no spot of the fine tier has come since they were grown.
func (s *scraps) startRound(r round) {
	if r.turn != s.round.turn || s.window.turns[r.turn] {
		s.drop()
	}
	s.round = r
}

func (s *scraps) drop() {
	clear(s.grown)
	s.count = 0
}

// test returns what the earlier spots of the fine tier say of one of the host's.
func (s *scraps) test(host *window, f filed) (result crowding) {
	if !slices.Contains(s.window.turns[:f.turn+1], true) {
		return free
	}
	own := image.Pt(int(f.disc.x/s.side), int(f.disc.z/s.side))
	result = s.at(host, own).effectOn(&f) // the likeliest to settle it
	area := f.disc.towardOthers().grow(int64(s.window.towardOthers)).intersect(host.bounds)
	for z := area.z0 / s.side; z <= (area.z1-1)/s.side && result < crowded; z++ {
		for x := area.x0 / s.side; x <= (area.x1-1)/s.side && result < crowded; x++ {
			if place := image.Pt(int(x), int(z)); place != own {
				result |= s.at(host, place).effectOn(&f)
			}
		}
	}
	return result
}

func (s scrap) effectOn(f *filed) (result crowding) {
	for i := 0; i < len(s.spots) && result < crowded; i++ {
		if effect := s.spots[i].disc.effectOn(&f.disc); effect != free && inOrder(s.spots[i], *f) < 0 {
			result |= effect
		}
	}
	return result
}

// at grows a scrap again if the host has since filed a spot near it, which may have come before some of its own.
func (s *scraps) at(host *window, place image.Point) scrap {
	old, ok := s.grown[place]
	if ok && (!s.window.turns[s.round.turn] || len(s.filed.Find(old.near.rect())) == old.given) {
		return old
	}
	const mostKept = 1 << 20
	if s.count > mostKept {
		s.drop()
	}
	w, x, z := s.window, int32(place.X)*s.side, int32(place.Y)*s.side
	w.host, w.fields, w.last = host, host.fields, s.round
	core := box{x, z, x + s.side, z + s.side}.intersect(w.bounds)
	for margin := w.margin; ; margin *= 2 {
		if result, ok := w.settle(core, box{}, margin, w.plants[:0]); ok {
			grown := scrap{slices.Clone(w.log), w.near, len(s.filed.Find(w.near.rect()))}
			s.grown[place], s.count, s.read = grown, s.count+len(grown.spots)+1, s.read.Union(result.Read)
			return grown
		}
	}
}

// filedNear returns the host's spots that bear on an area, in order, and whether any of its doubt does.
func (s *scraps) filedNear(host *window, area box) (spots []filed, doubt bool) {
	for _, i := range s.filed.Find(area.rect()) {
		spots, doubt = append(spots, host.log[i]), doubt || host.log[i].disc.effect == inDoubt
	}
	area = area.intersect(host.bounds)
	return spots, doubt || area.intersect(host.known()) != area
}

// known returns the ground on which a fine plant is out of reach of the spots that a window of the wide tier does not take.
func (w *window) known() box {
	return w.safe.grow(int64(w.widest) - int64(w.towardOthers) - int64(w.scraps.window.towardOthers))
}
