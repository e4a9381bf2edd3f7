package poisson

import (
	"cmp"
	"math/bits"
	"slices"
)

// sorter puts a round's spots in order, moving only small keys: the leading bits of a rank above a spot's index.
type sorter struct {
	keys, spare []uint64
	starts      []uint32
}

// sort returns keys whose low 32 bits index spots, the earliest first.
func (s *sorter) sort(spots []spot, r round) []uint64 {
	// Ranks are spread evenly, so two digits that have many more values between them than there are spots leave few ties.
	count := len(spots)
	digit := uint(min(bits.Len(uint(count))/2+4, 16))
	s.keys, s.spare = slices.Grow(s.keys[:0], count)[:count], slices.Grow(s.spare[:0], count)[:count]
	s.starts = cleared(s.starts, 2<<digit)
	keys, spare, low, high, mask := s.keys, s.spare, s.starts[:1<<digit], s.starts[1<<digit:], uint64(1)<<digit-1
	perRank := float64(uint64(1)<<(2*digit)-1) / (r.to - r.from)
	for i := range spots {
		leading := uint64(int64((spots[i].rank - r.from) * perRank))
		keys[i] = leading<<32 | uint64(i)
		low[leading&mask]++
		high[leading>>(digit&31)]++
	}
	var lows, highs uint32
	for i := range low {
		low[i], lows = lows, lows+low[i]
		high[i], highs = highs, highs+high[i]
	}
	for _, key := range keys {
		start := &low[key>>32&mask]
		spare[*start], *start = key, *start+1
	}
	for _, key := range spare {
		start := &high[key>>((32+digit)&63)]
		keys[*start], *start = key, *start+1
	}
	for i := 1; i < count; i++ {
		for j := i; j > 0 && keys[j]>>32 == keys[j-1]>>32 && before(&spots[uint32(keys[j])], &spots[uint32(keys[j-1])]); j-- {
			keys[j], keys[j-1] = keys[j-1], keys[j]
		}
	}
	return keys
}

func before(a, b *spot) bool {
	if a.rank != b.rank {
		return a.rank < b.rank
	}
	return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.z, b.z), cmp.Compare(a.x, b.x)) < 0
}
