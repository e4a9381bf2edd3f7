package poisson

import (
	"math"
	"math/bits"

	"github.com/scatter/scatter/internal/geom"
)

const (
	// mostCoverBits bounds the bitmap's memory; a larger window gets coarser squares.
	mostCoverBits = 1 << 26
	// widestStamp is the radius, in squares, of the largest disc whose rows fit a word.
	widestStamp = 30
	// A stamp is chosen by where in its square the plant stands, to a quarter, and by its radius, to a half.
	stampSteps = 4
)

// cover is a bitmap of the squares of ground that lie wholly too close to a plant for any other to grow there.
// It is stored in strips 64 squares wide, so that a stamp and a tile each touch few cache lines.
type cover struct {
	x0, z0 int32
	shift  uint8 // a square is 1<<shift units a side
	rows   int
	words  []uint64
	stamps [widestStamp*2 + 1][stampSteps * stampSteps][]uint64
}

// reset clears the bitmap for an area in which plants stand at least spacing apart.
func (c *cover) reset(area box, spacing int32) {
	c.shift = uint8(min(max(bits.Len32(uint32(spacing)/8*3/2)-1, 2), tileBits))
	for int(area.x1-area.x0)>>c.shift*(int(area.z1-area.z0)>>c.shift) > mostCoverBits {
		c.shift++
	}
	// A border takes the stamps that hang over the edge.
	const border = widestStamp + 2
	c.x0, c.z0 = area.x0>>c.shift-border, area.z0>>c.shift-border
	c.rows = int(area.z1>>c.shift-c.z0) + border
	c.words = cleared(c.words, (int(area.x1>>c.shift-c.x0)/64+3)*c.rows)
}

func cleared[T any](s []T, length int) []T { return append(s[:0], make([]T, length)...) }

// at returns 1 if a point is covered, and 0 if not.
func (c *cover) at(x, z int32) int {
	column, row := uint32(x>>(c.shift&31)-c.x0), int(z>>(c.shift&31)-c.z0)
	return int(c.words[int(column>>6)*c.rows+row] >> (column & 63) & 1)
}

// sift returns a bit for each of count spots of a stream, from first on, that is not covered. count is 1 to 64.
// It stores nothing, so that its loads overlap.
func (c *cover) sift(s *stream, first, count int) uint64 {
	// A tile's corner lies on a square's, so a spot's square follows from the top bits of its place in the tile.
	shift, rows, covered := c.shift&63, uint64(c.rows), ^uint64(0)
	column0, words := uint64(s.tile.x0>>shift-c.x0), c.words[s.tile.z0>>shift-c.z0:]
	mask := uint64(tileUnits-1) >> shift
	for state := s.key + uint64(first+count)*geom.Golden; count > 0; count-- {
		state -= geom.Golden
		place := geom.Mix(state) >> shift
		column := column0 + place&mask
		covered = covered<<1 | words[column>>6*rows+place>>tileBits&mask]>>(column&63)&1
	}
	return ^covered
}

// fill covers the squares that lie wholly inside a part of the area.
func (c *cover) fill(b box) {
	up := int32(1)<<c.shift - 1
	first, end := int((b.x0+up)>>c.shift-c.x0), int(b.x1>>c.shift-c.x0)
	top, bottom := int((b.z0+up)>>c.shift-c.z0), int(b.z1>>c.shift-c.z0)
	for strip := first / 64; strip*64 < end && first < end && top < bottom; strip++ {
		mask := ^uint64(0) << max(first-strip*64, 0) & (^uint64(0) >> max(strip*64+64-end, 0))
		for i := strip*c.rows + top; i < strip*c.rows+bottom; i++ {
			c.words[i] |= mask
		}
	}
}

// fence covers the rest of the tiles that open touches, so that their spots cost no more than any that is covered.
// The ground outside last is fenced already.
func (c *cover) fence(open, last box) {
	t := open.wholeTiles().intersect(last.grow(1 << c.shift))
	for _, side := range [4]box{{t.x0, t.z0, open.x0, t.z1}, {open.x1, t.z0, t.x1, t.z1}, {t.x0, t.z0, t.x1, open.z0}, {t.x0, open.z1, t.x1, t.z1}} {
		c.fill(side)
	}
}

// stamp covers the squares that lie wholly nearer than radius to a point inside the area.
func (c *cover) stamp(x, z, radius int32) {
	shift := c.shift & 31
	halves := min(int64(radius)*2>>shift, widestStamp*2)
	step := x>>(shift-2)&3 + z>>(shift-2)&3*stampSteps
	rows := c.stamps[halves][step]
	if rows == nil {
		rows = makeStamp(int(halves), int(step))
		c.stamps[halves][step] = rows
	}
	reach := int32(len(rows)/2 - 1)
	column, row := uint32(x>>shift-c.x0-reach), int(z>>shift-c.z0-reach)
	start, offset := int(column>>6)*c.rows+row, column&63
	orShifted(c.words[start:][:len(rows)], c.words[start+c.rows:][:len(rows)], rows, uint(offset))
}

// orShiftedPlain is orShifted in plain Go: it shifts each mask up into a row of two words.
func orShiftedPlain(low, high, masks []uint64, shift uint) {
	for i, mask := range masks {
		low[i] |= mask << shift
		high[i] |= mask >> (64 - shift)
	}
}

// makeStamp returns the rows of a disc about its middle square, for a centre anywhere in one step of that square.
func makeStamp(halves, step int) []uint64 {
	reach := halves / 2
	farthest := func(square, step int) int { // in steps, along one axis
		return int(max(math.Abs(float64((square+1)*stampSteps-step)), math.Abs(float64(square*stampSteps-step-1))))
	}
	radius := halves * stampSteps / 2
	rows := make([]uint64, reach*2+2) // an even count, for orShifted
	for j := range rows {
		for i := range rows {
			dx, dz := farthest(i-reach, step%stampSteps), farthest(j-reach, step/stampSteps)
			if dx*dx+dz*dz <= radius*radius {
				rows[j] |= 1 << i
			}
		}
	}
	return rows
}
