package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/refractor"
	"github.com/scatter/scatter/internal/refractor/notation"
	"github.com/scatter/scatter/mesh"
)

// gameOutput writes a level folder.
type gameOutput struct {
	*output
	side       float64 // the game's world is square
	lift       float64 // and its ground is never below 0
	geometries map[species]*geometry
	madeLows   map[*world.Model]*mesh.Mesh
	digestOf   map[*mesh.Mesh][16]byte
	digests    map[string][16]byte // of meshes, by name in lower case
	textures   map[textureKey]string
	onAtlas    map[*mesh.Mesh]*mesh.Mesh // the undergrowth's meshes, mapped onto its one texture
	templates  map[string]string         // each one's geometry, by its name in lower case
	meshNames  []string                  // as they were written
	trees      []string                  // the geometries that count as trees when placed by hand
}

// ToRefractor converts a level that was loaded from a level.toml.
func ToRefractor(level *world.World) (*Result, error) {
	w := level.Clone()
	w.Layers = slices.DeleteFunc(w.Layers, func(l *world.Layer) bool { return !l.IsStandard() })
	if len(w.Layers) == 0 {
		return nil, diag.Errorf(diag.Pos{File: w.Source.Level}, "the game has only overgrowth and undergrowth, and the level has neither; make one of its layers [overgrowth]")
	}
	o := &gameOutput{
		output: newOutput(w), side: max(w.SizeX, w.SizeZ),
		geometries: map[species]*geometry{}, madeLows: map[*world.Model]*mesh.Mesh{},
		digestOf: map[*mesh.Mesh][16]byte{}, digests: map[string][16]byte{grassName: {}}, templates: map[string]string{},
		textures: map[textureKey]string{}, onAtlas: map[*mesh.Mesh]*mesh.Mesh{},
	}
	for _, layer := range level.Layers {
		o.loseIf(!layer.IsStandard(), "the layer %q, with all its plants: the game has only overgrowth and undergrowth", layer.Name)
	}
	o.writeGround()
	sun := w.Sun.Direction
	o.writeText(refractor.SunFile, "sky.sunLightDirectionVec "+vector(sun.X, sun.Y, sun.Z)+"\n")
	for _, layer := range w.Layers {
		o.writeLayer(layer)
	}
	o.writeObjects()
	o.writeTemplates()
	o.listLevelLosses()
	return o.result()
}

func (o *gameOutput) writeText(name, text string) {
	o.Files[name] = []byte(strings.ReplaceAll(text, "\n", "\r\n"))
}

var number = notation.FormatNumber

func vector(x, y, z float64) string { return number(x) + "/" + number(y) + "/" + number(z) }

// writeObjects writes StaticObjects.con, and the list of what counts as a tree in it.
func (o *gameOutput) writeObjects() {
	var text strings.Builder
	create := func(geometry string, at geom.Vec3, yaw, pitch, roll, scale, stretch float64) {
		fmt.Fprintf(&text, "Object.create %s\nObject.absolutePosition %s\nObject.rotation %s\n", o.templateOf(geometry), vector(at.X, at.Y+o.lift, at.Z), vector(yaw, pitch, roll))
		if scale != 1 || stretch != 1 {
			fmt.Fprintf(&text, "Object.geometry.scale %s\n", vector(scale*stretch, scale, scale))
		}
		text.WriteString("\n")
	}
	for _, layer := range o.Layers {
		for _, p := range layer.Placements {
			g := o.geometryOf(layer, &layer.Entries[p.Entry])
			if layer.Traits.Game.TakesTrees && p.Origin == world.Manual && !slices.Contains(o.trees, g.highName) {
				o.trees = append(o.trees, g.highName)
			}
			at := geom.Vec3{X: p.X, Y: p.Y, Z: p.Z}
			if p.OnGround {
				at.Y -= layer.Entries[p.Entry].Sink.Metres
			}
			turn := [3]float64{p.Yaw, p.Pitch, p.Roll}
			if p.Lean != [2]float64{} {
				turn = refractor.Angles(p.Rotation())
			}
			create(g.highName, at, turn[0], turn[1], turn[2], p.Scale, p.Stretch)
			o.loseIf(p.Lean != [2]float64{}, "lean as a key of manual plants: it is folded into their rotation")
			o.loseIf(p.Variant > 0, "the variant of manual plants: each has its plant's own mesh")
			o.loseIf(p.Tint != nil, "the tint of manual plants")
			o.loseIf(p.ID != "", "the ids of manual plants")
			o.loseIf(p.Origin == world.Row, "rows and rooms: what they lay is written as static objects")
			o.loseIf(p.Origin == world.Manual && !layer.Traits.Game.TakesTrees, "manual undergrowth: it is written as static objects")
		}
	}
	for _, object := range o.Objects {
		create(o.objectMesh(object), object.At, object.Yaw, object.Pitch, object.Roll, object.Scale, 1)
	}
	o.writeText(refractor.ObjectsFile, text.String())

	list := "<WRAPPER_TREE VERS = \"1.1\">\n\t<types>\n"
	for _, name := range o.trees {
		list += fmt.Sprintf("\t\t<%s geometryName = \"%[1]s\"></%[1]s>\n", name)
	}
	o.writeText(refractor.TreeListFile, list+"\t</types>\n</WRAPPER_TREE>\n")
}

func (o *gameOutput) listLevelLosses() {
	for _, field := range o.Fields[min(len(world.BuiltInFields()), len(o.Fields)):] {
		o.loseAmong("fields", field.Name)
	}
	zones := map[world.ZoneKind]int{}
	for _, zone := range o.Zones {
		zones[zone.Kind]++
	}
	for _, zone := range o.Zones {
		painted := zone.Kind == world.PaintZone && !slices.ContainsFunc(o.Layers, func(l *world.Layer) bool { return l.Sampler == world.Classic })
		if !painted {
			o.loseAmong("zones", count(zones[zone.Kind], string(zone.Kind)+" zone"))
		}
	}
	o.loseIf(len(o.Removals) > 0, "remove: %s of automatic plants", count(len(o.Removals), "removal"))
	o.loseIf(len(o.Objects) > 0, "the objects' footprints: the game's plants grow through buildings")
	for _, key := range keys.Level.Set(o.World, notInGame) {
		switch key {
		case "name": // the folder's
		case "seed":
			o.lose("seed: the game's layout depends on the cell alone")
		default:
			o.lose("%s, which the game has no place for", key)
		}
	}
	o.loseIf(len(o.Weapons) > 0, "weapons, which are only for a trial")
	o.loseIf(o.Wind != nil, "wind, which the game has no place for")
	for i := range o.Objects {
		o.loseColliders(o.Objects[i].File, o.Objects[i].Name)
		for _, key := range keys.ExtrasSet(&o.Objects[i].Extras) {
			o.loseAmong("keys of objects that the game has no place for", key)
		}
	}
	o.loseIf(o.ColorMap != nil, "color_map: the game's ground has textures of its own")
	o.loseIf(keys.Sun.Set(&o.Sun, notInGame) != nil, "the sun's shadow and texel")
	o.loseIf(len(o.Audit.Vehicles) > 0 || keys.Audit.Set(&o.Audit, notInGame) != nil, "audit: the vehicles and limits")
	for i, material := range world.DefaultMaterials() {
		if own := o.Materials[i].Name; own != "" && !strings.EqualFold(own, material.Name) {
			o.loseAmong("the materials' names and colours, which the game fixes by index", fmt.Sprintf("%q becomes %s", own, material.Name))
		}
	}
}

func (o *gameOutput) loseColliders(file *world.MeshFile, name string) {
	if file != nil && file.Colliders != nil {
		o.loseAmong("the collider nodes in meshes' files", name)
	}
}

func notInGame(key *keys.About) bool { return !key.InGame }
