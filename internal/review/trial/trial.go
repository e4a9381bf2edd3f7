// Package trial fires a level's weapons along its fire lines, breaks what they hit, and counts the debris.
package trial

import (
	"context"
	"math"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/spatial"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/review/arena"
	"github.com/scatter/scatter/internal/review/ballistics"
)

// Options choose the work beyond the results, which do not depend on them.
type Options struct {
	Workers int
	Replay  bool // fill Report.Replay
}

// Check returns an error for a level that has nothing to fire. It is quick, so call it before building.
func Check(w *world.World) error {
	if len(linesOf(w)) == 0 {
		return diag.Errorf(diag.Pos{File: w.Source.Level},
			`the level has no fire zone; draw a line from a shooter to a target, with the properties "kind": "fire" and "weapon"`)
	}
	return nil
}

// Run fires every line of w, whose arena a is. It leaves the arena as it found it, and nothing else may use that meanwhile.
func Run(ctx context.Context, w *world.World, a *arena.Arena, o Options) (*Report, error) {
	if err := Check(w); err != nil {
		return nil, err
	}
	models := newModels(ctx, a)
	t := newTrial(w, a, models, o, nil)
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	report := t.report()
	return report, t.checkDebris(ctx, report)
}

// trial is one run.
type trial struct {
	field
	world   *world.World
	options Options
	heavy   []heavyZone

	step     int
	wrecks   []*wreck // in the order in which they first broke or moved
	debris   []*Debris
	lying    *spatial.Index[*Debris] // by where each has been
	moments  []Moment
	recorder *recorder // nil without a replay
}

func newTrial(w *world.World, a *arena.Arena, m *models, o Options, more []heavyZone) *trial {
	t := &trial{field: field{Arena: a, lines: linesOf(w), models: m, damaged: map[ballistics.Thing]*wreck{}}, world: w, options: o, heavy: append(heavyZonesOf(w), more...)}
	t.lying = spatial.NewIndex[*Debris](debrisBucket)
	if o.Replay {
		t.recorder = newRecorder(t.lines)
	}
	return t
}

// now is the end of the step under way, in seconds.
func (t *trial) now() float64 { return timeOf(t.step) }

func (t *trial) run(ctx context.Context) error {
	flight := ballistics.NewFlight(&t.field, t.options.Workers)
	defer flight.Close()
	defer t.restore()
	for ; t.fire(flight) || flight.Flying() > 0; t.step++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.moments = append(t.moments, Moment{})
		flight.Step()
		for end := range flight.Ends() {
			t.end(end)
		}
		for touch := range flight.Touches() {
			t.touch(touch)
		}
		t.reshape()
		t.recorder.follow(flight, t.step)
	}
	t.countDebris()
	return t.models.err()
}

// fire starts the rounds that are due, and reports whether any was still to come.
func (t *trial) fire(flight *ballistics.Flight) (firing bool) {
	for i := range t.lines {
		l := &t.lines[i]
		firing = firing || l.fired < l.Rounds
		for ; l.fired < l.Rounds && math.Round((l.Delay+float64(l.fired)/l.Rate)/ballistics.Step) <= float64(t.step); l.fired++ {
			t.recorder.fired(l, t.step)
			flight.Fire(ballistics.Round{Weapon: l.Weapon, Line: int32(i), From: l.from, Aim: l.aim, Target: l.chest(), Seed: geom.Hash(l.seed, uint64(l.fired))})
		}
	}
	return firing
}

func (t *trial) end(e *ballistics.End) {
	l := &t.lines[e.Line]
	l.landed = l.landed.Add(e.Point)
	if t.recorder.ended(e, t.now()); e.Blast > 0 {
		t.moments[t.step].Blasts++
		t.wake(e.Point, l.Weapon.Explosive)
	}
}

func (t *trial) touch(touch *ballistics.Touch) {
	t.recorder.touched(touch, t.now())
	switch l := &t.lines[touch.Line]; {
	case touch.Thing == ballistics.Target:
		l.hits, l.damage = l.hits+1, l.damage+touch.Damage
	case touch.Thing != ballistics.Ground:
		if !touch.Blast {
			l.struck[touch.Thing]++
		}
		t.strike(touch)
	}
}
