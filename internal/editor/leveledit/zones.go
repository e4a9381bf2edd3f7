package leveledit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"github.com/scatter/scatter/internal/format/document"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
)

// Properties are a feature's. A value is a []string, or as encoding/json decodes one; nil clears one.
type Properties map[string]any

const newZones = "{\n  \"type\": \"FeatureCollection\",\n  \"features\": []\n}\n"

// AddZone appends a feature to the level's zones file, and makes one if there is none.
// Of AddZone, ChangeZone and DeleteZone, call one in an Edit.
func (e *Edit) AddZone(geometry orb.Geometry, properties Properties) (err error) {
	path := e.world.Source.Zones
	if e.world.Source.GameFolder {
		return refuse(e.world.Source.Level, "a Battlefield Vietnam level has no zones; run `scatter convert --to toml` first")
	} else if path == "" {
		if path, err = e.createZones(); err != nil {
			return err
		}
	}
	return e.rewriteFeatures(path, func(t *text, list document.Value) error {
		feature := fmt.Sprintf(`{"type": "Feature", "properties": {%s}, "geometry": {"type": %q, "coordinates": %s}}`,
			strings.Join(t.jsonPairs(e.inFile(properties)), ", "), geometry.GeoJSONType(), e.coordinates(geometry))
		items := slices.Collect(list.Items())
		switch {
		case list.Kind() != document.List: // the file is one bare feature
			t.insert(list.Start(), `{"type": "FeatureCollection", "features": [`+"\n")
			t.insert(list.End(), ",\n"+feature+"\n]}")
		case len(items) == 0:
			indent, _ := t.indent(list.Start())
			t.replace(list.Start(), list.End(), "[\n"+indent+"  "+feature+"\n"+indent+"]")
		default:
			t.appendItem(items[len(items)-1].Start(), items[len(items)-1].End(), feature)
		}
		return nil
	})
}

// createZones also names the frame, or the loader might ask whether a small zone is in degrees.
func (e *Edit) createZones() (path string, err error) {
	source := e.world.Source
	path, err = e.create("zones", ".geojson", []byte(newZones), "zones")
	if err != nil || source.ZonesIn != "" {
		return path, err
	}
	return path, e.SetKey(source.Level, []string{"zones_frame"}, keys.LevelFrame)
}

// ChangeZone gives one part of a feature a new shape, unless that is nil, and sets the given properties.
// Parts count from 0 through a Multi geometry or a collection. Everything else in the feature stays as it is typed.
func (e *Edit) ChangeZone(feature, part int, geometry orb.Geometry, properties Properties) error {
	return e.rewritePart(feature, part, func(t *text, _, feature document.Value, p shapePart) {
		if geometry != nil {
			t.replace(p.coordinates.Start(), p.coordinates.End(), e.coordinates(geometry, sharedThird(p.coordinates)...))
		}
		table, added := feature.Get("properties"), Properties{}
		var last document.Value
		for last = range table.Members() {
		}
		for key, value := range e.inFile(properties) {
			added[key] = value
			for member := range table.Members() {
				if strings.EqualFold(member.Key(), key) {
					t.replace(member.Start(), member.End(), t.jsonValue(value))
					delete(added, key)
				}
			}
		}
		for _, pair := range t.jsonPairs(added) {
			t.appendItem(last.KeyStart(), last.End(), pair)
		}
	})
}

// DeleteZone takes out one part of a feature, and the feature with its last part.
func (e *Edit) DeleteZone(feature, part int) error {
	return e.rewritePart(feature, part, func(t *text, list, feature document.Value, p shapePart) {
		for _, in := range append(p.within, membership{list, feature}) {
			if in.list.Len() > 1 || in.list == list && list.Kind() == document.List {
				t.deleteItem(in)
				return
			}
		}
		t.replace(0, len(t.plain), newZones)
	})
}

func (e *Edit) rewriteFeatures(path string, change func(t *text, list document.Value) error) error {
	return e.rewrite(path, func(t *text) error {
		root, err := t.parse(document.ParseJSON)
		if err != nil {
			return err
		}
		return change(t, root.Get("features").Or(root))
	})
}

func (e *Edit) rewritePart(feature, part int, change func(t *text, list, feature document.Value, p shapePart)) error {
	return e.rewriteFeatures(e.world.Source.Zones, func(t *text, list document.Value) error {
		features := slices.Collect(list.Items())
		if feature < 0 || feature >= len(features) {
			return changedElsewhere(t.path)
		}
		parts := partsOf(features[feature].Get("geometry"))
		if part < 0 || part >= len(parts) {
			return changedElsewhere(t.path)
		}
		change(t, list, features[feature], parts[part])
		return nil
	})
}

// shapePart is the coordinates of one point, line or polygon, and the lists that it is in, from the innermost.
type shapePart struct {
	coordinates document.Value
	within      []membership
}

type membership struct{ list, item document.Value }

// partsOf leaves out empty parts, as the loader does.
func partsOf(geometry document.Value) (parts []shapePart) {
	if geometry.IsEmptyGeometry() {
		return nil
	}
	list := geometry.Get("geometries")
	for item := range list.Items() {
		for _, part := range partsOf(item) {
			part.within = append(part.within, membership{list, item})
			parts = append(parts, part)
		}
	}
	if list.Given() {
		return parts
	}
	list = geometry.Get("coordinates")
	if !strings.HasPrefix(strings.ToLower(geometry.Get("type").Text("")), "multi") {
		return []shapePart{{coordinates: list}}
	}
	for item := range list.Items() {
		if !item.IsEmptyGeometry() {
			parts = append(parts, shapePart{item, []membership{{list, item}}})
		}
	}
	return parts
}

// appendItem adds to a JSON list or object after its last item, on a line of its own if that has one.
func (t *text) appendItem(lastStart, lastEnd int, item string) {
	if indent, first := t.indent(lastStart); first {
		t.insert(lastEnd, ",\n"+indent+item)
	} else {
		t.insert(lastEnd, ", "+item)
	}
}

func (t *text) deleteItem(in membership) {
	items := slices.Collect(in.list.Items())
	switch i := slices.Index(items, in.item); {
	case i > 0:
		t.replace(items[i-1].End(), in.item.End(), "")
	case len(items) > 1:
		t.replace(in.item.Start(), items[1].Start(), "")
	default:
		t.replace(in.list.Start(), in.list.End(), "[]")
	}
}

// jsonPairs puts kind and name first.
func (t *text) jsonPairs(properties Properties) (pairs []string) {
	rank := map[string]int{"kind": -2, "name": -1}
	keys := slices.Sorted(maps.Keys(properties))
	slices.SortStableFunc(keys, func(a, b string) int { return rank[a] - rank[b] })
	for _, key := range keys {
		if value := properties[key]; value != nil {
			pairs = append(pairs, t.quote(key)+": "+t.jsonValue(value))
		}
	}
	return pairs
}

func (t *text) jsonValue(value any) string { return t.literalWith(": ", value) }

func list[T any](items []T, write func(T) string) string {
	var written []string
	for _, item := range items {
		written = append(written, write(item))
	}
	return "[" + strings.Join(written, ", ") + "]"
}

// coordinates writes a point, a line or polygons, with third after each point's x and z.
func (e *Edit) coordinates(geometry orb.Geometry, third ...float64) string {
	point := func(p orb.Point) string { return list(append(e.toFile(p), third...), number) }
	switch geometry := geometry.(type) {
	case orb.Point:
		return point(geometry)
	case orb.LineString:
		return list(geometry, point)
	case orb.Polygon:
		return list(geometry, func(ring orb.Ring) string { return list(ring, point) })
	case orb.MultiPolygon:
		return list(geometry, func(one orb.Polygon) string { return e.coordinates(one, third...) })
	}
	return "[]"
}

// toFile gives a point the coordinates of the zones file. Nine decimals are a tenth of a millimetre even in degrees.
func (e *Edit) toFile(p orb.Point) []float64 {
	if frame := e.world.Source.ZonesFrame; frame != (world.Frame{}) {
		for i, v := range frame.ToFile(p) {
			p[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'f', 9, 64), 64)
		}
	}
	return p[:]
}

// inFile is toFile for the doors among some properties.
func (e *Edit) inFile(properties Properties) Properties {
	doors, _ := properties["doors"].([]any)
	if len(doors) == 0 {
		return properties
	}
	properties, doors = maps.Clone(properties), slices.Clone(doors)
	for i, door := range doors {
		if pair, _ := door.([]any); len(pair) == 2 {
			x, isX := pair[0].(float64)
			if z, isZ := pair[1].(float64); isX && isZ {
				doors[i] = e.toFile(orb.Point{x, z})
			}
		}
	}
	properties["doors"] = doors
	return properties
}

// sharedThird returns the third coordinate if all the points have the same one, since that may be a floor's height.
func sharedThird(v document.Value) (third []float64) {
	items := slices.Collect(v.Items())
	if len(items) > 0 && items[0].Kind() != document.List {
		if len(items) < 3 {
			return nil
		}
		return []float64{items[2].Number(0, anyNumber)}
	}
	for i, item := range items {
		if own := sharedThird(item); i == 0 {
			third = own
		} else if !slices.Equal(own, third) {
			return nil
		}
	}
	return third
}
