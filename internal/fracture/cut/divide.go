package cut

import (
	"math"
	"slices"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/solid"
)

// cuts reports whether a part's solids may be cut.
func (b *breaker) cuts(part int) bool { return !b.parts[part].Whole && b.parts[part].Pattern != Joints }

func singly(lumps []*lump) []clump {
	clumps := make([]clump, len(lumps))
	for i, l := range lumps {
		clumps[i] = clump{l}
	}
	return clumps
}

// groups sorts lumps into those that could be one piece: of one part, and touching unless the part is Whole.
func (b *breaker) groups(lumps []*lump) []clump {
	sets := disjoint.New[int32](len(lumps))
	for _, c := range b.contacts(singly(lumps)) {
		if lumps[c.A].body.part == lumps[c.B].body.part {
			sets.Join(int32(c.A), int32(c.B))
		}
	}
	for i, l := range lumps {
		if part := l.body.part; b.parts[part].Whole {
			sets.Join(int32(i), int32(slices.IndexFunc(lumps, func(l *lump) bool { return l.body.part == part })))
		}
	}
	return joined(singly(lumps), sets)
}

// joined makes one clump of each set.
func joined(clumps []clump, sets disjoint.Sets[int32]) []clump {
	labels, count := sets.Labels()
	all := make([]clump, count)
	for i, c := range clumps {
		all[labels[i]] = append(all[labels[i]], c...)
	}
	return all
}

// divide makes count pieces of some lumps, or as near to that as can be. Each will be divided into later more.
func (b *breaker) divide(lumps []*lump, count, later int) (pieces []clump, err error) {
	groups := b.groups(lumps)
	for g, seats := range b.apportion(groups, count) {
		var clumps []clump
		var apart []bool
		var small []*lump
		for i, l := range groups[g] {
			if seats[i] == 0 {
				small = append(small, l)
			}
		}
		want := 0
		for i, l := range groups[g] {
			if seats[i] == 0 {
				continue
			}
			var cut []*lump
			if cut, small, err = b.cut(l, small, seats[i], later); err != nil {
				return nil, err
			}
			want += len(cut)
			clumps, apart = append(clumps, singly(cut)...), append(apart, slices.Repeat([]bool{len(cut) > 1}, len(cut))...)
		}
		clumps, apart = append(clumps, singly(small)...), append(apart, make([]bool, len(small))...)
		if b.parts[groups[g].part()].Whole {
			clumps = groups[g : g+1]
		}
		pieces = append(pieces, b.gather(clumps, apart, want, math.Inf(1))...)
	}
	return pieces, nil
}

// apportion shares count pieces among the lumps of groups by their volume, by Sainte-Laguë's rule, with at least one
// for each group. A lump that gets none is too small to be a piece, and will go with a neighbour.
func (b *breaker) apportion(groups []clump, count int) [][]int {
	seats := make([][]int, len(groups))
	for g, group := range groups {
		seats[g] = make([]int, len(group))
		largest := 0
		for i, l := range group {
			if l.volume() > group[largest].volume() {
				largest = i
			}
		}
		seats[g][largest] = 1
	}
	if len(groups) > count { // the count cannot be kept, and small shells must not leave the large ones whole
		total := slices.Concat(groups...).volume()
		for g, group := range groups {
			for i, l := range group {
				if b.cuts(l.body.part) {
					seats[g][i] = max(seats[g][i], int(math.Round(float64(count)*l.volume()/total)))
				}
			}
		}
	}
	for range count - len(groups) {
		var winner *int
		best := 0.0
		for g, group := range groups {
			for i, l := range group {
				has := &seats[g][i]
				may := b.cuts(l.body.part) || *has == 0 && !b.parts[l.body.part].Whole
				if claim := b.weight(l) / float64(2**has+1); may && claim > best {
					winner, best = has, claim
				}
			}
		}
		if winner == nil {
			break
		}
		*winner++
	}
	return seats
}

// weight is a lump's claim to pieces. A pane has next to no volume, but is what should shatter.
func (b *breaker) weight(l *lump) float64 {
	if b.parts[l.body.part].Pattern != Shards {
		return l.volume()
	}
	size := l.box.Max.Sub(l.box.Min).Len()
	return max(l.volume(), min(size*size*size/30, l.volume()*100))
}

// gather joins clumps to those that they touch, the smallest first, until count are left or none is under a volume.
// It never joins two that are marked apart.
func (b *breaker) gather(clumps []clump, apart []bool, count int, under float64) []clump {
	if len(clumps) <= count {
		return clumps
	}
	contacts, sets := b.contacts(clumps), disjoint.New[int32](len(clumps))
	volumes, shared := make([]float64, len(clumps)), make([]float64, len(clumps))
	for i, c := range clumps {
		volumes[i] = c.volume()
	}
	for left := len(clumps); left > count; left-- {
		for i, c := range contacts {
			contacts[i].A, contacts[i].B = int(sets.Find(int32(c.A))), int(sets.Find(int32(c.B)))
		}
		contacts = slices.DeleteFunc(contacts, func(c Contact) bool { return c.A == c.B || apart[c.A] && apart[c.B] })
		small, least := -1, under
		for _, c := range contacts {
			for _, i := range [2]int{c.A, c.B} {
				if volumes[i] < least {
					small, least = i, volumes[i]
				}
			}
		}
		if small < 0 {
			break
		}
		// A wide contact counts for it, and a large neighbour against, so that pieces stay compact and even.
		clear(shared)
		other, best := -1, -1.0
		for _, c := range contacts {
			if i := c.A + c.B - small; c.A == small || c.B == small {
				if shared[i] += c.Area; shared[i]/math.Sqrt(volumes[i]) > best {
					other, best = i, shared[i]/math.Sqrt(volumes[i])
				}
			}
		}
		sets.Join(int32(small), int32(other))
		root := min(small, other)
		volumes[root], apart[root] = volumes[small]+volumes[other], apart[small] || apart[other]
	}
	return joined(clumps, sets)
}

// cut halves a lump again and again, into count. Small lumps that lie across a crack, as a barrel's hoops do, are
// cut with it, and it returns all that there then are.
func (b *breaker) cut(l *lump, small []*lump, count, later int) (cut, smaller []*lump, err error) {
	if err := b.ctx.Err(); err != nil || count < 2 {
		return []*lump{l}, small, err
	}
	var near []*lump
	for box, i := l.box.Grow(b.reach), 0; i < len(small); i++ {
		if solid.Touch(&box, &small[i].box) {
			near = append(near, small[i])
		} else {
			smaller = append(smaller, small[i])
		}
	}
	h, ok := b.halve(l, near, count, later)
	if !ok {
		if !b.stuck {
			b.note(l.body.part, true, "cannot cut the piece %s any further, as it is too thin or too small: ask for fewer pieces", where(l.Center, 1))
			b.stuck = true
		}
		return []*lump{l}, small, nil
	}
	smaller = append(smaller, b.follow(h, near)...)

	weights := [2]float64{h.halves[0].volume(), h.halves[1].volume()}
	if b.level == 1 && l.body.trunk { // by volume, a flared foot would be all stumps
		for i, half := range h.halves {
			weights[i] = math.Sqrt(weights[i] * half.Length(half.grain))
		}
	}
	share := geom.Clamp(int(math.Round(float64(count)*weights[0]/(weights[0]+weights[1]))), 1, count-1)
	if cut, smaller, err = b.cut(h.halves[0], smaller, share, later); err != nil {
		return nil, nil, err
	}
	second, smaller, err := b.cut(h.halves[1], smaller, count-len(cut), later)
	return append(cut, second...), smaller, err
}

// halving is a lump in two, and the sheet that parted it.
type halving struct {
	halves [2]*lump
	sheet  *solid.Solid
	frame  solid.Frame
}

// halve tries cracks until one parts a lump well. The sheet also reaches past some lumps that are near.
func (b *breaker) halve(l *lump, near []*lump, count, later int) (best halving, ok bool) {
	if l.box.Max.Sub(l.box.Min).Len() < 100*b.hair {
		return best, false
	}
	most, s := 0.0, l.Solid
	for try := 0; try < 24 && most < 0.45/float64(max(min(count, 4), try)); try++ {
		if most == 0 && try%4 == 3 {
			s = solid.Shaken(l.Solid, b.hair/10, &b.random)
		}
		c := b.crack(l, count, later, try)
		sheet := b.sheet(append(clump{l}, near...), c)
		halves, cut := solid.Halve(s, sheet, c.frame)
		if !cut {
			continue
		}
		two := [2]*lump{newLump(halves[0], l.body, c.grain), newLump(halves[1], l.body, c.grain)}
		if share := min(two[0].volume(), two[1].volume()) / l.volume(); share > max(most, 1e-4) {
			best, most = halving{two, sheet, c.frame}, share
		}
	}
	return best, most > 0
}

// follow carries a crack on through those small lumps that rest on both its sides.
func (b *breaker) follow(h halving, small []*lump) (all []*lump) {
	for _, l := range small {
		if p, q := b.facing(l, h.halves[0]).area, b.facing(l, h.halves[1]).area; min(p, q) > 0.1*max(p, q) {
			if two, ok := solid.Halve(l.Solid, h.sheet, h.frame); ok && min(two[0].Volume(), two[1].Volume()) > 0.05*l.volume() {
				all = append(all, newLump(two[0], l.body, l.grain), newLump(two[1], l.body, l.grain))
				continue
			}
		}
		all = append(all, l)
	}
	return all
}
