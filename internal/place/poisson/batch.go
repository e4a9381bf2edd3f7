package poisson

import (
	"math/bits"
	"slices"

	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/place/site"
)

// batchSize is how many spots grow at once. A set of them is a word, with a bit for each.
const batchSize = 64

// batch is some spots that follow each other in order. It goes through several short loops rather than one long one,
// so that the CPU can wait for many cache misses at once.
type batch struct {
	count int
	discs [batchSize]disc
	seeds [batchSize]seed
}

// seed is what a spot needs, besides its disc, to become a plant.
type seed struct {
	hash  uint64
	scale float32
	entry uint16
	class uint8
}

// earliest returns the first spot of a set.
func earliest(set uint64) int { return bits.TrailingZeros64(set) & (batchSize - 1) }

// grow settles a batch. It returns false if a spot in the core is in doubt.
func (w *window) grow(order []uint64) bool {
	w.load(order)
	left, unsure := ^uint64(0)>>(batchSize-len(order)), uint64(0)
	for i := range w.grids {
		certain, maybe := w.grids[i].screen(&w.batch)
		left, unsure = left&^certain, unsure|maybe
	}
	grown, doubted := w.decide(order, left, unsure)
	for ; doubted != 0 && !w.unsure; doubted &= doubted - 1 {
		if d := &w.batch.discs[earliest(doubted)]; w.core.contains(d.x, d.z) {
			return false
		}
	}
	w.cover.stamp(&w.batch, grown, w.narrowest, w.mixed)
	w.keep(grown)
	return true
}

// load fills the batch with the spots that some keys index.
func (w *window) load(order []uint64) {
	b, spots, kinds := &w.batch, w.spots, w.kinds
	b.count = len(order)
	for i, key := range order {
		s, d, seed := &spots[uint32(key)], &b.discs[i%batchSize], &b.seeds[i%batchSize]
		k := &kinds[s.entry]
		d.x, d.z, d.species, d.equals, d.others = s.x, s.z, k.species, k.least.equals, k.least.others
		seed.hash, seed.scale, seed.entry, seed.class = s.hash, k.leastScale, s.entry, k.class
	}
	for i := 0; w.scaled && i < len(order); i++ {
		d, seed := &b.discs[i%batchSize], &b.seeds[i%batchSize]
		k := &kinds[seed.entry]
		if k.ScaleBy != nil {
			seed.scale = spots[uint32(order[i])].scale
		} else {
			seed.scale = site.Scale(k.Entry, seed.hash)
		}
		if d.equals, d.others = k.radii(float64(seed.scale)); k.graded {
			_, radius := d.radii(w.mixed)
			seed.class = w.classOf(radius)
		}
	}
}

// decide takes the spots that the screens left, in order, and files those that are not crowded.
func (w *window) decide(order []uint64, left, unsure uint64) (grown, doubted uint64) {
	automatic := w.grids[:len(w.classes)]
	for ; left != 0; left &= left - 1 {
		i := earliest(left)
		d, exact, result := &w.batch.discs[i], unsure>>i&1 != 0, free
		for j := range automatic {
			exact = exact || automatic[j].stale(i)
		}
		if exact {
			if result = w.test(d); result >= crowded {
				continue
			}
		}
		if w.scraps != nil {
			if result |= w.scraps.test(w, w.asFiled(order, i, free)); result >= crowded {
				w.scraps.refused++
				continue
			}
		}
		g, effect := &automatic[w.batch.seeds[i].class], inDoubt
		if result == free && w.safe.holds(d.x, d.z, min(d.radius(), g.widest)) {
			grown, effect = grown|1<<i, crowded
		} else {
			doubted |= 1 << i
		}
		if g.add(d, &g.probes[i], effect); w.logs {
			w.note(w.asFiled(order, i, effect))
		}
	}
	return grown, doubted
}

// asFiled returns spot i of the batch.
func (w *window) asFiled(order []uint64, i int, effect crowding) filed {
	f := filed{w.spots[uint32(order[i])], w.turn, w.batch.discs[i]}
	f.spot.scale, f.disc.effect = w.batch.seeds[i].scale, effect
	return f
}

func (w *window) note(f filed) {
	if w.scraps != nil {
		w.scraps.filed.Add(f.disc.towardOthers().rect(), len(w.log))
	} else if !w.core.contains(f.disc.x, f.disc.z) {
		return
	}
	w.log = append(w.log, f)
}

// test is exact.
func (w *window) test(d *disc) (result crowding) {
	if w.cover.at(d.x, d.z) != 0 {
		return crowded
	}
	for i := len(w.grids) - 1; i >= 0 && result < crowded; i-- {
		result |= w.grids[i].test(d)
	}
	return result
}

// keep adds the plants that are in the core to the result.
func (w *window) keep(grown uint64) {
	plants, count := slices.Grow(w.plants, batchSize), len(w.plants)
	room := (*[batchSize]Plant)(plants[count : count+batchSize])
	kept := 0
	for ; grown != 0; grown &= grown - 1 {
		d, seed, p := &w.batch.discs[earliest(grown)], &w.batch.seeds[earliest(grown)], &room[kept&(batchSize-1)]
		p.X, p.Z, p.Scale, p.Entry = d.x, d.z, seed.scale, seed.entry
		kept += w.core.count(d.x, d.z)
		if e := w.kinds[seed.entry].Entry; e.Yaw.Kind == world.Uniform && !e.Yaw.Flip {
			p.Yaw = site.EvenYaw(&e.Yaw, seed.hash)
		} else {
			p.Yaw = site.Yaw(e, seed.hash)
		}
	}
	w.plants = plants[:count+kept]
}
