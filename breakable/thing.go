package breakable

import (
	"cmp"
	"errors"
	"math"

	"github.com/scatter/scatter/internal/base/disjoint"
	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/fracture/statics"
)

// Options describe one placed copy of a model.
type Options struct {
	// Scale is the copy's size; 0 means 1. Volumes, masses and strengths go with its cube.
	// For a stretched module, give the cube root of the product of its three scales.
	Scale float64
	// Seed varies the timeouts from one copy to the next. The low bits of a plant's id will do.
	Seed uint16
	// Levels, unless it is 0, is the last level that pieces may break to.
	Levels int
}

// Thing is one copy of a model, and the damage done to it so far. It is not safe for concurrent use.
type Thing struct {
	model   *Model
	options Options
	bulk    float64 // the cube of the scale
	last    int     // level

	open   []bool // by piece: its children have taken its place
	gone   []bool // by piece of the last level
	broken []bool // by bond
	// group names, for each piece of the last level, what it moves with. The ground comes after the pieces.
	group     []int
	structure statics.Structure
}

// New returns an undamaged thing. Make one when a plant is first hit.
func New(m *Model, o Options) (*Thing, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if o.Scale = cmp.Or(o.Scale, 1); !(o.Scale > 0) || math.IsInf(o.Scale, 1) || o.Levels < 0 {
		return nil, errors.New("a thing's Scale and Levels must be finite and not negative")
	}
	n := len(m.Pieces)
	t := &Thing{
		model: m, options: o, bulk: o.Scale * o.Scale * o.Scale, last: m.lastLevel(),
		open: make([]bool, n), gone: make([]bool, n), broken: make([]bool, len(m.Bonds)), group: make([]int, n+1),
		structure: statics.Structure{Mass: make([]float64, n+1), Links: make([]statics.Link, len(m.Bonds))},
	}
	t.group[n] = n
	for id := range m.Pieces {
		if t.structure.Mass[id] = m.Pieces[id].Mass; m.Pieces[id].Mass == 0 {
			t.group[n] = 0
		}
	}
	for id, b := range m.Bonds {
		if b.B == None {
			b.B, t.group[n] = n, 0
		}
		if b.Hinge != nil { // it gives way, so a door is holed and not torn off
			b.Area = 0
		}
		t.structure.Links[id] = statics.Link{A: b.A, B: b.B, Area: b.Area}
	}
	return t, nil
}

// Group is pieces that hold together.
type Group struct {
	Pieces       []int // ids, of any level, in rising order
	Volume, Mass float64
	Center       [3]float64 // of mass
	// Timeout is the seconds after which to Remove it, or 0 if it stays.
	Timeout float64
	// Particles says that it was too small to be a body, and has been removed.
	Particles bool
}

// Effect is particles and a decal to show at a place.
type Effect struct {
	Event string // "impact", "break" or "despawn"
	Look
	At [3]float64
}

// body returns the piece that stands for one of the last level: the first above it that has not opened.
func (t *Thing) body(piece int) int {
	for parent := t.model.Pieces[piece].Parent; parent != None && !t.open[parent]; parent = t.model.Pieces[piece].Parent {
		piece = parent
	}
	return piece
}

// Pieces lists the pieces to draw, in rising order.
func (t *Thing) Pieces() (ids []int) {
	for id := range t.model.Pieces {
		if !t.open[id] && !t.gone[id] && t.body(id) == id {
			ids = append(ids, id)
		}
	}
	return ids
}

// regroup sorts the pieces by what holds them, and returns the loose groups that have come out of an old one.
func (t *Thing) regroup(old int) (loose []Group) {
	ground := len(t.model.Pieces)
	sets := disjoint.New[int](ground + 1)
	for id := range t.model.Pieces {
		if sets.Join(id, t.body(id)); t.model.Pieces[id].Mass == 0 {
			sets.Join(id, ground)
		}
	}
	for id, l := range t.structure.Links {
		if !t.broken[id] {
			sets.Join(l.A, l.B)
		}
	}
	places := map[int]int{} // in loose
	for _, id := range t.Pieces() {
		if set := sets.Find(id); t.group[id] == old && set != sets.Find(ground) {
			if _, ok := places[set]; !ok {
				places[set], loose = len(loose), append(loose, Group{})
			}
			loose[places[set]].Pieces = append(loose[places[set]].Pieces, id)
		}
	}
	if t.group[ground] != old && len(loose) == 1 { // it was loose already, and is still in one piece
		loose = nil
	}
	for id := range t.group {
		t.group[id] = sets.Find(id)
	}
	return loose
}

func (t *Thing) measure(g *Group) {
	var moment geom.Vec3
	for _, id := range g.Pieces {
		p := &t.model.Pieces[id]
		g.Volume, g.Mass, moment = g.Volume+p.Volume, g.Mass+p.Mass, moment.Add(vec(p.Center).Scale(p.Mass))
	}
	g.Center = [3]float64{moment.X / g.Mass, moment.Y / g.Mass, moment.Z / g.Mass}
	g.Volume, g.Mass = g.Volume*t.bulk, g.Mass*t.bulk
	side := t.substance(g.Pieces[0]).ParticleSize
	g.Particles = g.Volume < side*side*side
	if rule := t.model.Timeout; rule.Seconds > 0 && (rule.MaxVolume == 0 || g.Volume <= rule.MaxVolume) {
		_, share := math.Modf(geom.Mul(float64(g.Pieces[0]+int(t.options.Seed)+1), math.Phi-1))
		g.Timeout = rule.Seconds + float64(rule.Variance*(share+share-1))
	}
}

func (t *Thing) substance(piece int) Substance {
	return t.model.Substances[t.model.Pieces[piece].Substance]
}

// Remove takes away the whole group that holds a piece, as when its time is up, and returns an effect for each of its pieces.
// It does nothing to a piece that holds to the ground, that is gone, or that has opened and come apart.
func (t *Thing) Remove(piece int) (effects []Effect) {
	if piece < 0 || piece >= len(t.gone) {
		return nil
	}
	// A blow may open debris and leave it whole, which a game is not told as a new group.
	for chunk, id := piece, 0; id < len(t.gone) && t.open[chunk]; id++ {
		if t.open[id] || !t.within(id, chunk) {
			continue
		}
		if piece != chunk && t.group[id] != t.group[piece] {
			return nil
		}
		piece = id
	}
	if t.group[piece] == t.group[len(t.gone)] {
		return nil
	}
	for _, id := range t.Pieces() {
		if t.group[id] == t.group[piece] {
			effects = append(effects, Effect{"despawn", t.substance(id).Despawn, t.model.Pieces[id].Center})
		}
	}
	for id := range t.gone {
		t.gone[id] = t.gone[id] || t.group[id] == t.group[piece]
	}
	return effects
}
