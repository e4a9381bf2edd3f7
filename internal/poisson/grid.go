package poisson

import (
	"math"
	"math/bits"
)

// disc is the room that a plant claims.
type disc struct {
	x, z           int32
	equals, others int32 // spacing radii
	next           int32 // in a grid's list
	species        uint16
	effect         crowding // on a later spot that is too close
}

func (d *disc) radius() int32 { return max(d.equals, d.others) }

func (d *disc) effectOn(e *disc) crowding {
	reach, equals := int64(d.others+e.others), int64(d.equals+e.equals)
	if d.species == e.species {
		reach = equals
	}
	dx, dz := int64(d.x-e.x), int64(d.z-e.z)
	return d.effect & crowding((dx*dx+dz*dz-reach*reach)>>63)
}

// crowding is what earlier discs say of a spot.
type crowding uint8

const (
	free crowding = iota
	// inDoubt is the effect of a spot that may or may not be a plant, depending on ground outside the window.
	inDoubt
	crowded // and so is anything above it
)

const (
	slots = 8
	// listed is the bit of a cell's state that says it has a list. The bits below it say which slots are in use.
	listed = 1 << slots
)

// places are where a cell's first discs stand, as 16-bit x and z that wrap around. They can be compared all at once.
type places [slots][2]int16

// grid holds the discs of one size class. A cell is two spacings wide, so a test looks at two cells by two.
type grid struct {
	area          box
	widest        int32
	perUnit       int64 // cells a unit, times 2³²
	coarseness    uint8 // places count in 1<<coarseness units
	columns, rows int

	places []places
	states []uint16
	inSlot [][slots]int32 // indexes of discs
	lists  []int32        // the discs that are in doubt or found no slot
	discs  []disc         // the first is of no effect, and stands for none
}

// reset empties the grid for about count discs whose radii are at most widest.
func (g *grid) reset(area box, widest int32, count float64) {
	width, height := int64(area.x1-area.x0), int64(area.z1-area.z0)
	side := 4 * int64(widest)
	for float64(width/side)*float64(height/side) > count {
		side *= 2
	}
	g.area, g.widest, g.perUnit = area, widest, max(1<<32/side, 1)
	g.coarseness = uint8(max(bits.Len64(uint64(side))-13, 0))
	g.columns, g.rows = int(width*g.perUnit>>32)+2, int(height*g.perUnit>>32)+2 // one spare, for a test at the edge
	cells := g.columns * g.rows
	g.places, g.states, g.inSlot = cleared(g.places, cells), cleared(g.states, cells), cleared(g.inSlot, cells)
	g.lists, g.discs = cleared(g.lists, cells), cleared(g.discs, 1)
}

func (g *grid) column(x int32) int {
	return min(max(int(int64(x-g.area.x0)*g.perUnit>>32), 0), g.columns-2)
}

func (g *grid) row(z int32) int { return min(max(int(int64(z-g.area.z0)*g.perUnit>>32), 0), g.rows-2) }

func (g *grid) add(d *disc, effect crowding) {
	cell, index := g.row(d.z)*g.columns+g.column(d.x), int32(len(g.discs))
	g.discs = append(g.discs, disc{})
	e := &g.discs[index]
	e.x, e.z, e.equals, e.others, e.species, e.effect = d.x, d.z, d.equals, d.others, d.species, effect
	slot := bits.Len8(uint8(g.states[cell]))
	if slot == slots || effect == inDoubt {
		e.next, g.lists[cell] = g.lists[cell], index
		g.states[cell] |= listed
		return
	}
	g.states[cell] |= 1 << slot
	place := &g.places[cell][slot]
	place[0], place[1], g.inSlot[cell][slot] = int16(d.x>>(g.coarseness&31)), int16(d.z>>(g.coarseness&31)), index
}

// test looks for discs too close to d. Its own radius toward them is at most radius, and one nearer than sure
// is too close for certain, which saves looking it up.
func (g *grid) test(d *disc, radius, sure int32) (result crowding) {
	// Places are rounded, so the limits leave a margin.
	reach, shift := radius+g.widest, g.coarseness&31
	outer, inner := int64(reach>>shift)+3, max(sure>>shift-3, 0)
	if radius > g.widest {
		inner = 0 // the cells may be so far off that their places wrap around
	}
	at := uint32(uint16(d.x>>shift)) | uint32(d.z>>shift)<<16
	firstColumn, lastColumn, lastRow := g.column(d.x-reach), g.column(d.x+reach), g.row(d.z+reach)
	for row := g.row(d.z - reach); row <= lastRow; row += 2 {
		for column := firstColumn; column <= lastColumn; column += 2 {
			upper, lower := row*g.columns+column, (row+1)*g.columns+column
			above, below := (*[2]places)(g.places[upper:]), (*[2]places)(g.places[lower:])
			a, b := (*[2]uint16)(g.states[upper:]), (*[2]uint16)(g.states[lower:])
			used := uint32(uint8(a[0])) | uint32(uint8(a[1]))<<8 | uint32(uint8(b[0]))<<16 | uint32(uint8(b[1]))<<24
			hits := used & near(above, below, at, int32(min(outer*outer, math.MaxInt32)))
			if hits != 0 && hits&near(above, below, at, inner*inner) != 0 {
				return crowded
			}
			for ; hits != 0 && result < crowded; hits &= hits - 1 {
				hit := bits.TrailingZeros32(hits)
				result |= g.discs[g.inSlot[upper+hit>>3&1+hit>>4*g.columns][hit&7]].effectOn(d)
			}
			if (a[0]|a[1]|b[0]|b[1])&listed != 0 {
				result |= g.testList(d, upper) | g.testList(d, upper+1) | g.testList(d, lower) | g.testList(d, lower+1)
			}
			if result >= crowded {
				return result
			}
		}
	}
	return result
}

func (g *grid) testList(d *disc, cell int) (result crowding) {
	for i := g.lists[cell]; i != 0 && result < crowded; i = g.discs[i].next {
		result |= g.discs[i].effectOn(d)
	}
	return result
}

// nearPlain is near in plain Go: a bit for each slot of four cells whose squared distance from at is below limit.
// A distance that wraps around only comes out shorter.
func nearPlain(upper, lower *[2]places, at uint32, limit int32) (hits uint32) {
	for i, cell := range [4]*places{&upper[0], &upper[1], &lower[0], &lower[1]} {
		for slot, place := range cell {
			if dx, dz := int32(place[0]-int16(at)), int32(place[1]-int16(at>>16)); dx*dx+dz*dz < limit {
				hits |= 1 << (i*slots + slot)
			}
		}
	}
	return hits
}
