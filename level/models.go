package level

import (
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/format/document"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/mesh"
)

// smallMesh is the most vertices of a mesh that is its own low mesh.
const smallMesh = 99

// The keys of assets.
type (
	buildKey struct{ of *mesh.Mesh }
	reachKey struct{ of *mesh.Mesh }
)

func (a *assets) measure(m *mesh.Mesh) build {
	if m == nil {
		return build{}
	}
	return derive(a, buildKey{m}, func() build { return measure(m) })
}

func (a *assets) reach(m *mesh.Mesh) float64 {
	return derive(a, reachKey{m}, func() float64 { return reach(m) })
}

// model returns the one Model that equals this.
func (a *assets) model(model world.Model) *world.Model {
	if model.File == nil {
		model.File = a.fileOf(model.High)
	}
	if model.LowFile == nil && model.Low != model.High {
		model.LowFile = a.fileOf(model.Low)
	}
	return derive(a, model, func() *world.Model { return &model })
}

// queueModel decodes one of a plant's meshes.
func (s *script) queueModel(p *plant, variant int) {
	m := &p.meshes[variant]
	// A variant may have taken a key from its plant.
	key := func(name string) document.Value { return m.table.Get(name).Or(p.table.Get(name)) }
	m.Extras.Sway = s.swayOf(p, m)
	sources := []meshSource{m.high, m.low}
	for _, lod := range m.lods {
		sources = append(sources, lod.meshSource)
	}
	s.queue = append(s.queue, func() func() {
		loaded := s.assets.dress(m.tables, sources...)
		highFile, lowFile := loaded.meshes[0], loaded.meshes[1]
		high, low := s.assets.fit(m.high, highFile, highFile, m.asked, m.Height), s.assets.fit(m.low, lowFile, highFile, m.asked, m.Height)
		var size build
		if high != nil {
			size = s.assets.measure(high.Mesh)
		}
		doubts := s.assets.doubts(high, m.high, m.asked, s.standing(p))
		lods, colliders := s.loadLODs(m.lods, loaded.meshes[2:], highFile, high, m.asked), s.loadCollision(m.collision, highFile, high, m.asked)
		breaking := s.loadBreaking(m.breaking, m.high, high)
		return func() {
			s.assets.dropDecoded()
			loaded.reportUnused(key)
			modelledHigh := use[*mesh.Loaded](s.loader, aboutKey(highFile, m.high), key("mesh").Pos())
			modelledLow := use[*mesh.Loaded](s.loader, aboutKey(lowFile, m.low), key("low").Pos())
			if modelledHigh != nil && high == nil || modelledLow != nil && low == nil {
				key("height").Errorf("the mesh is flat, so it cannot be rescaled to a height; use scale, or check that Y is up in it")
			}
			if m.Extras.LODs, m.Extras.Colliders, m.Extras.Breaking = lods(), colliders(), breaking(); high == nil {
				return
			}
			model := s.setModel(p, variant, high, low, size)
			s.checkEntry(s.entry(p), model, s.layer, size, m.table.Get("low").Or(key("mesh")).Pos())
			if m.high.isFile() && !p.module && !p.prop && !s.entry(p).Solid {
				for _, warning := range size.warnings {
					key("mesh").Warnf("%s", warning)
				}
			}
			warnOf(doubts, key("mesh"))
		}
	})
}

// standing says where a plant's meshes should have their origins.
func (s *script) standing(p *plant) meshops.Standing {
	switch e := s.entry(p); {
	case p.module || p.prop:
		return meshops.Anywhere
	case e.On == 0 || e.Floats || e.Sink.Metres != 0:
		return meshops.OverItsSpot
	}
	return meshops.OnTheSurface
}

func (s *script) setModel(p *plant, variant int, high, low *fitted, size build) *world.Model {
	e, m := s.entry(p), &p.meshes[variant]
	solid := p.module || p.prop && !size.holes
	made := world.Model{High: high.Mesh, File: high.file, LowVertices: min(m.LowVertices, s.layer.VertexLimit), Solid: solid, Closed: e.Solid && !solid}
	if low != nil {
		made.Low, made.LowFile = low.Mesh, low.file
	} else if len(made.High.Positions) <= smallMesh {
		made.Low = made.High
	}
	model := s.assets.model(made)
	if m.spaces && !p.table.Get("radius").Given() {
		e.Radius = max(e.Radius, size.radius)
	}
	trunk := size.trunk
	if e.TrunkGiven {
		trunk = e.TrunkRadius
	}
	if variant > 0 {
		v := &e.Variants[variant-1]
		v.Model, v.TrunkRadius = model, m.table.Get("trunk_radius").Number(trunk, keys.Variant.Key("trunk_radius").Range)
		v.Extras, v.TrunkGiven, trunk = m.Extras, e.TrunkGiven || m.table.Get("trunk_radius").Given(), v.TrunkRadius
	} else {
		e.Model, e.TrunkRadius, e.Extras = model, trunk, m.Extras
	}
	if key := m.table.Get("collision").Or(p.table.Get("collision")); m.Extras.Collision == world.TrunkCollision && trunk == 0 && !e.Solid {
		key.Warnf(`the mesh has no trunk, so it gets no collider; set trunk_radius, or collision = "hull"`)
	}
	return model
}

// checkEntry refuses a plant that no patch can hold, or that is too large to keep to a part of the level.
func (l *loader) checkEntry(e *world.Entry, model *world.Model, layer *world.Layer, size build, lowPos diag.Pos) {
	name := diag.Short(e.Name)
	if low := model.Low; low != nil && len(low.Positions) > layer.VertexLimit {
		l.problems.Errorf(lowPos, "the low mesh of %q has %d vertices, and a patch holds only %d; simplify it, or raise vertex_limit",
			name, len(low.Positions), layer.VertexLimit)
	}
	_, scale := e.Scale.Spread()
	_, most := e.ScaleBy.Range()
	if far := max(size.reach, e.TrunkRadius) * scale * most; far > keys.MaxReach {
		l.problems.Errorf(e.Pos, "%q reaches %s m from its foot, past the limit of 10,000 m; set its height, or lower its scale", name, grouped(far))
	} else if spacing := e.Radius * max(e.ToEquals, e.ToOthers) * scale * most; spacing > keys.MaxReach {
		l.problems.Errorf(e.Pos, "%q keeps other plants %s m away, past the limit of 10,000 m; lower its radius or its min_radius factors", name, grouped(spacing))
	}
}
