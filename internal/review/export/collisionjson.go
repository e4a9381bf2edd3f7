package export

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

// shapeWriter writes colliders as JSON, one a line. docs/export.md specifies it.
type shapeWriter struct {
	textWriter
	scene  *scene
	count  int
	meshes []*mesh.Mesh
	places map[built.File]int // in meshes
}

func writeCollisionJSON(s *scene, out *output) error {
	return out.writeMain(func(to io.Writer) error {
		w := &shapeWriter{textWriter: textWriter{w: to}, scene: s, places: map[built.File]int{}}
		w.text(`{"version":1,"shapes":[`)
		for _, group := range s.bodyGroups() {
			described := map[*built.InGame][]byte{}
			err := group.bodies(func(b *body) (err error) {
				if described[b.InGame] == nil {
					described[b.InGame], err = w.describe(group.layer, b)
				}
				for i := 0; i < len(b.Colliders) && err == nil; i++ {
					err = w.writeShape(b, &b.Colliders[i], described[b.InGame])
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		w.text("\n],\"meshes\":[")
		for i, m := range w.meshes {
			w.next(i)
			w.text(`{"points":`)
			w.points(m.Positions, geom.Identity)
			w.text(`,"triangles":`)
			w.json(m.Parts[0].Indices)
			w.char('}')
			_ = w.spill() // the error sticks
		}
		w.text("\n]}\n")
		return w.flush()
	})
}

// describe returns the fields that all bodies of a kind share, with no braces around them.
func (w *shapeWriter) describe(layer *built.Layer, b *body) ([]byte, error) {
	var fields struct {
		Layer  string `json:"layer,omitempty"`
		Object string `json:"object,omitempty"`
		extras
	}
	var err error
	if fields.extras, err = w.scene.extrasOf(b.InGame); err != nil {
		return nil, err
	}
	if layer == nil {
		fields.Object = cmp.Or(b.name, "object")
	} else {
		fields.Layer, fields.Plant, fields.Variant = layer.Name, b.kind.Name, b.kind.Variant
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return text[1 : len(text)-1], nil
}

func (w *shapeWriter) writeShape(b *body, c *built.Collider, described []byte) error {
	p := w.scene.inWorld(b.placement)
	t := p.transform()
	w.next(w.count)
	w.count++
	w.text(`{"id":`)
	w.json(b.id)
	w.text(`,"type":`)
	w.json(c.Type)
	w.field("at", 4, p.at.X, p.at.Y, p.at.Z)
	switch c.Type {
	case built.CapsuleCollider:
		middle := t.Point(w.scene.middleOf(c))
		w.text(`,"radius":`)
		w.number(c.Radius*p.scale.Y, 4)
		w.text(`,"height":`)
		w.number(c.Height*p.scale.Y, 4)
		w.field("center", 4, middle.X, middle.Y, middle.Z)
		w.field("rotation", 6, p.rotation[:]...)
	default:
		m, err := w.scene.shapeOf(c)
		if err != nil {
			return err
		}
		if t.Origin = (geom.Vec3{}); c.Type == built.HullCollider {
			w.text(`,"points":`)
			w.points(m.Positions, t)
			break
		}
		if _, known := w.places[c.Mesh]; !known {
			w.places[c.Mesh], w.meshes = len(w.meshes), append(w.meshes, m)
		}
		w.printf(`,"mesh":%d`, w.places[c.Mesh])
		w.field("rotation", 6, p.rotation[:]...)
		w.field("scale", 6, p.scale.X, p.scale.Y, p.scale.Z)
	}
	w.printf(",%s}", described)
	return w.spill()
}

// next starts the line of an array's element i.
func (w *shapeWriter) next(i int) {
	if i > 0 {
		w.char(',')
	}
	w.char('\n')
}

// json takes strings and lists of integers, which cannot fail.
func (w *shapeWriter) json(value any) {
	text, _ := json.Marshal(value)
	w.buffer = append(w.buffer, text...)
}

func (w *shapeWriter) field(name string, decimals int, values ...float64) {
	w.printf(",%q:[", name)
	w.numbers(',', decimals, values...)
	w.char(']')
}

func (w *shapeWriter) points(points [][3]float32, t geom.Transform) {
	w.char('[')
	for i, point := range points {
		if i > 0 {
			w.char(',')
		}
		p := t.Point(geom.From32(point))
		w.char('[')
		w.numbers(',', 4, p.X, p.Y, p.Z)
		w.char(']')
	}
	w.char(']')
}
