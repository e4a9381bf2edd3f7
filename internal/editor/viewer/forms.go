package viewer

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/scatter/scatter/internal/editor/leveledit"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
)

// formField is a key as the page offers it. page/editor/form.js makes its control.
type formField struct {
	keys.About
	Value   any  `json:"value"`   // the layer's, or what a new zone starts with
	Default any  `json:"default"` // shown in an empty field
	Slider  bool `json:"slider,omitempty"`

	Start   any         `json:"start,omitempty"`   // the example, as a value
	Fields  []formField `json:"fields,omitempty"`  // of a table, or of each in a list
	Meshes  bool        `json:"meshes,omitempty"`  // it names a mesh
	Borrows bool        `json:"borrows,omitempty"` // a new table starts with its plant's value
	Nothing string      `json:"nothing,omitempty"` // what an empty list means, if that is not the default
}

// scriptForm lists the keys of a layer's script that can be tried.
func scriptForm(w *world.World, layer *world.Layer) (form []formField) {
	for _, key := range keys.Script {
		if !leveledit.CanTune(layer, &key.About) {
			continue
		}
		f := formField{About: key.About, Value: key.Value(layer), Slider: key.Name == leveledit.ViewDistance}
		if key.Name == leveledit.Density {
			f.Value, f.Range.Max, f.Slider = leveledit.AskedDensity(layer), leveledit.MostDensity(layer), true
		}
		if key.Name == "avoid" { // a layer does not keep it
			f.Choices, f.Nothing = choicesOf(w, layer, "plant", key.Name), "nothing"
			f.Value = leveledit.ScriptValue(layer, key.Name)
		}
		if key.Name == "wind" { // nor this
			f.Fields, f.Start, f.Value = tableForm(w, layer, swayTable), leveledit.ValueOf(key.Example), leveledit.ScriptValue(layer, key.Name)
		}
		form = append(form, f)
	}
	return form
}

// zoneForm is a kind of zone as the page offers it.
type zoneForm struct {
	Kind   world.ZoneKind `json:"kind"`
	Help   string         `json:"help"`
	Shapes []string       `json:"shapes"`
	Fields []formField    `json:"fields"`
	Lacks  string         `json:"lacks,omitempty"` // what the level must have before one can be drawn
}

// zoneForms lists the kinds of zone. A key that names a part of the level has the level's own for its choices.
func zoneForms(w *world.World, rowStyles, roomStyles []string) (forms []zoneForm) {
	for _, declared := range keys.Zones {
		form := zoneForm{Kind: declared.Kind, Help: declared.Help, Shapes: declared.Shapes, Fields: []formField{{About: keys.ZoneName}}}
		styles, table := roomStyles, "room style"
		if declared.Kind == world.RowZone {
			styles, table = rowStyles, "row style"
		}
		for _, key := range declared.Keys {
			f := zoneField(&key)
			switch key.Name {
			case "layer":
				f.Form, f.Choices, f.Default = keys.Choice, layerNames(w), "all"
			case "plants":
				f.Choices, f.Default = speciesNames(w.Layers...), "all"
			case "material":
				if f.Form, f.Choices, f.Value = keys.Choice, materialNames(w), nil; len(f.Choices) > 0 {
					f.Value = f.Choices[len(f.Choices)-1]
				} else {
					form.Lacks = "material"
				}
			case "weapon":
				f.Form, f.Value = keys.Choice, nil
				for i := range w.Weapons {
					f.Choices, f.Value = append(f.Choices, w.Weapons[i].Name), w.Weapons[0].Name
				}
				if f.Choices == nil {
					form.Lacks = "weapon"
				}
			case "seed":
				f.Value, f.Default = nil, fmt.Sprint(w.Seed)
			case "factor": // a density zone needs this or keep
				f.Value = 2
			case "style":
				if f.Form, f.Choices = keys.Choice, distinct(styles); len(styles) > 0 {
					f.Value = styles[0]
				} else {
					form.Lacks = table
				}
			}
			form.Fields = append(form.Fields, f)
		}
		forms = append(forms, form)
	}
	return forms
}

// zoneField starts a required key at its example, and leaves any other to its default.
func zoneField(key *keys.Key[world.Zone]) formField {
	f := formField{About: key.About}
	if key.Required {
		_ = json.Unmarshal([]byte(key.Example), &f.Value) // one that is no JSON starts empty
	} else {
		f.Default = key.Default(new(world.Zone))
	}
	return f
}

func materialNames(w *world.World) (names []string) {
	for _, material := range w.Materials {
		if material.Name != "" {
			names = append(names, material.Name)
		}
	}
	return names
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
