package trial

import (
	"math"

	"github.com/scatter/scatter/breakable"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/review/ballistics"
	"github.com/scatter/scatter/internal/review/raycast"
	"github.com/scatter/scatter/internal/store/built"
)

// No physics engine runs here. Debris is a point that is thrown, falls to the ground, slides, and then lies for a while before it sleeps.
const (
	gravity  = 9.81
	friction = 0.6
	// fastest keeps a great blow on a small piece from throwing it out of the level, as a game does.
	fastest = 10 // m/s
	// stillness is how long a body must lie still before it sleeps: between PhysX's 0.4 s and Bullet's 2.
	stillness = 1.5
	// nudge is the least speed that wakes a body.
	nudge = 0.3
	// debrisBucket is the side of a square of the index that blasts look debris up in.
	debrisBucket = 8 // m
)

// Debris is pieces that came loose as one body. Places are the level's.
type Debris struct {
	Thing  int32 // in the arena
	Pieces []int
	Mass   float64
	Size   geom.Vec3 // of the box around it
	Hulls  [][]geom.Vec3
	Moves  []Move
	Gone   float64 // when it times out; infinite if it stays

	filed geom.Rect // in the trial's index; it holds the ground under its last move
}

// Move is one spell in which debris is active.
type Move struct {
	Start, Lands, Sleeps float64 // seconds
	From, Velocity, Rest geom.Vec3
}

// throw makes a loose group debris, moving away from a blow.
func (t *trial) throw(w *wreck, g breakable.Group, touch *ballistics.Touch, speed float64) {
	place := &t.Things[w.number].Transform
	centre := place.Point(built.Vec(g.Center))
	d, box := &Debris{Thing: int32(w.number), Pieces: g.Pieces, Mass: g.Mass, Gone: math.Inf(1)}, geom.Box{Min: centre, Max: centre}
	for _, id := range g.Pieces {
		for _, hull := range w.model.Model.Pieces[id].Hulls {
			corners := make([]geom.Vec3, len(hull))
			for i, p := range hull {
				corners[i] = place.Point(geom.From32(p))
				box = geom.Box{Min: box.Min.Min(corners[i]), Max: box.Max.Max(corners[i])}
			}
			d.Hulls = append(d.Hulls, corners)
		}
	}
	if d.Size = box.Max.Sub(box.Min); g.Timeout > 0 && !w.model.Model.Timeout.Unseen { // in a fight, somebody is looking
		d.Gone = t.now() + g.Timeout
	}
	direction := touch.Direction
	if touch.Blast {
		direction = away(t.recentre(touch), centre)
	}
	t.move(d, centre, direction.Scale(min(speed, fastest)))
	t.debris, w.debris = append(t.debris, d), w.debris+1
}

// recentre returns the centre of the blast that a touch came from.
func (t *trial) recentre(touch *ballistics.Touch) geom.Vec3 {
	return touch.Point.Sub(touch.Direction.Scale(t.lines[touch.Line].Weapon.Explosive.Radius * (1 - touch.Share)))
}

func away(from, p geom.Vec3) geom.Vec3 {
	if p == from {
		return geom.Up
	}
	return p.Sub(from).Unit()
}

// move starts a spell. A tall body must also topple, which takes about as long as a pole of its height.
func (t *trial) move(d *Debris, from, velocity geom.Vec3) {
	lying, p, seconds := min(d.Size.X, d.Size.Y, d.Size.Z)/2, from, 0.0
	for ; seconds < 60 && p.Y-lying > t.Ground.Height(p.X, p.Z) || seconds == 0; seconds += ballistics.Step {
		p = flown(from, velocity, seconds+ballistics.Step)
	}
	across := geom.Vec3{X: velocity.X, Z: velocity.Z}
	sliding, toppling := across.Len()/(friction*gravity), 2*math.Sqrt(max(0, d.Size.Y-2*lying)/gravity)
	rest := p.Add(across.Scale(sliding / 2))
	rest.Y = t.Ground.Height(rest.X, rest.Z) + lying
	if last := len(d.Moves) - 1; last >= 0 {
		d.Moves[last].Sleeps = min(d.Moves[last].Sleeps, t.now())
	}
	if over := geom.Around(from.X, from.Z, 1e-3).Union(geom.Around(rest.X, rest.Z, 1e-3)); d.filed.Intersect(over) != over {
		d.filed = over.Grow(debrisBucket)
		t.lying.Add(d.filed, d)
	}
	d.Moves = append(d.Moves, Move{t.now(), t.now() + seconds, t.now() + seconds + sliding + toppling + stillness, from, velocity, rest})
}

func flown(from, velocity geom.Vec3, seconds float64) geom.Vec3 {
	return from.Add(velocity.Scale(seconds)).Sub(geom.Vec3{Y: gravity / 2 * seconds * seconds})
}

// At returns where its centre is at a time that is not before it came loose.
func (d *Debris) At(time float64) geom.Vec3 {
	last := len(d.Moves) - 1
	for last > 0 && d.Moves[last].Start > time {
		last--
	}
	m := &d.Moves[last]
	if time >= m.Lands {
		return m.Rest
	}
	return flown(m.From, m.Velocity, time-m.Start)
}

// wake throws the debris in a blast again, but for what is sheltered from it.
func (t *trial) wake(centre geom.Vec3, e *world.Explosive) {
	for _, d := range t.lying.Find(geom.Around(centre.X, centre.Z, e.Radius)) {
		if t.now() >= d.Gone || d.Moves[len(d.Moves)-1].Start >= t.now() {
			continue
		}
		p := d.At(t.now())
		if speed := e.Impulse * (1 - p.Sub(centre).Len()/e.Radius) / d.Mass; speed > nudge && !t.shelters(d, p, centre) {
			t.move(d, p, away(centre, p).Scale(min(speed, fastest)))
		}
	}
}

// shelters reports whether something stands between debris at p and a blast. What is left of its own thing does not count:
// debris collides with nothing, and may lie inside that.
func (t *trial) shelters(d *Debris, p, centre geom.Vec3) bool {
	const clear = 0.1 // of the ground that the debris lies on, and of what the blast hit
	ray := raycast.NewRay(p.Add(geom.Vec3{Y: clear}), centre)
	if ray.Length() <= clear {
		return false
	}
	_, found := t.Rays.First(new(ray.Cut(ray.Length()-clear)), t.Ground, func(body int32) bool { return body != d.Thing })
	return found
}

// steps returns the steps first ≤ step < end at whose ends a move is under way.
func (d *Debris) steps(m *Move) (first, end int) {
	step := func(time float64) int { return geom.Ceil(time/ballistics.Step-1e-6) - 1 }
	return step(m.Start), step(min(m.Sleeps, d.Gone))
}

func (d *Debris) isActive(step int) bool {
	for i := range d.Moves {
		if first, end := d.steps(&d.Moves[i]); first <= step && step < end {
			return true
		}
	}
	return false
}
