package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/builtin/flora"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/editor/leveledit"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
)

const builtin = "builtin:"

// tableEdit changes a species, a row or room style, a field or a vehicle.
type tableEdit struct {
	Do     string           `json:"do"` // add, set, copy, rename or remove
	Kind   leveledit.Kind   `json:"kind"`
	Layer  string           `json:"layer"`
	ID     string           `json:"id"`
	Name   string           `json:"name"`
	Values leveledit.Values `json:"values"` // to set; null takes a key out

	result leveledit.Table
}

func (t *tableEdit) list(w *world.World) (l leveledit.List, err error) {
	var layer *world.Layer
	if t.Kind.InScript() {
		if layer, err = layerNamed(w, t.Layer); err != nil {
			return l, err
		}
	}
	return leveledit.ListOf(w, t.Kind, layer)
}

func (t *tableEdit) apply(s *Session, e *leveledit.Edit) (string, error) {
	l, err := t.list(s.world)
	if err != nil {
		return "", err
	}
	var old leveledit.Table
	if t.Do != "add" {
		if old, err = e.Table(l, t.ID); err != nil {
			return "", err
		}
	}
	t.Name = strings.TrimSpace(t.Name)
	if err := cmp.Or(checkValues(string(t.Kind), t.Values, old.Values), t.checkName(e, l, old)); err != nil {
		return "", err
	}
	switch {
	case t.Do == "add":
		t.result, err = t.add(s.world, e, l)
	case t.Do == "set":
		t.result, err = e.SetTable(l, old, t.Values)
	case t.Do == "copy":
		t.result, err = e.AddTable(l, t.Name, old.Values, &old)
	case t.Do == "rename" && t.Kind == leveledit.Plant:
		t.result, err = e.RenameSpecies(l, old, t.Name)
	case t.Do == "remove" && t.Kind == leveledit.Plant:
		err = e.RemovePlant(l, old)
	case t.Do == "remove":
		err = e.RemoveTable(l, old)
	default:
		err = badRequest("a %s cannot be asked to %q", t.Kind, diag.Short(t.Do))
	}
	if err == nil && (t.Kind == leveledit.Row || t.Kind == leveledit.Room) {
		err = addPieces(s.world, e, l.Layer, t.result.Values)
	}
	return strings.Replace(t.Do, "set", "change", 1) + " " + diag.Short(cmp.Or(old.Name, t.Name)), err
}

func (t *tableEdit) ids(*world.World) []string { return []string{t.result.ID} }

// checkName keeps a new name from joining a species or hiding a style by chance.
func (t *tableEdit) checkName(e *leveledit.Edit, l leveledit.List, old leveledit.Table) error {
	if t.Do == "set" || t.Do == "remove" {
		return nil
	}
	tables, err := e.Tables(l)
	if t.Name == "" {
		return fmt.Errorf("give the %s a name", t.Kind)
	}
	for _, other := range tables {
		if strings.EqualFold(other.Name, t.Name) && (t.Do != "rename" || other.Name != old.Name) {
			return fmt.Errorf("there is already a %s called %q; choose another name", t.Kind, diag.Short(other.Name))
		}
	}
	return err
}

// checkValues leaves the values' meaning to the loader, but lets no request name a file outside the level's folders.
func checkValues(table string, values, old leveledit.Values) error {
	declared := keys.Tables()[table]
	for name, value := range values {
		i := slices.IndexFunc(declared, func(key keys.About) bool { return key.Name == name })
		if i < 0 {
			return badRequest("a %s has no key %q", diag.Short(table), diag.Short(name))
		}
		if form := declared[i].Form; form != keys.File && form != keys.Other || reflect.DeepEqual(value, old[name]) {
			continue
		}
		if long := within[int64](old[name]); len(long) > 0 && value != nil {
			return fmt.Errorf("%s holds %d, which a browser would round; edit the file", name, long[0])
		}
		for _, text := range within[string](value) {
			path := strings.ReplaceAll(text, `\`, "/")
			outside := filepath.VolumeName(path) != "" || strings.HasPrefix(path, "/") || slices.Contains(strings.Split(path, "/"), "..")
			if outside && !slices.Contains(within[string](old[name]), text) {
				return fmt.Errorf("%q is outside the level's folders; add its folder to mesh_dirs in level.toml, or copy it here", diag.Short(text))
			}
		}
	}
	return nil
}

// within lists the strings, or the like, in a value.
func within[T any](value any) (found []T) {
	switch value := value.(type) {
	case T:
		return []T{value}
	case []any:
		for _, item := range value {
			found = append(found, within[T](item)...)
		}
	case leveledit.Values:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(found, within[T](value[key])...)
		}
	}
	return found
}

// add starts a table as something that already shows, made of built-in pieces if it needs any.
func (t *tableEdit) add(w *world.World, e *leveledit.Edit, l leveledit.List) (leveledit.Table, error) {
	values := leveledit.Values{}
	switch t.Kind {
	case leveledit.Row:
		values = leveledit.Values{"modules": []any{"fence_2m", "fence_3m"}, "corner": "post"}
	case leveledit.Room:
		walls := leveledit.Values{"modules": []any{"wall_1m", "wall_2m", "wall_window"}, "corner": "pillar"}
		values = leveledit.Values{"floor": []any{"planks"}, "walls": t.Name + " walls"}
		rows, _ := leveledit.ListOf(w, leveledit.Row, l.Layer)
		if _, err := e.Table(rows, t.Name+" walls"); errors.Is(err, leveledit.ErrChanged) {
			if _, err = e.AddTable(rows, t.Name+" walls", walls, nil); err == nil {
				err = addPieces(w, e, l.Layer, walls)
			}
			if err != nil {
				return leveledit.Table{}, err
			}
		}
	case leveledit.Vehicle:
		values["width"] = 3.0
	}
	maps.Copy(values, t.Values)
	if t.Kind == leveledit.Field && values["map"] == "" {
		values["map"] = e.NewFieldMap(t.Name)
	}
	return e.AddTable(l, t.Name, values, nil)
}

// addPieces adds the built-ins that a style names and its script lacks, as plants that grow nowhere by themselves.
func addPieces(w *world.World, e *leveledit.Edit, layer *world.Layer, style leveledit.Values) error {
	l, _ := leveledit.ListOf(w, leveledit.Plant, layer)
	for _, name := range within[string]([]any{style["modules"], style["corner"], style["floor"], style["dressing"]}) {
		plants, err := e.Tables(l)
		if slices.Contains(flora.Names(), name) && !slices.ContainsFunc(plants, func(t leveledit.Table) bool { return strings.EqualFold(t.Name, name) }) {
			_, err = e.AddTable(l, name, leveledit.Values{"mesh": builtin + name, "on": []any{}}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// layerEdit adds a layer, with its first species.
type layerEdit struct {
	Name  string           `json:"name"`
	Like  string           `json:"like"`
	Plant leveledit.Values `json:"plant"`
}

func (l *layerEdit) apply(s *Session, e *leveledit.Edit) (string, error) {
	if err := checkValues("plant", l.Plant, nil); err != nil || l.Plant["name"] == nil {
		return "", cmp.Or(err, badRequest("a new layer needs a plant"))
	}
	twin := s.world.Layers[max(slices.IndexFunc(s.world.Layers, func(layer *world.Layer) bool { return layer.Traits.Name == l.Like }), 0)]
	return "add the layer " + diag.Short(l.Name), e.AddLayer(strings.TrimSpace(l.Name), l.Like, l.Plant, twin)
}

// reseeding gives the level a seed that neither it nor any of its seed zones has.
type reseeding struct{}

func (reseeding) apply(s *Session, e *leveledit.Edit) (string, error) {
	seed := s.world.Seed + 1
	for slices.ContainsFunc(s.world.Zones, func(z world.Zone) bool { return z.Kind == world.SeedZone && z.Seed == seed }) {
		seed++
	}
	return "reseed", e.Reseed(seed)
}

// tableState is a table as it is typed, and what the keys that it leaves out come to.
type tableState struct {
	leveledit.Table
	Defaults leveledit.Values `json:"defaults,omitempty"`
}

// describeTables returns nil for a list that the editor cannot change.
func describeTables(w *world.World, kind leveledit.Kind, layer *world.Layer) (tables []tableState) {
	l, err := leveledit.ListOf(w, kind, layer)
	if err != nil {
		return nil
	}
	tables = []tableState{}
	for i, t := range l.Read() {
		tables = append(tables, tableState{Table: t})
		if kind == leveledit.Plant && i < len(layer.Entries) { // these are measured
			tables[i].Defaults = leveledit.Values{"radius": layer.Entries[i].Radius, "trunk_radius": layer.Entries[i].TrunkRadius}
		}
	}
	return tables
}
