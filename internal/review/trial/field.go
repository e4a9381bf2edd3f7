package trial

import (
	"slices"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/statics"
	"github.com/scatter/scatter/internal/review/arena"
	"github.com/scatter/scatter/internal/review/ballistics"
	"github.com/scatter/scatter/internal/review/raycast"
)

// field is the arena, the targets and the damage so far, as projectiles meet them. A line's shots meet no other line's target.
type field struct {
	*arena.Arena
	lines   []line
	models  *models
	damaged map[ballistics.Thing]*wreck
}

func (f *field) Cast(number int32, from, to geom.Vec3, past []ballistics.Thing) (ballistics.Contact, bool) {
	l, ray := &f.lines[number], raycast.NewRay(from, to)
	share, onTarget := l.meet(from, to)
	if onTarget = onTarget && !slices.Contains(past, ballistics.Target); onTarget {
		ray = ray.Cut(ray.Length() * share)
	}
	hit, found := f.Rays.First(&ray, f.Ground, func(body int32) bool { return !slices.Contains(past, ballistics.Thing(body)) })
	contact := ballistics.Contact{Thing: ballistics.Thing(hit.Body), Piece: breakable.None, Point: hit.Point, Normal: hit.Normal}
	switch {
	case found && hit.Body == raycast.Ground:
		contact.Thing = ballistics.Ground
	case found:
		if w := f.damaged[contact.Thing]; w != nil && w.pieceOf != nil {
			contact.Piece = w.pieceOf[hit.Part]
		}
	case onTarget:
		contact.Thing, contact.Point = ballistics.Target, from.Lerp(to, share)
		contact.Normal = contact.Point.Sub(l.spine(contact.Point)).Scale(1 / arena.TargetRadius)
	}
	return contact, found || onTarget
}

// Near gives the target's nearest point and three more, and a few of each breakable thing.
func (f *field) Near(number int32, centre geom.Vec3, radius float64, into []ballistics.Contact) []ballistics.Contact {
	l, first := &f.lines[number], len(into)
	spine := l.spine(centre)
	skin := spine.Lerp(centre, min(1, arena.TargetRadius/centre.Sub(spine).Len()))
	into = addNearest(into, first, centre, radius, ballistics.Contact{Thing: ballistics.Target, Point: skin})
	for _, height := range [...]float64{0.3, 1, 1.7} {
		into = addNearest(into, first, centre, radius, ballistics.Contact{Thing: ballistics.Target, Point: l.target.Add(geom.Vec3{Y: height})})
	}
	f.Rays.Within(geom.Box{Min: centre, Max: centre}.Grow(radius), func(body int32) {
		into = f.nearPieces(ballistics.Thing(body), centre, radius, into)
	})
	return into
}

// nearPieces appends the nearest point of each of a thing's nearest pieces.
func (f *field) nearPieces(thing ballistics.Thing, centre geom.Vec3, radius float64, into []ballistics.Contact) []ballistics.Contact {
	m, w, place, first := f.models.of(f.Things[thing].Kind), f.damaged[thing], &f.Things[thing].Transform, len(into)
	if m == nil {
		return into
	}
	local, least := inModel(place, centre), min(place.X.Len(), place.Y.Len())
	for id := range m.Model.Pieces {
		reach := radius
		if len(into) == first+mostNear {
			reach = into[len(into)-1].Point.Sub(centre).Len()
		}
		p := &m.Model.Pieces[id]
		if p.Level != m.last || w != nil && w.fallen[id] || local.Sub(local.Max(m.boxes[id].Min).Min(m.boxes[id].Max)).Len()*least >= reach {
			continue
		}
		way, _ := statics.Toward(local, p.Hulls, reach/least)
		at := place.Point(local.Add(way))
		at.Y = max(at.Y, f.Ground.Height(at.X, at.Z)+0.02) // or the ground would shelter it
		into = addNearest(into, first, centre, radius, ballistics.Contact{Thing: thing, Piece: breakable.None, Point: at})
	}
	return into
}

// inModel undoes a thing's placing.
func inModel(place *geom.Transform, p geom.Vec3) geom.Vec3 {
	along := func(axis geom.Vec3) float64 { return p.Sub(place.Origin).Dot(axis) / axis.Dot(axis) }
	return geom.Vec3{X: along(place.X), Y: along(place.Y), Z: along(place.Z)}
}

// mostNear is how many points of one thing a blast tries.
const mostNear = 4

// addNearest keeps, after list[:first], the few contacts that are nearest to a blast and within its radius, in that order.
func addNearest(list []ballistics.Contact, first int, centre geom.Vec3, radius float64, c ballistics.Contact) []ballistics.Contact {
	distance, place := c.Point.Sub(centre).Len(), len(list)
	for place > first && list[place-1].Point.Sub(centre).Len() > distance {
		place--
	}
	if distance >= radius || place == first+mostNear {
		return list
	}
	return slices.Insert(list[:min(len(list), first+mostNear-1)], place, c)
}
