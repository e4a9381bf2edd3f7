package level

import (
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/format/document"
	"github.com/scatter/scatter/internal/format/nodename"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/refractor/notation"
	"github.com/scatter/scatter/mesh"
)

const maxLODs = 8

// companion is a mesh that goes with a high one: one of its lods, or its collision.
type companion struct {
	meshSource
	key  document.Value // that names it; for a lod with no mesh, its table
	from float64
}

func (l *loader) readWind(v document.Value) {
	v.Misplaced(levelSettings...)
	wind := new(world.Wind)
	v.Keys(keys.Wind.Names()...)
	if keys.Wind.Read(v, wind); l.anySways {
		l.world.Wind = wind
	} else if v.OK() && !l.plantsUnknown {
		v.Warnf("no plant sways in this wind; give a plant, or the top of a script, wind = { bend = 0.5, flutter = 0.2 }")
	}
}

// swayOf returns a mesh's own wind, or its plant's, or its script's unless the plant is a rigid thing.
func (s *script) swayOf(p *plant, m *plantMesh) world.Sway {
	sway := s.sway
	if m.sway != nil {
		sway = *m.sway
	} else if p.module || p.prop || s.entry(p).Solid {
		sway = world.Sway{}
	}
	s.anySways = s.anySways || sway != world.Sway{}
	return sway
}

func (s *script) readLODs(list document.Value) (lods []companion) {
	if list.Len() > maxLODs {
		list.Errorf("there are %d lods, past the limit of %d; remove some", list.Len(), maxLODs)
		return nil
	}
	for v := range list.Items() {
		var lod world.LOD
		if !v.Keys(keys.LOD.Names()...) {
			continue
		}
		keys.LOD.Read(v, &lod)
		switch from, last := v.Get("from"), len(lods)-1; {
		case !from.OK():
		case last >= 0 && lod.From <= lods[last].from:
			from.Errorf("this lod starts no further than the one before it, at %s m; list them from near to far", notation.FormatNumber(lods[last].from))
		case lod.From >= s.layer.CloseDistance:
			from.Warnf("the patches take over at the close_distance of %s m, so this lod is left out; lower from, or raise close_distance",
				notation.FormatNumber(s.layer.CloseDistance))
		default:
			lods = append(lods, companion{findMesh(v.Get("mesh"), s.dirs), v.Get("mesh").Or(v), lod.From})
		}
	}
	return lods
}

// readCollision takes one of some words, or else a mesh.
func readCollision(v document.Value, dirs []string, words ...string) (kind string, named companion) {
	if text := v.Path(); !v.OK() {
		return "", named
	} else if !strings.ContainsAny(text, ".:") {
		return v.Choice("", words...), named
	}
	return world.MeshCollision, companion{meshSource: findMesh(v, dirs), key: v}
}

// like gives the companions of one match of a pattern.
func like(pattern, name string, companions ...companion) []companion {
	companions = slices.Clone(companions)
	for i := range companions {
		companions[i].node = nodename.Like(pattern, name, companions[i].node)
	}
	return companions
}

type followKey struct {
	of       *mesh.Loaded
	high     *fitted
	collider bool
}

// follow returns a companion's file moved and rescaled as its high mesh was, or nil if either is missing.
func (a *assets) follow(file, highFile *asset, high *fitted, asked meshops.Asked) *mesh.Loaded {
	loaded, _ := file.value.(*mesh.Loaded)
	if loaded == nil || high == nil {
		return nil
	}
	return derive(a, followKey{loaded, high, asked.Collider}, func() *mesh.Loaded {
		modelled := highFile.value.(*mesh.Loaded).Mesh
		moved := asked.Apply(loaded, modelled)
		before, after := geom.BoxOf(modelled.Positions), geom.BoxOf(high.Mesh.Positions)
		if high.rescaled {
			factor := (after.Max.Y - after.Min.Y) / (before.Max.Y - before.Min.Y)
			moved = meshops.Each(moved, func(m *mesh.Mesh) *mesh.Mesh { return meshops.Scaled(m, factor) })
		}
		return moved
	})
}

// loadCollision decodes the mesh that a collision key names. The function that it returns reports problems, and gives the shapes.
func (l *loader) loadCollision(c companion, highFile *asset, high *fitted, asked meshops.Asked) func() []*mesh.Mesh {
	file := l.assets.file(c.meshSource)
	asked.Collider = true
	loaded := l.assets.follow(file, highFile, high, asked)
	return func() []*mesh.Mesh {
		if c.path == "" || use[*mesh.Loaded](l, aboutKey(file, c.meshSource), c.key.Pos()) == nil || loaded == nil {
			return nil
		}
		if loaded.Colliders != nil {
			return loaded.Colliders
		}
		return []*mesh.Mesh{loaded.Mesh}
	}
}

// loadLODs is loadCollision for a plant's lods, whose files are already decoded.
func (l *loader) loadLODs(lods []companion, files []*asset, highFile *asset, high *fitted, asked meshops.Asked) func() []world.LOD {
	loaded := make([]*mesh.Loaded, len(lods))
	for i := range lods {
		loaded[i] = l.assets.follow(files[i], highFile, high, asked)
	}
	return func() (made []world.LOD) {
		for i, lod := range lods {
			switch use[*mesh.Loaded](l, aboutKey(files[i], lod.meshSource), lod.key.Pos()); {
			case loaded[i] != nil:
				made = append(made, world.LOD{Mesh: loaded[i].Mesh, From: lod.from})
			case high == nil || lod.key.Kind() != document.Table:
			case i < len(high.LODs):
				made = append(made, world.LOD{Mesh: high.LODs[i], From: lod.from})
			default:
				lod.key.Errorf("the high mesh's file has no level of detail %d to use here; give this lod a mesh", i+1)
			}
		}
		return made
	}
}
