package overgrowth

import (
	"math/rand/v2"
	"testing"
)

func TestWhatABudgetTakesFitsInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		b := Budget{VertexLimit: 100 + r.IntN(2000), Patches: 1 + r.IntN(4)}
		costs := []int{1 + r.IntN(100), 4 * (1 + r.IntN(25)), 16}[r.IntN(3):]
		var taken []int
		for cost := costs[0]; b.Take(cost); cost = costs[r.IntN(len(costs))] {
			taken = append(taken, cost)
		}
		if b.Take(1) {
			t.Fatal("a full cell took a later, smaller plant")
		}
		if len(costs) == 1 && len(taken) != b.VertexLimit/16*b.Patches {
			t.Fatalf("%+v took %d plants of 16 vertices", b, len(taken))
		}
		r.Shuffle(len(taken), func(i, j int) { taken[i], taken[j] = taken[j], taken[i] })
		patches, used := 1, 0
		for _, cost := range taken {
			if used += cost; used > b.VertexLimit {
				patches, used = patches+1, cost
			}
		}
		if patches > b.Patches {
			t.Fatalf("%+v: %v needs %d patches", b, taken, patches)
		}
	}
}
