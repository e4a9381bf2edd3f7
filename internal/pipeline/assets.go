package pipeline

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/low/maker"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/render/raster"
	"github.com/scatter/scatter/internal/render/shadow"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/internal/store/cache"
	"github.com/scatter/scatter/internal/store/outdir"
	"github.com/scatter/scatter/mesh"
)

// storedMesh is a mesh with its file in the build.
type storedMesh struct {
	mesh *mesh.Mesh
	// look is a hash of what scatter draws of it, or of what it was made from. key covers all that reaches its file.
	look, key string
	file      built.File
	caster    *shadow.Model
	bounds    *geom.Box // once an object has asked
}

// assets are a level's meshes, stored, and the low meshes that were made for it.
type assets struct {
	dir    *outdir.Dir
	cache  *cache.Dir
	known  map[string]built.File // the last build's, by key
	meshes map[*mesh.Mesh]*storedMesh
	made   map[lowRecipe]*storedMesh
	shelf  *raster.Shelf
	lows   mesh.Cache            // reads the made ones
	linked map[string]built.File // the textures that are files of their own, by key
}

type lowRecipe struct {
	high    *mesh.Mesh
	options maker.Options
}

func recipeOf(layer *world.Layer, m *world.Model) lowRecipe {
	return lowRecipe{m.High, maker.Options{Vertices: min(m.LowVertices, layer.VertexLimit), Solid: m.Solid, Closed: m.Closed}}
}

func (a *assets) low(layer *world.Layer, m *world.Model) *storedMesh {
	if m.Low != nil {
		return a.meshes[m.Low]
	}
	return a.made[recipeOf(layer, m)]
}

// storeAssets writes the meshes that the folder lacks. A low mesh is made once for each version of its high mesh.
func (j *job) storeAssets(ctx context.Context) (*assets, error) {
	a := &assets{dir: j.dir, cache: j.cache, known: knownMeshes(j.dir.Previous), meshes: map[*mesh.Mesh]*storedMesh{}, made: map[lowRecipe]*storedMesh{}}
	a.shelf, a.lows.Known = raster.NewShelf(), cache.Notes{Last: j.dir.Previous, Cache: j.cache}.Texture
	var making, storing []func() error
	byKey := map[string]*storedMesh{} // copies of a mesh under other names share their work
	store := func(m *mesh.Mesh) {
		if m == nil || a.meshes[m] != nil {
			return
		}
		look := meshKey(m)
		key := newKey().add(look).bytes(meshops.DetailDigest(m)).String()
		if byKey[key] == nil {
			s := &storedMesh{mesh: m, look: look, key: key, caster: shadow.NewModel(m, geom.HashText(0, look))}
			byKey[key], storing = s, append(storing, func() error { return a.store(s) })
		}
		a.meshes[m] = byKey[key]
	}
	lowByLook := map[string]*storedMesh{}
	for _, layer := range j.world.Layers {
		for _, e := range layer.Entries {
			for _, variant := range e.Meshes() {
				if variant.Model == nil {
					continue
				}
				store(variant.Model.High)
				store(variant.Model.Low)
				for _, lod := range variant.Extras.LODs {
					store(lod.Mesh)
				}
				if recipe := recipeOf(layer, variant.Model); a.low(layer, variant.Model) == nil {
					look := newKey().add(a.meshes[recipe.high].look, recipe.options).String()
					if lowByLook[look] == nil {
						s := &storedMesh{look: look, key: look}
						lowByLook[look], making = s, append(making, func() error { return a.makeLow(s, recipe, e.Name, variant.Pos) })
					}
					a.made[recipe] = lowByLook[look]
				}
			}
		}
	}
	for i := range j.world.Objects {
		store(j.world.Objects[i].Mesh)
	}
	if err := a.linkTextures(slices.Collect(maps.Values(byKey))); err != nil {
		return nil, err
	}
	steps := append(making, storing...) // the slowest first
	if err := j.stage(ctx, "meshes", len(steps), func(_, i int) error { return steps[i]() }); err != nil {
		return nil, err
	}
	j.describeTextures(a)
	j.cache.KeepNotes(j.manifest)
	return a, nil
}

func knownMeshes(m *built.Manifest) map[string]built.File {
	known := map[string]built.File{}
	if m == nil {
		return known
	}
	for _, layer := range m.Layers {
		for _, kind := range layer.Kinds {
			known[kind.HighKey], known[kind.LowKey] = kind.High, kind.Low
			for _, lod := range kind.LODs {
				known[lod.MeshKey] = lod.Mesh
			}
		}
	}
	for _, object := range m.Objects {
		known[object.MeshKey] = object.Mesh
	}
	return known
}

// meshKey covers the mesh's GLB, but for what only exports use.
func meshKey(m *mesh.Mesh) string {
	digest := meshops.Digest(m)
	k := newKey().bytes(digest[:])
	for _, part := range m.Parts {
		k.add(part.Material.Name)
		if t := part.Material.Texture; t != nil {
			if source := t.Facts().Key; source != "" {
				k.add(source)
			} else {
				k.bytes(t.Encoded)
			}
		}
	}
	return k.String()
}

func (a *assets) store(s *storedMesh) (err error) {
	if file, ok := a.known[s.key]; ok && a.dir.Has(file) {
		s.file = file
		return nil
	}
	written, kept := a.withLinks(s.mesh), new(cache.Dir)
	if slices.ContainsFunc(written.Parts, needsEncoding) { // any other is written faster than it is read
		kept = a.cache
	}
	return kept.Fetch("mesh", s.key, func() ([][]byte, error) {
		var data bytes.Buffer
		err := mesh.WriteGLB(&data, written)
		return [][]byte{data.Bytes()}, err
	}, func(files [][]byte) (err error) {
		if len(files) != 1 {
			return errNotOurs
		}
		s.file, err = a.dir.Put("mesh", "glb", files[0])
		return err
	})
}

func needsEncoding(p mesh.Part) bool {
	t := p.Material.Texture
	return t != nil && t.Encoded == nil && t.URI == ""
}

// makeLow takes a low mesh from the cache, or else from the last build, or else makes it. It is always read from its file,
// so that nothing can depend on which.
func (a *assets) makeLow(s *storedMesh, recipe lowRecipe, name string, pos diag.Pos) error {
	var glb []byte
	err := a.cache.Fetch("low", s.key, func() ([][]byte, error) {
		if file, ok := a.known[s.key]; ok {
			if data, err := (&built.Build{Dir: a.dir.Path}).Read(file); err == nil {
				return [][]byte{data}, nil
			}
		}
		low, err := maker.Make(recipe.high, recipe.options, a.shelf)
		if err != nil {
			return nil, diag.Errorf(pos, "cannot make a low mesh for %q: %v; give it one with low", name, err)
		}
		var data bytes.Buffer
		err = mesh.WriteGLB(&data, low)
		return [][]byte{data.Bytes()}, err
	}, func(files [][]byte) (err error) {
		if len(files) != 1 {
			return errNotOurs
		}
		glb = files[0]
		s.mesh, err = a.lows.ReadGLB(glb)
		return err
	})
	if err == nil {
		s.file, err = a.dir.Put("mesh", "glb", glb)
	}
	return err
}

// errNotOurs refuses an entry of the cache, which is then made again.
var errNotOurs = errors.New("the files are not those that were asked for")
