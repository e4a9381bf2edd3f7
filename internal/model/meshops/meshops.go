// Package meshops measures and changes whole meshes.
package meshops

import (
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/mesh"
)

// Scaled returns m enlarged about its origin by a positive factor. It shares all but its positions with m.
func Scaled(m *mesh.Mesh, factor float64) *mesh.Mesh {
	scaled := *m
	scaled.Positions = slices.Clone(m.Positions)
	for i, p := range m.Positions {
		scaled.Positions[i] = geom.From32(p).Scale(factor).To32()
	}
	return &scaled
}

// Each returns a copy of loaded with change made to its mesh, and to the levels and colliders that go with it.
func Each(loaded *mesh.Loaded, change func(*mesh.Mesh) *mesh.Mesh) *mesh.Loaded {
	changed := *loaded
	changed.Mesh, changed.LODs, changed.Colliders = change(loaded.Mesh), nil, nil
	for _, m := range loaded.LODs {
		changed.LODs = append(changed.LODs, change(m))
	}
	for _, m := range loaded.Colliders {
		changed.Colliders = append(changed.Colliders, change(m))
	}
	return &changed
}

// The pivots that a user may ask for.
const (
	PivotOrigin = "origin"
	PivotBase   = "base"
)

// Asked is what a user says of a mesh. What is said is not warned of.
type Asked struct {
	Pivot        string // or ""
	ColorsGiven  bool
	IgnoreColors bool
	Collider     bool // it may cover only a part of its high mesh
}

// Apply does what was asked. A low mesh that was modelled in the same place as its high one moves as that does; a high mesh is its own.
func (a Asked) Apply(loaded *mesh.Loaded, high *mesh.Mesh) *mesh.Loaded {
	if a.Pivot != PivotBase && !a.IgnoreColors {
		return loaded
	}
	own, other := geom.BoxOf(loaded.Mesh.Positions), geom.BoxOf(high.Positions)
	apart := own.Min.Lerp(own.Max, 0.5).Sub(other.Min.Lerp(other.Max, 0.5)).Len() > 0.1*other.Max.Sub(other.Min).Len()
	if apart && (!a.Collider || !own.Ground().Touches(other.Ground())) {
		high = loaded.Mesh
	}
	base := geom.BaseOf(high.Positions)
	return Each(loaded, func(m *mesh.Mesh) *mesh.Mesh {
		changed := *m
		if a.IgnoreColors {
			changed.Colors, changed.Alphas = nil, nil
		}
		if a.Pivot == PivotBase {
			changed.Positions = slices.Clone(m.Positions)
			for i, p := range m.Positions {
				changed.Positions[i] = geom.From32(p).Sub(base).To32()
			}
		}
		return &changed
	})
}
