package cut

import (
	"slices"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/hull"
	"github.com/scatter/scatter/internal/render/chart"
)

// nearest returns the face of a lump that is nearest to p, as Tree.Nearest does.
func (l *lump) nearest(p vec, limit float64) (int32, float64) {
	return l.tree().Nearest(p, limit, func(f int32) float64 { return hull.ToTriangle(p, l.Triangle(l.Faces[f])) })
}

// tie holds two bodies together across a gap.
type tie struct {
	bodies    [2]*body
	at        vec // on the first
	gap, area float64
}

// tieStrays ties on each small body that all but touches the rest, such as a handle, and each that hangs in foliage,
// such as a fruit. Either would otherwise fall off an unbroken thing.
func (b *breaker) tieStrays(lumps []*lump, grounded bool) {
	if len(lumps) < 2 {
		return
	}
	clumps := singly(lumps)
	contacts := b.contacts(clumps)
	if grounded {
		contacts = append(contacts, b.groundContacts(clumps)...)
	}
	ground := len(clumps)
	sets := disjoint.New[int32](len(clumps) + 1)
	for _, c := range contacts {
		if c.B < 0 {
			c.B = ground
		}
		sets.Join(int32(c.A), int32(c.B))
	}
	if _, islands := slices.Clone(sets[:ground]).Labels(); islands == 1 {
		return
	}
	_, leafy := b.seatRiders(clumps)
	volumes, hanging, total := make([]float64, len(sets)), make([]bool, len(sets)), clump(lumps).volume()
	for i, l := range lumps {
		island := sets.Find(int32(i))
		volumes[island], hanging[island] = volumes[island]+l.volume(), hanging[island] || leafy[i]
	}
	largest := slices.Clone(volumes) // of the islands that each was made of
	_, _, tree := flatten(clumps)
	// Each round ties every stray to its nearest neighbour, which may be another stray (Borůvka's method).
	for before := -1; len(b.ties) > before; {
		before = len(b.ties)
		ties, others := make([]tie, len(sets)), make([]int32, len(sets)) // by island
		for i, l := range lumps {
			island := sets.Find(int32(i))
			if island == sets.Find(int32(ground)) || largest[island] > total/10 {
				continue
			}
			best := &ties[island]
			if best.area == 0 {
				if best.gap = b.size / 100; hanging[island] {
					best.gap = b.size
				}
			}
			for k := 0; k < len(l.Points); k += 1 + len(l.Points)/32 {
				p, limit := l.Points[k], best.gap
				j, gap := tree.Nearest(p, limit, func(j int32) float64 {
					if sets.Find(j) != island {
						_, limit = lumps[j].nearest(p, limit)
					}
					return limit
				})
				if j >= 0 { // it is as strong as a stalk a fifth as wide as the stray
					*best, others[island] = tie{[2]*body{l.body, lumps[j].body}, p, gap, l.Area() / 100}, j
				}
			}
		}
		for island, t := range ties {
			if p, q := sets.Find(int32(island)), sets.Find(others[island]); t.area > 0 && sets.Join(p, q) {
				volumes[min(p, q)], hanging[min(p, q)] = volumes[p]+volumes[q], hanging[p] || hanging[q]
				largest[min(p, q)] = max(largest[p], largest[q])
				b.ties = append(b.ties, t)
			}
		}
	}
	if count := len(b.ties); count > 0 {
		b.note(-1, false, "bridged %s between shells that do not touch (%s)", chart.Counted(count, "gap"), where(b.ties[0].at, count))
	}
	b.noteLoose(clumps, sets, volumes)
}

// alongTies adds the ties that have both their ends in some clumps.
func (b *breaker) alongTies(all touches, clumps []clump) {
	if len(b.ties) == 0 {
		return
	}
	lumps, owners, tree := flatten(clumps)
	for _, t := range b.ties {
		var ends [2]int32
		for k, of := range t.bodies {
			limit := float64(float64(k)*t.gap) + b.reach
			ends[k], _ = tree.Nearest(t.at, limit, func(j int32) float64 {
				if lumps[j].body == of {
					_, limit = lumps[j].nearest(t.at, limit)
				}
				return limit
			})
		}
		if ends[0] < 0 || ends[1] < 0 {
			continue
		}
		between := [2]int32{int32(min(owners[ends[0]], owners[ends[1]])), int32(max(owners[ends[0]], owners[ends[1]]))}
		if between[0] != between[1] && (all[between] == nil || all[between].area < t.area) {
			all[between] = &touch{area: t.area, at: t.at.Scale(t.area)}
		}
	}
}

// noteLoose tells of the islands that have no way to the ground, or to the largest if none stands on the ground.
func (b *breaker) noteLoose(clumps []clump, sets disjoint.Sets[int32], volumes []float64) {
	held := sets.Find(int32(len(clumps)))
	if volumes[held] == 0 {
		held = sets.Find(int32(slices.Index(volumes, slices.Max(volumes))))
	}
	hinged := map[int32]bool{}
	for i, c := range clumps {
		hinged[sets.Find(int32(i))] = hinged[sets.Find(int32(i))] || b.parts[c.part()].Hinged
	}
	count, first := 0, 0
	for i := len(clumps) - 1; i >= 0; i-- {
		if sets[i] == int32(i) && int32(i) != held && !hinged[int32(i)] {
			count, first = count+1, i
		}
	}
	if count > 0 {
		b.note(-1, true, "nothing holds %s (%s): such a shell comes loose when anything first breaks. Move it to touch the rest",
			chart.Counted(count, "separate shell"), where(clumps[first].center(), count))
	}
}
