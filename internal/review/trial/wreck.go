package trial

import (
	"math"
	"slices"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/review/ballistics"
	"github.com/scatter/scatter/internal/review/raycast"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

// wreck is a breakable thing that has been struck.
type wreck struct {
	*breakable.Thing
	model  *model
	number ballistics.Thing
	scale  float64

	fallen  []bool  // by piece: it, or a chunk that holds it, is debris or particles
	pieceOf []int32 // by part of the shape that rays now meet; nil while that is the whole mesh
	changed bool    // since that shape was made

	bonds, debris int
	time          float64 // when it first broke or moved
	jolted        *Debris
}

// wreckOf returns nil for a thing that does not break.
func (t *trial) wreckOf(number ballistics.Thing) *wreck {
	thing := &t.Things[number]
	m, levels := t.models.of(thing.Kind), t.levelsAt(thing.Transform.Origin)
	if t.damaged[number] != nil || m == nil || levels == 0 {
		return t.damaged[number]
	}
	scale := thing.Transform.Y.Len() * math.Cbrt(thing.Transform.X.Len()/thing.Transform.Y.Len())
	made, _ := breakable.New(m.Model, breakable.Options{Scale: scale, Seed: uint16(geom.HashText(0, thing.ID)), Levels: levels}) // the model is scatter's own
	t.damaged[number] = &wreck{Thing: made, model: m, number: number, scale: scale, fallen: make([]bool, len(m.Model.Pieces))}
	return t.damaged[number]
}

func (t *trial) strike(touch *ballistics.Touch) {
	if touch.Impulse == 0 {
		return
	}
	w := t.wreckOf(touch.Thing)
	if w == nil {
		return
	}
	if w.changed {
		if touch = t.retouch(*touch); touch == nil {
			return
		}
	}
	at := inModel(&t.Things[w.number].Transform, touch.Point)
	blow := breakable.Blow{At: [3]float64{at.X, at.Y, at.Z}, Impulse: touch.Impulse}
	if touch.Piece != breakable.None {
		blow.Piece = new(int(touch.Piece))
	}
	if touch.Blast {
		blow.Radius = t.lines[touch.Line].Weapon.Explosive.Radius * touch.Share / w.scale
	}
	result := w.Strike(blow)
	if touch.Blast && len(result.Loose) == 0 {
		t.jolt(w, touch, result.Impulse)
	}
	if len(result.Broken) == 0 && len(result.Loose) == 0 {
		return
	}
	t.list(w)
	w.bonds += len(result.Broken)
	t.moments[t.step].Bonds += len(result.Broken)

	loose, mass := slices.DeleteFunc(result.Loose, func(g breakable.Group) bool { return !touch.Blast && w.staysPut(g) }), 0.0
	for _, group := range loose {
		mass += group.Mass
	}
	if touch.Blast && len(loose) > 0 && w.jolted != nil { // its parts take its place
		w.jolted.Gone = min(w.jolted.Gone, t.now())
	}
	for _, group := range loose {
		w.fell(group)
		if !group.Particles {
			t.throw(w, group, touch, result.Impulse/mass)
		}
	}
}

// retouch finds what a touch meets of a thing that has lost pieces since the step began, or nil.
func (t *trial) retouch(touch ballistics.Touch) *ballistics.Touch {
	const slack = 0.03 // between a whole mesh and its pieces' hulls
	from, reach, blast := touch.Point, slack, t.lines[touch.Line].Weapon.Explosive
	if touch.Blast {
		from, reach = t.recentre(&touch), blast.Radius
	}
	near := t.nearPieces(touch.Thing, from, reach, nil)
	if len(near) == 0 {
		return nil
	}
	if way := near[0].Point.Sub(from); touch.Blast {
		touch.Point, touch.Direction, touch.Share = near[0].Point, away(from, near[0].Point), 1-way.Len()/reach
		touch.Impulse = blast.Impulse * touch.Share
	}
	return &touch
}

func (t *trial) list(w *wreck) {
	if w.time == 0 {
		w.time, t.wrecks = t.now(), append(t.wrecks, w)
	}
}

// jolt makes a body of a loose prop that a blast moves and does not split. Later blasts wake that, as they do any debris.
// For shots it stays where it was, so a light blast does not put it out of a greater one's reach.
func (t *trial) jolt(w *wreck, touch *ballistics.Touch, impulse float64) {
	if w.jolted != nil || w.model.anchored {
		return
	}
	whole, moment := breakable.Group{Pieces: w.Pieces()}, geom.Vec3{}
	for _, id := range whole.Pieces {
		p := &w.model.Model.Pieces[id]
		whole.Mass, moment = whole.Mass+p.Mass, moment.Add(built.Vec(p.Center).Scale(p.Mass))
	}
	whole.Center = [3]float64{moment.X / whole.Mass, moment.Y / whole.Mass, moment.Z / whole.Mass}
	if whole.Mass *= w.scale * w.scale * w.scale; whole.Mass > 0 && impulse/whole.Mass > nudge {
		t.list(w)
		t.throw(w, whole, touch, impulse/whole.Mass)
		w.jolted = t.debris[len(t.debris)-1]
	}
}

// staysPut reports whether a group is most of a thing that only stands on the ground. A chipped crate is still cover.
func (w *wreck) staysPut(g breakable.Group) bool {
	return !w.model.anchored && g.Mass > w.model.Mass()*w.scale*w.scale*w.scale/2
}

func (w *wreck) fell(g breakable.Group) {
	w.Remove(g.Pieces[0])
	for id, p := range w.model.Model.Pieces { // a parent comes before its children
		w.fallen[id] = w.fallen[id] || slices.Contains(g.Pieces, id) || p.Parent != breakable.None && w.fallen[p.Parent]
	}
	w.changed = true
}

// reshape lets the next step's shots meet only the pieces that still stand.
func (t *trial) reshape() {
	for _, w := range t.wrecks {
		if !w.changed {
			continue
		}
		standing := new(mesh.Mesh)
		w.pieceOf, w.changed = []int32{}, false
		for _, id := range w.Pieces() {
			piece, first := w.model.Cut.Pieces[id].Mesh, uint32(len(standing.Positions))
			standing.Positions, standing.UVs = append(standing.Positions, piece.Positions...), append(standing.UVs, piece.UVs...)
			for _, part := range piece.Parts {
				part.Indices = slices.Clone(part.Indices)
				for i := range part.Indices {
					part.Indices[i] += first
				}
				standing.Parts, w.pieceOf = append(standing.Parts, part), append(w.pieceOf, int32(id))
			}
		}
		t.Rays.Reshape(int32(w.number), raycast.NewShape(standing))
	}
}

func (t *trial) restore() {
	for _, w := range t.wrecks {
		t.Rays.Reshape(int32(w.number), t.Things[w.number].Solid)
	}
}
