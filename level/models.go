package level

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/document"
	"github.com/scatter/scatter/internal/flora"
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/internal/meshops"
	"github.com/scatter/scatter/internal/world"
	"github.com/scatter/scatter/mesh"
)

const (
	builtinPrefix = "builtin:"
	smallMesh     = 99 // a mesh of up to this many vertices is its own low mesh
)

// meshSource says how to get a mesh. Its path is "" if there is none to get.
type meshSource struct {
	path     string            // a file, or a built-in mesh with its prefix
	textures map[string]string // by material
	dirs     []string          // where else its textures may lie
}

// The keys of assets.
type (
	meshKey   struct{ described string }
	scaledKey struct {
		of     *mesh.Mesh
		height float64
	}
	buildKey struct{ of *mesh.Mesh }
)

func findMesh(v document.Value, dirs []string) meshSource {
	name, builtin := builtinName(v.Path())
	if !builtin {
		if path, ok := findFile(v, dirs...); ok {
			return meshSource{path: path, dirs: dirs}
		}
	} else if known := flora.Names(); slices.Contains(known, name) {
		return meshSource{path: builtinPrefix + name, dirs: dirs}
	} else {
		v.Errorf("there is no built-in mesh %q%s", diag.Short(name), orElse(v.Suggest(name, known), "; there are "+strings.Join(known, ", ")))
	}
	return meshSource{dirs: dirs}
}

func builtinName(path string) (string, bool) {
	name, ok := strings.CutPrefix(strings.ToLower(path), builtinPrefix)
	return strings.TrimSpace(name), ok
}

func findTextures(v document.Value, source meshSource) map[string]string {
	if !v.IsTable() {
		return nil
	}
	dirs := source.dirs
	if strings.HasPrefix(source.path, builtinPrefix) {
		v.Warnf("a built-in mesh keeps its own texture; remove textures")
	} else if beside := filepath.Dir(source.path); source.path != "" && !slices.Contains(dirs, beside) {
		dirs = append(slices.Clone(dirs), beside)
	}
	textures := map[string]string{}
	for member := range v.Members() {
		if path, ok := findFile(member, dirs...); ok {
			textures[member.Key()] = path
		}
	}
	return textures
}

// mesh returns an asset whose value is a *mesh.Mesh, or nil if there is no source or it fails.
func (a *assets) mesh(source meshSource) *asset {
	if source.path == "" {
		return &asset{}
	}
	if name, ok := strings.CutPrefix(source.path, builtinPrefix); ok {
		return a.get(meshKey{source.path}, func() *asset {
			m, _ := flora.Mesh(name)
			return &asset{value: m}
		})
	}
	return a.get(meshKey{fmt.Sprintf("%q %q %q", source.path, source.textures, source.dirs)}, func() *asset {
		loaded, err := mesh.Load(source.path, mesh.Options{Textures: source.textures, Dirs: source.dirs})
		if err != nil {
			return &asset{err: err, files: []string{source.path}}
		}
		return &asset{value: loaded.Mesh, warnings: loaded.Warnings, files: loaded.Files, partial: len(loaded.Warnings) > 0}
	})
}

// atHeight returns an asset's mesh rescaled to a height, or as it is for a height of 0.
// It returns nil if there is no mesh, or it is too flat to rescale.
func (a *assets) atHeight(loaded *asset, height float64) *mesh.Mesh {
	m, _ := loaded.value.(*mesh.Mesh)
	if m == nil || height == 0 {
		return m
	}
	return derive(a, scaledKey{m, height}, func() *mesh.Mesh {
		box := geom.BoxOf(m.Positions)
		if tall := box.Max.Y - box.Min.Y; tall > reach(m)*1e-6 {
			return meshops.Scaled(m, height/tall)
		}
		return nil
	})
}

func (a *assets) measure(m *mesh.Mesh) build {
	if m == nil {
		return build{}
	}
	return derive(a, buildKey{m}, func() build { return measure(m) })
}

func (s *script) queueModel(p *plant) {
	s.queue = append(s.queue, func() func() {
		highFile, lowFile := s.assets.mesh(p.high), s.assets.mesh(p.low)
		high, low := s.assets.atHeight(highFile, p.height), s.assets.atHeight(lowFile, p.height)
		size := s.assets.measure(high)
		return func() {
			modelledHigh := use[*mesh.Mesh](s.loader, highFile, p.table.Get("mesh").Pos())
			modelledLow := use[*mesh.Mesh](s.loader, lowFile, p.table.Get("low").Pos())
			if modelledHigh != nil && high == nil || modelledLow != nil && low == nil {
				p.table.Get("height").Errorf("the mesh is flat, so it cannot be rescaled to a height; use scale, or check that Y is up in it")
			}
			if high != nil {
				s.setModel(p, high, low, size)
				s.checkSize(p, size)
			}
		}
	})
}

func (s *script) setModel(p *plant, high, low *mesh.Mesh, size build) {
	if low == nil && len(high.Positions) <= smallMesh {
		low = high
	}
	if low != nil && len(low.Positions) > s.layer.VertexLimit {
		p.table.Get("low").Or(p.table.Get("mesh")).Errorf("the low mesh has %d vertices, and a patch holds only %d; simplify it, or raise vertex_limit",
			len(low.Positions), s.layer.VertexLimit)
	}
	model := world.Model{High: high, Low: low, LowVertices: p.lowVertices, Solid: p.module || p.prop && !size.holes}
	e := s.entry(p)
	e.Model = derive(s.assets, model, func() *world.Model { return &model })
	if !p.table.Get("radius").Given() {
		e.Radius = size.radius
	}
	if !p.table.Get("trunk_radius").Given() {
		e.TrunkRadius = size.trunk
	}
}

func (s *script) checkSize(p *plant, size build) {
	e, v := s.entry(p), p.table
	_, scale := spread(e.Scale)
	spacing := e.Radius * max(e.ToEquals, e.ToOthers) * scale
	switch far := max(size.reach, e.TrunkRadius) * scale; {
	case far > maxReach:
		v.Get("scale").Or(v.Get("mesh")).Errorf("%q reaches %s m from its foot, past the limit of 10,000 m; set its height, or lower its scale",
			diag.Short(e.Name), grouped(far))
	case spacing > maxReach && e.On != 0:
		v.Get("radius").Or(v).Errorf("%q keeps other plants %s m away, past the limit of 10,000 m; lower its radius", diag.Short(e.Name), grouped(spacing))
	}
	if p.module || p.prop || strings.HasPrefix(p.high.path, builtinPrefix) {
		return
	}
	for _, warning := range size.warnings {
		v.Get("mesh").Warnf("%s", warning)
	}
}
