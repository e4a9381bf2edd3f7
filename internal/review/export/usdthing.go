package export

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/scatter/scatter/internal/store/built"
)

// thing is a kind or an object, with all that a game needs of it.
type thing struct {
	*built.InGame
	file  built.File // of the first coat
	coats []*coat    // the high mesh, and then the lods
	lods  []built.LOD
}

func hasUSDExtension(asset string) bool {
	return slices.Contains([]string{".usd", ".usda", ".usdc", ".usdz"}, extension(asset))
}

// isUSDFile reports whether an asset's name can stand in a reference as it is.
func isUSDFile(asset string) bool {
	return hasUSDExtension(asset) && !strings.ContainsAny(asset, "@`") && !strings.ContainsFunc(asset, unicode.IsControl)
}

// customData returns the metadata that holds some properties, whose keys may be any text.
func customData(g *built.InGame) []string {
	if g == nil || len(g.Properties) == 0 {
		return nil
	}
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(g.Properties)) {
		entries = append(entries, "string "+quoted(key)+" = "+quoted(g.Properties[key]))
	}
	return []string{"customData = {dictionary properties = {" + strings.Join(entries, "; ") + "}}"}
}

func (t *thing) hasVariants() bool { return len(t.lods) > 0 && !isUSDFile(t.Asset) }

func (t *thing) metadata() []string {
	if t.hasVariants() {
		return append(customData(t.InGame), `variants = {string LOD = "LOD0"}`, `prepend variantSets = "LOD"`)
	}
	return customData(t.InGame)
}

// writeThing fills the open prim, which must have the thing's metadata.
func (u *usdWriter) writeThing(t *thing, multiplier [3]float32) error {
	err := u.writeNames(t.InGame)
	if err != nil {
		return err
	}
	colliders := t.Colliders
	switch {
	case isUSDFile(t.Asset):
		u.writeAsset(t.Asset)
	case t.hasVariants():
		err = u.writeLODs(t, multiplier)
	default:
		if len(colliders) == 1 && colliders[0].Mesh == t.file {
			t.coats[0].collides, colliders = true, nil
		}
		err = u.writeMesh(t.coats[0], multiplier)
	}
	if err != nil {
		return err
	}
	return u.writeColliders(colliders)
}

// writeNames writes those of the asset and the pieces.
func (u *usdWriter) writeNames(g *built.InGame) error {
	pieces, err := u.scene.piecesOf(g)
	if err != nil {
		return err
	}
	for _, attribute := range [][2]string{{"asset", g.Asset}, {"pieces", pieces}} {
		if attribute[1] != "" {
			u.line("custom string scatter:%s = %s", attribute[0], quoted(attribute[1]))
		}
	}
	if hasUSDExtension(g.Asset) && !isUSDFile(g.Asset) {
		u.scene.warn("USD cannot refer to the asset %q, so scatter's own mesh stands in for it; take @, ` and control characters out of its path", g.Asset)
	}
	physics, err := u.scene.physicsOf(g)
	if physics != "" {
		u.line("custom asset scatter:physics = @./%s@", physics)
	}
	return err
}

// writeAsset refers to the game's own copy from a prim with no type, so that the asset's root keeps its type and its transform.
func (u *usdWriter) writeAsset(asset string) {
	u.line(`def "Asset" (prepend references = @%s@) {}`, asset)
	if _, err := os.Stat(filepath.Join(filepath.Dir(u.out.path), asset)); err != nil && u.out.stream == nil && !strings.Contains(asset, ":") && asset[0] != '/' {
		u.scene.warn("the export refers to the asset %q, which is not there; put it at that path from the export's folder, or its plants will be missing", asset)
	}
}

func (u *usdWriter) writeLODs(t *thing, multiplier [3]float32) error {
	u.list("custom float[] scatter:lodFrom", "", len(t.lods), func(i int) { u.number(t.lods[i].From, 3) })
	u.line(`variantSet "LOD" = {`)
	for i, coat := range t.coats {
		u.line(`"LOD%d" {`, i)
		if err := u.writeMesh(coat, multiplier); err != nil {
			return err
		}
		u.line("}")
	}
	u.line("}")
	return nil
}

const (
	collidersName = "Colliders"
	meshPhysics   = `"PhysicsCollisionAPI", "PhysicsMeshCollisionAPI"`
)

// writeColliders writes guides, which no renderer draws.
func (u *usdWriter) writeColliders(colliders []built.Collider) error {
	if len(colliders) == 0 {
		return nil
	}
	u.open("Scope", collidersName)
	defer u.close()
	for i := range colliders {
		c := &colliders[i]
		if name := fmt.Sprintf("%s_%d", identifiers{}.add(c.Type), i+1); c.Type == built.CapsuleCollider {
			u.open("Capsule", name, `prepend apiSchemas = ["PhysicsCollisionAPI"]`)
			u.line(`uniform token axis = "Y"`)
			u.line("double radius = %v", c.Radius)
			u.line("double height = %.6g", max(c.Height-2*c.Radius, 0)) // without the caps
			u.line("float3[] extent = [(%v, %v, %[1]v), (%[3]v, %v, %[3]v)]", -c.Radius, -c.Height/2, c.Radius, c.Height/2)
			middle := u.scene.middleOf(c)
			u.line("double3 xformOp:translate = (%v, %v, %v)", middle.X, middle.Y, middle.Z)
			u.line(`uniform token[] xformOpOrder = ["xformOp:translate"]`)
		} else {
			m, err := u.scene.shapeOf(c)
			if err != nil {
				return err
			}
			u.open("Mesh", name, "prepend apiSchemas = ["+meshPhysics+"]")
			u.line("uniform token physics:approximation = %q", map[bool]string{true: "convexHull", false: "none"}[c.Type == built.HullCollider])
			u.writeVertices(m)
			u.writeFaces(m)
		}
		u.line(`uniform token purpose = "guide"`)
		u.close()
	}
	return u.spill()
}
