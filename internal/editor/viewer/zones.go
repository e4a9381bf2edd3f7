package viewer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/zeebo/xxh3"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/editor/leveledit"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
)

// zoneState is one part of a feature, with its defaults filled in.
type zoneState struct {
	// ID is a hash of all that the zone is, so it names no other whatever happens to the file, and none once the zone is changed.
	ID         string               `json:"id"`
	Label      string               `json:"label"` // what the audit and the warnings call it
	DoorFaults []string             `json:"door_faults"`
	Feature    int                  `json:"feature"`
	Part       int                  `json:"part"`
	Geometry   *geojson.Geometry    `json:"geometry"`
	Properties leveledit.Properties `json:"properties"`
}

func describeZones(w *world.World) []zoneState {
	zones, twins, floors := []zoneState{}, map[uint64]uint64{}, floorsOf(w)
	for i, z := range w.Zones {
		part := 0
		if i > 0 && w.Zones[i-1].Feature == z.Feature {
			part = zones[i-1].Part + 1
		}
		zone := zoneState{
			Label: cmp.Or(z.Name, fmt.Sprintf("feature %d", z.Feature+1)), DoorFaults: doorFaults(w, &z, floors),
			Feature: z.Feature, Part: part, Geometry: geojson.NewGeometry(z.Geometry), Properties: propertiesOf(w, &z),
		}
		content, _ := json.Marshal([]any{zone.Geometry, zone.Properties}) // all of it was read from JSON
		hash := xxh3.Hash(content)
		zone.ID = fmt.Sprintf("%016x-%d", hash, twins[hash])
		twins[hash]++
		zones = append(zones, zone)
	}
	return zones
}

// propertiesOf returns the keys of every kind of zone, and the values that z has for them.
func propertiesOf(w *world.World, z *world.Zone) leveledit.Properties {
	properties := leveledit.Properties{}
	for _, declared := range keys.Zones {
		for _, key := range declared.Keys {
			if _, has := properties[key.Name]; !has || declared.Kind == z.Kind {
				properties[key.Name] = key.Value(z)
			}
		}
	}
	// The loader reads these itself, so the tables do not know their fields.
	maps.Copy(properties, leveledit.Properties{
		"kind": z.Kind, "name": z.Name, "layer": z.Layer, "plants": z.Plants, "floor_height": z.FloorHeight, "doors": z.Doors,
		"material": w.Materials[z.Material].Name,
	})
	if z.Fire.Weapon != nil {
		properties["weapon"] = z.Fire.Weapon.Name
	}
	return properties
}

// zoneEdit adds a zone if it names none, by its ID or by its feature, and otherwise changes or deletes one.
type zoneEdit struct {
	ID         string               `json:"id"`
	Feature    *int                 `json:"feature"`
	Part       int                  `json:"part"`
	ZonesSum   string               `json:"zones_sum"`
	Delete     bool                 `json:"delete"`
	Geometry   *shape               `json:"geometry"`
	Properties leveledit.Properties `json:"properties"`
}

// shape is a point, a line, a polygon or several without holes, each as a list of runs of points.
type shape struct {
	Type  string      `json:"type"`
	Rings orb.Polygon `json:"rings"`
}

func (s *shape) geometry() (orb.Geometry, error) {
	switch {
	case s == nil:
		return nil, nil
	case len(s.Rings) == 0 || slices.ContainsFunc(s.Rings, func(r orb.Ring) bool { return len(r) == 0 }):
		return nil, badRequest("the geometry has no points")
	case s.Type == "Point":
		return s.Rings[0][0], nil
	case s.Type == "LineString":
		return orb.LineString(s.Rings[0]), nil
	case s.Type != "Polygon" && s.Type != "MultiPolygon":
		return nil, badRequest("a geometry is a Point, a LineString, a Polygon or a MultiPolygon")
	}
	var several orb.MultiPolygon
	for i, ring := range s.Rings {
		s.Rings[i] = append(ring, ring[0])
		several = append(several, s.Rings[i:i+1])
	}
	if s.Type == "MultiPolygon" {
		return several, nil
	}
	return s.Rings, nil
}

func (z *zoneEdit) apply(s *Session, e *leveledit.Edit) (string, error) {
	geometry, err := z.Geometry.geometry()
	if err != nil {
		return "", err
	}
	if err := z.checkProperties(); err != nil {
		return "", err
	}
	if z.ID != "" {
		zones := s.publisher.now().Level.Zones
		i := slices.IndexFunc(zones, func(zone zoneState) bool { return zone.ID == z.ID })
		if i < 0 {
			return "", fmt.Errorf("%s: %w", filepath.Base(s.world.Source.Zones), leveledit.ErrChanged)
		}
		z.Feature, z.Part, z.ZonesSum = &zones[i].Feature, zones[i].Part, zonesSum(s.world, s.seen)
	}
	// A seed zone with the level's own freezes what grows there.
	if seed, given := z.Properties["seed"]; seed == nil && (given || z.Properties["kind"] == string(world.SeedZone)) {
		z.Properties["seed"] = s.world.Seed
	}
	switch {
	case z.Feature == nil && geometry == nil:
		return "", badRequest("a new zone needs a geometry")
	case z.Feature == nil:
		return "draw a zone", e.AddZone(geometry, z.Properties)
	case z.ZonesSum != zonesSum(s.world, s.seen):
		return "", fmt.Errorf("%s: %w", s.world.Source.Zones, leveledit.ErrChanged)
	case z.Geometry != nil && z.Geometry.Type == "MultiPolygon":
		return "", badRequest("a zone is changed a part at a time")
	case z.Delete:
		return "delete a zone", e.DeleteZone(*z.Feature, z.Part)
	}
	return "change a zone", e.ChangeZone(*z.Feature, z.Part, geometry, z.Properties)
}

// ids finds the zone in the level as it is now.
func (z *zoneEdit) ids(w *world.World) []string {
	for _, zone := range slices.Backward(describeZones(w)) {
		if !z.Delete && (z.Feature == nil || zone.Feature == *z.Feature && zone.Part == z.Part) {
			return []string{zone.ID}
		}
	}
	return nil
}

// checkProperties leaves the values' meaning to the loader.
func (z *zoneEdit) checkProperties() error {
	known := propertiesOf(new(world.World), new(world.Zone))
	for key := range z.Properties {
		if _, ok := known[key]; !ok {
			return badRequest("a zone has no property %q", diag.Short(key))
		}
	}
	return nil
}
