package poisson

// disc is the room that a plant claims.
type disc struct {
	x, z           int32
	equals, others int32 // spacing radii
	next           int32 // the disc before it in its cell of a grid
	species        uint16
	// doubtful marks a spot that may or may not be a plant, depending on ground outside the window.
	doubtful bool
}

func (d *disc) radius() int32 { return max(d.equals, d.others) }

func (d *disc) crowds(e *disc) bool {
	reach := int64(d.others) + int64(e.others)
	if d.species == e.species {
		reach = int64(d.equals) + int64(e.equals)
	}
	dx, dz := int64(d.x-e.x), int64(d.z-e.z)
	return dx*dx+dz*dz < reach*reach
}

// crowding is what earlier discs say of a spot.
type crowding uint8

const (
	free crowding = iota
	inDoubt
	crowded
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
	g.columns, g.rows = int(width*g.perUnit>>32)+1, int(height*g.perUnit>>32)+1
	g.heads, g.discs = cleared(g.heads, g.columns*g.rows), cleared(g.discs, 1)
}

func (g *grid) cell(x, z int32) (column, row int) {
	return min(max(int(int64(x-g.area.x0)*g.perUnit>>32), 0), g.columns-1), min(max(int(int64(z-g.area.z0)*g.perUnit>>32), 0), g.rows-1)
}

func (g *grid) add(d disc) {
	column, row := g.cell(d.x, d.z)
	head := &g.heads[row*g.columns+column]
	d.next, *head = *head, int32(len(g.discs))
	g.discs = append(g.discs, d)
}

// test looks for discs too close to d, whose own radius toward them is at most radius.
func (g *grid) test(d *disc, radius int32) crowding {
	reach := radius + g.widest
	column0, row0 := g.cell(d.x-reach, d.z-reach)
	column1, row1 := g.cell(d.x+reach, d.z+reach)
	result := free
	for row := row0; row <= row1; row++ {
		for _, i := range g.heads[row*g.columns:][column0 : column1+1] {
			for ; i != 0; i = g.discs[i].next {
				if other := &g.discs[i]; d.crowds(other) {
					if !other.doubtful {
						return crowded
					}
					result = inDoubt
				}
			}
		}
	}
	return result
}
