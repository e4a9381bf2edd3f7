package poisson

// disc is the room that a plant claims.
type disc struct {
	x, z           int32
	equals, others int32 // spacing radii
	next           int32 // the disc before it in its cell of a grid
	species        uint16
	effect         crowding // on a later spot that is too close
}

func (d *disc) radius() int32 { return max(d.equals, d.others) }

// crowding is what earlier discs say of a spot.
type crowding uint8

const (
	free crowding = iota
	// inDoubt is the effect of a spot that may or may not be a plant, depending on ground outside the window.
	inDoubt
	crowded // and so is anything above it
)

// grid holds the discs of one size class, as a list for each cell.
type grid struct {
	area          box
	widest        int32
	perUnit       int64 // cells a unit, times 2³²
	columns, rows int
	heads         []int32
	discs         []disc // the first stands for the end of a list
}

// reset empties the grid for about count discs whose radii are at most widest.
func (g *grid) reset(area box, widest int32, count float64) {
	width, height := int64(area.x1-area.x0), int64(area.z1-area.z0)
	side := 2 * int64(widest)
	for float64(width/side)*float64(height/side) > 4*count {
		side *= 2
	}
	g.area, g.widest, g.perUnit = area, widest, 1<<32/side
	g.columns, g.rows = int(width*g.perUnit>>32)+3, int(height*g.perUnit>>32)+3 // two spare, for a block at the edge
	g.heads, g.discs = cleared(g.heads, g.columns*g.rows), cleared(g.discs, 1)
}

func (g *grid) cell(x, z int32) (column, row int) {
	return min(max(int(int64(x-g.area.x0)*g.perUnit>>32), 0), g.columns-3), min(max(int(int64(z-g.area.z0)*g.perUnit>>32), 0), g.rows-3)
}

func (g *grid) add(d disc) {
	column, row := g.cell(d.x, d.z)
	head := &g.heads[row*g.columns+column]
	d.next, *head = *head, int32(len(g.discs))
	g.discs = append(g.discs, d)
}

// test looks for discs too close to d, whose own radius toward them is at most radius.
// Lists are short and their lengths random, so it walks them side by side through a queue, with hardly a branch to miss.
func (g *grid) test(d *disc, radius int32) crowding {
	reach := radius + g.widest
	column0, row0 := g.cell(d.x-reach, d.z-reach)
	column1, row1 := g.cell(d.x+reach, d.z+reach)
	if column1-column0 <= 2 && row1-row0 <= 2 {
		return g.testBlock(d, column0, row0)
	}
	result := free
	for row := row0; row <= row1 && result < crowded; row += 3 {
		for column := column0; column <= column1; column += 3 {
			result |= g.testBlock(d, column, row)
		}
	}
	return result
}

// testBlock tests three cells by three.
func (g *grid) testBlock(d *disc, column, row int) (result crowding) {
	var queue [16]int32
	end, cell := uint32(0), row*g.columns+column
	for range 3 {
		heads := (*[3]int32)(g.heads[cell:])
		queue[end&15], end = heads[0], end+uint32(-heads[0])>>31
		queue[end&15], end = heads[1], end+uint32(-heads[1])>>31
		queue[end&15], end = heads[2], end+uint32(-heads[2])>>31
		cell += g.columns
	}
	for next := uint32(0); next != end; next++ {
		e := &g.discs[queue[next&15]]
		queue[end&15], end = e.next, end+uint32(-e.next)>>31
		reach, equals := int64(d.others+e.others), int64(d.equals+e.equals)
		if d.species == e.species {
			reach = equals
		}
		dx, dz := int64(d.x-e.x), int64(d.z-e.z)
		result |= e.effect & crowding((dx*dx+dz*dz-reach*reach)>>63)
	}
	return result
}
