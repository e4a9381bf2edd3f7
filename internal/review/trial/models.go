package trial

import (
	"context"
	"slices"
	"sync"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/review/arena"
)

// model is a kind's pieces, the same as its file in a build.
type model struct {
	*fracture.Broken
	last     int        // level
	boxes    []geom.Box // around each piece
	anchored bool
}

// models breaks a kind when it is first reached. It is safe for concurrent use.
type models struct {
	made   map[*world.Breaking]func() *model
	mutex  sync.Mutex
	failed error
}

func newModels(ctx context.Context, a *arena.Arena) *models {
	m := &models{made: map[*world.Breaking]func() *model{}}
	alike := map[fracture.Recipe]func() *model{} // each object has rules of its own
	for i := range a.Things {
		if rules := a.Things[i].Breaking; rules.Breaks() && m.made[rules] == nil {
			recipe := fracture.RecipeOf(rules)
			if alike[recipe] == nil {
				alike[recipe] = sync.OnceValue(func() *model { return m.make(ctx, rules) })
			}
			m.made[rules] = alike[recipe]
		}
	}
	return m
}

func (m *models) make(ctx context.Context, rules *world.Breaking) *model {
	broken, err := fracture.Make(ctx, rules)
	if err != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.failed = err
		return nil
	}
	pieces := broken.Model.Pieces
	boxes := make([]geom.Box, len(pieces))
	for id := range boxes {
		boxes[id] = geom.BoxOf(broken.Cut.Pieces[id].Mesh.Positions)
	}
	anchored := slices.ContainsFunc(broken.Model.Bonds, func(b breakable.Bond) bool { return b.B == breakable.None }) ||
		slices.ContainsFunc(pieces, func(p breakable.Piece) bool { return p.Mass == 0 })
	return &model{broken, pieces[len(pieces)-1].Level, boxes, anchored}
}

// of returns nil for a kind that does not break.
func (m *models) of(k *arena.Kind) *model {
	if get := m.made[k.Breaking]; get != nil {
		return get()
	}
	return nil
}

func (m *models) err() error { return m.failed }
