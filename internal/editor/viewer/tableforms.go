package viewer

import (
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/builtin/flora"
	"github.com/scatter/scatter/internal/editor/leveledit"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
)

// swayTable declares the key wind of a script or a plant. The table called wind is the level's.
const swayTable = "sway"

// tableForm lists the keys of a kind of table, from their declarations. A key that names a part of the level has the level's
// own for its choices, and one whose value is a declared table, or a list of them, has that table's form.
// layer is nil for a table of level.toml.
func tableForm(w *world.World, layer *world.Layer, table string) (form []formField) {
	declared, defaults := keys.Tables(), defaultsOf(layer, table)
	for _, about := range declared[table] {
		if layer != nil && about.PoissonOnly && layer.Sampler == world.Classic {
			continue
		}
		f := formField{About: about, Default: defaults[about.Name], Start: leveledit.ValueOf(about.Example)}
		if f.Choices = append(f.Choices, choicesOf(w, layer, table, about.Name)...); f.Form == keys.Text && f.Choices != nil {
			f.Form = keys.Choice
		}
		parts := []string{about.Name, strings.TrimSuffix(about.Name, "s")}
		if about.Name == "wind" && layer != nil {
			parts = []string{swayTable}
		} else if about.Name == "substance" { // it names some, and the table of that name defines one
			parts = nil
		}
		for _, part := range parts {
			if about.Form == keys.Other && declared[part] != nil && part != table {
				f.Fields = tableForm(w, layer, part)
			}
		}
		switch table + "." + about.Name {
		case "plant.on":
			f.Default, f.Nothing = "every material", "nowhere"
		case "plant.avoid":
			f.Default, f.Nothing = "as the script", "nothing"
		case "field.layer":
			f.Default = "the first"
		case "plant.mesh", "variant.mesh", "plant.low", "variant.low", "lod.mesh":
			f.Meshes, f.Required, f.Borrows = true, f.Required && table == "plant", table == "lod"
		}
		form = append(form, f)
	}
	return form
}

func defaultsOf(layer *world.Layer, table string) leveledit.Values {
	defaults := leveledit.Values{}
	switch table {
	case "plant":
		addDefaults(defaults, keys.Plant, world.Entry{})
		addDefaults(defaults, keys.Mesh, keys.MeshOptions{Traits: layer.Traits})
	case "variant":
		defaults["weight"] = 1
	case "room":
		addDefaults(defaults, keys.Room, world.RoomStyle{})
	case "vehicle":
		addDefaults(defaults, keys.Vehicle, world.Vehicle{})
	}
	return defaults
}

func addDefaults[T any](defaults leveledit.Values, table keys.Table[T], of T) {
	for _, key := range table {
		// A default that no file could hold, such as a height of 0, stands for none.
		value := key.Default(&of)
		if number, is := value.(float64); !key.Required && (!is || number >= key.Range.Min) {
			defaults[key.Name] = value
		}
	}
}

func choicesOf(w *world.World, layer *world.Layer, table, key string) (names []string) {
	switch table + "." + key {
	case "plant.on", "field.material":
		return materialNames(w)
	case "plant.avoid", "field.layer":
		return slices.DeleteFunc(layerNames(w), func(name string) bool { return layer != nil && name == layer.Name })
	case "field.plant", "field.canopy":
		return append(layerNames(w), speciesNames(w.Layers...)...)
	case "field.zone":
		for i := range w.Zones {
			names = append(names, w.Zones[i].Name)
		}
		return slices.DeleteFunc(distinct(names), func(name string) bool { return name == "" })
	case "row.modules", "row.corner", "room.floor", "dressing.plant":
		return distinct(append(speciesNames(layer), flora.Names()...))
	case "room.walls":
		for _, row := range layer.Rows {
			names = append(names, row.Name)
		}
	}
	return names
}

func layerNames(w *world.World) (names []string) {
	for _, layer := range w.Layers {
		names = append(names, layer.Name)
	}
	return names
}

func speciesNames(layers ...*world.Layer) (names []string) {
	for _, layer := range layers {
		for i := range layer.Entries {
			names = append(names, layer.Entries[i].Name)
		}
	}
	return distinct(names)
}

// listState is the tables of one kind in one file, and their form. Tables is nil if the editor cannot change them.
type listState struct {
	Form   []formField  `json:"form"`
	Tables []tableState `json:"tables"`
}

func describeLists(w *world.World, layer *world.Layer, kinds ...leveledit.Kind) map[leveledit.Kind]listState {
	lists := map[leveledit.Kind]listState{}
	for _, kind := range kinds {
		lists[kind] = listState{tableForm(w, layer, string(kind)), describeTables(w, kind, layer)}
	}
	return lists
}
