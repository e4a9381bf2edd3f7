package convert

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/refractor/classic"
	"github.com/scatter/scatter/lod"
	"github.com/scatter/scatter/mesh"
)

// species is what needs one geometry in the game, where a plant's name is its mesh's.
type species struct {
	name    string
	model   *world.Model
	onAtlas bool
}

// geometry is a species as the game knows it: the names of its two meshes, and the radius that it measures.
type geometry struct {
	name, highName string
	radius         float32
}

// geometryOf names an entry's meshes as the game pairs them, NAME_m2 for the low and NAME_m1 for the high, and writes them.
func (o *gameOutput) geometryOf(layer *world.Layer, e *world.Entry) *geometry {
	key := species{e.Name, e.Model, layer.Traits.GroundCover}
	if o.geometries[key] != nil {
		return o.geometries[key]
	}
	low, high := o.lowMesh(e), e.Model.High
	if key.onAtlas {
		low, high = cmp.Or(o.onAtlas[low], low), cmp.Or(o.onAtlas[high], high)
	}
	stem, m, digit := splitLOD(safeName(e.Name))
	highOnly := digit == "1" && canKeepHighName(layer, e)
	g := &geometry{radius: classic.Radius(classic.Box(low))}
	for attempt := 0; ; attempt++ {
		g.highName, g.name = numbered(stem, attempt)+m+"1", numbered(stem, attempt)+m+"2"
		if highOnly {
			g.name = g.highName
		}
		if o.fits(g.highName, high) && (highOnly || o.fits(g.name, low)) && !o.namesOtherSpecies(g.name, e.Name) {
			break
		}
	}
	o.loseColliders(e.Model.File, e.Name)
	o.writeMesh(g.highName, high)
	if !highOnly {
		o.writeMesh(g.name, low)
	}
	o.geometries[key] = g
	if g.name != e.Name {
		o.loseAmong("the plants' names, which in the game are their low meshes'", fmt.Sprintf("%q becomes %s", e.Name, g.name))
	}
	return g
}

// splitLOD cuts palm_m2 into "palm", "_m" and "2". A name without such an ending gets "_m" and no digit.
func splitLOD(name string) (stem, m, digit string) {
	if n := len(name); n > 3 && strings.EqualFold(name[n-3:n-1], "_m") && (name[n-1] == '1' || name[n-1] == '2') {
		return name[:n-3], name[n-3 : n-1], name[n-1:]
	}
	return name, "_m", ""
}

// canKeepHighName reports whether a plant called NAME_m1 grows the same under that name in the game:
// it is never placed by hand, and either has one mesh or stands for NAME_m2.
func canKeepHighName(layer *world.Layer, e *world.Entry) bool {
	if slices.ContainsFunc(layer.Placements, func(p world.Placement) bool { return layer.Entries[p.Entry].Name == e.Name }) {
		return false
	}
	return e.Model.Low == e.Model.High || layer.Sampler == world.Classic && slices.ContainsFunc(layer.Entries, func(other world.Entry) bool {
		return other.Model == e.Model && other.Name == strings.TrimSuffix(e.Name, "1")+"2"
	})
}

func (o *gameOutput) namesOtherSpecies(lowName, name string) bool {
	for s, g := range o.geometries {
		if g.name == lowName && s.name != name {
			return true
		}
	}
	return false
}

// fits reports whether a file of this name can hold m.
func (o *gameOutput) fits(name string, m *mesh.Mesh) bool {
	digest, taken := o.digests[strings.ToLower(name)]
	return !taken || digest == o.digest(m)
}

func (o *gameOutput) digest(m *mesh.Mesh) [16]byte {
	if _, known := o.digestOf[m]; !known {
		o.digestOf[m] = meshops.Digest(m)
	}
	return o.digestOf[m]
}

func (o *gameOutput) lowMesh(e *world.Entry) *mesh.Mesh {
	if e.Model.Low != nil {
		return e.Model.Low
	}
	if o.madeLows[e.Model] == nil {
		made, err := lod.Make(e.Model.High, lod.Options{Vertices: e.Model.LowVertices, Solid: e.Model.Solid, Closed: e.Model.Closed})
		if err != nil {
			o.check(diag.Errorf(e.Pos, "%v", err))
			return e.Model.High
		}
		o.madeLows[e.Model] = made.Mesh
	}
	return o.madeLows[e.Model]
}

// objectMesh writes an object's mesh under a name that is no tree's, and returns that name.
func (o *gameOutput) objectMesh(object world.Object) string {
	stem := safeName(strings.TrimSuffix(object.Name, path.Ext(object.Name)))
	for attempt := 0; ; attempt++ {
		name := numbered(stem, attempt)
		if o.fits(name, object.Mesh) && !slices.ContainsFunc(o.trees, func(tree string) bool { return strings.EqualFold(tree, name) }) {
			o.writeMesh(name, object.Mesh)
			return name
		}
	}
}
