package ballistics

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/base/parallel"
)

// Flight is all the projectiles in the air. Close it when done.
type Flight struct {
	field  Field
	chunks []*chunk
	open   map[set][]*chunk // by group: those that had room when last looked at
	probes []column         // one of each component
	fired  int32

	// The helpers outlive a step, since starting them would allocate.
	helpers int
	wake    chan struct{}
	working sync.WaitGroup
	next    atomic.Int32
}

const mostWorkers = 256

// NewFlight starts with nothing in the air. No result depends on workers, where 0 is one on each core.
func NewFlight(field Field, workers int) *Flight {
	f := &Flight{field: field, open: map[set][]*chunk{}, helpers: min(parallel.Workers(workers), mostWorkers) - 1, wake: make(chan struct{})}
	for _, makeColumn := range declared {
		f.probes = append(f.probes, makeColumn())
	}
	for range f.helpers {
		go func() {
			for range f.wake {
				f.work()
				f.working.Done()
			}
		}()
	}
	return f
}

// Close stops the workers.
func (f *Flight) Close() { close(f.wake) }

// Fire adds a round's projectiles, which move from the next step on.
func (f *Flight) Fire(r Round) {
	s, group := shot{Round: r}, set(0)
	for number, probe := range f.probes {
		if probe.has(&s) {
			group |= 1 << number
		}
	}
	random := geom.Random(r.Seed)
	for range r.Weapon.Shots() {
		s.direction = spread(&r, &random)
		f.roomIn(group).add(Projectile{r.Line, f.fired}, &s)
		f.fired++
	}
}

func (f *Flight) roomIn(group set) *chunk {
	open := f.open[group]
	for len(open) > 0 && len(open[0].who) == chunkRows {
		open = open[1:]
	}
	if len(open) == 0 {
		for _, c := range f.chunks {
			if c.set == group && len(c.who) < chunkRows {
				open = append(open, c)
			}
		}
	}
	if len(open) == 0 {
		open = []*chunk{newChunk(group)}
		f.chunks = append(f.chunks, open[0])
	}
	f.open[group] = open
	return open[0]
}

// Step moves every projectile on.
func (f *Flight) Step() {
	f.next.Store(0)
	for range min(f.helpers, len(f.chunks)-1) {
		f.working.Add(1)
		f.wake <- struct{}{}
	}
	f.work()
	f.working.Wait()
}

func (f *Flight) work() {
	for i := f.next.Add(1) - 1; int(i) < len(f.chunks); i = f.next.Add(1) - 1 {
		f.chunks[i].step(f.field)
	}
}

// Flying counts the projectiles in the air.
func (f *Flight) Flying() (count int) {
	for _, c := range f.chunks {
		count += len(c.who)
	}
	return count
}

// Places yields where each projectile in the air is.
func (f *Flight) Places() iter.Seq2[Projectile, geom.Vec3] {
	return func(yield func(Projectile, geom.Vec3) bool) {
		for _, c := range f.chunks {
			for row, p := range place.of(c) {
				if !yield(c.who[row], p.now) {
					return
				}
			}
		}
	}
}

// Touches yields what the last step reached. Those of one projectile come in the order of its flight.
func (f *Flight) Touches() iter.Seq[*Touch] {
	return results(f, func(c *chunk) []Touch { return c.touches })
}

// Ends yields the projectiles that ended in the last step.
func (f *Flight) Ends() iter.Seq[*End] { return results(f, func(c *chunk) []End { return c.ends }) }

func results[T any](f *Flight, of func(*chunk) []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, c := range f.chunks {
			for i := range of(c) {
				if !yield(&of(c)[i]) {
					return
				}
			}
		}
	}
}
