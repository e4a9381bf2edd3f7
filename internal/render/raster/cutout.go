package raster

import (
	"image"
	"math"
	"math/bits"

	"github.com/scatter/scatter/internal/base/memo"
	"github.com/scatter/scatter/mesh"
)

// Cutout is a material's alpha test, a bit a texel so that it stays in the cache.
type Cutout struct {
	width, height int
	clamp         [2]bool
	solid         []uint64
}

// cutouts are those of large pictures, which hundreds of meshes may wear. They go by content, so levels can share them.
var cutouts = memo.Cache[cutoutKey, *Cutout]{Limit: 32 << 20}

const sharedFrom = 4 * 512 * 512 // bytes

type cutoutKey struct {
	digest string
	least  int
	clamp  [2]bool
}

// NewCutout returns a material's holes, or nil if it has none.
func NewCutout(m *mesh.Material) *Cutout {
	if m.Alpha == mesh.Opaque {
		return nil
	}
	least := 0
	for least < 256 && float32(least)/255*m.Color[3] < m.Cutoff {
		least++
	}
	if m.Texture == nil {
		return scan(&image.NRGBA{Pix: []uint8{255, 255, 255, 255}, Rect: image.Rect(0, 0, 1, 1)}, least, m.ClampUV)
	}
	picture := m.Texture.Pixels()
	if len(picture.Pix) < sharedFrom {
		return scan(picture, least, m.ClampUV)
	}
	return cutouts.Get(cutoutKey{m.Texture.Facts().Digest, least, m.ClampUV}, func() (*Cutout, int) {
		return scan(picture, least, m.ClampUV), len(picture.Pix) / 32
	})
}

// scan marks the texels whose alpha is at least so much.
func scan(picture *image.NRGBA, least int, clamp [2]bool) *Cutout {
	c := &Cutout{width: picture.Rect.Dx(), height: picture.Rect.Dy(), clamp: clamp}
	c.solid = make([]uint64, (c.width*c.height+63)/64)
	solids := 0
	for y := range c.height {
		row := picture.Pix[y*picture.Stride:][:4*c.width]
		for i := y * c.width; len(row) > 0; {
			count, word := min(64-i&63, len(row)/4), uint64(0)
			for x := 4*count - 1; x > 0; x -= 4 {
				word = word<<1 | uint64(least-1-int(row[x]))>>63
			}
			c.solid[i>>6] |= word << (i & 63)
			row, i, solids = row[4*count:], i+count, solids+bits.OnesCount64(word)
		}
	}
	if solids == c.width*c.height {
		return nil
	}
	return c
}

// Solid reports whether the surface is there at (u, v).
func (c *Cutout) Solid(u, v float32) bool { return c.bit(u, v) != 0 }

func (c *Cutout) bit(u, v float32) uint64 {
	i := Texel(v, c.height, c.clamp[1])*c.width + Texel(u, c.width, c.clamp[0])
	return c.solid[i>>6] >> (i & 63) & 1
}

// Among returns the pixels of a block, as in Triangle.Covered, at which a triangle with these UVs is solid.
// It takes no branch on that, so the texels' cache misses overlap.
func (c *Cutout) Among(t *Triangle, x, y int, pixels uint64, uvA, uvB, uvC *[2]float32) (solid uint64) {
	for ; pixels != 0; pixels &= pixels - 1 {
		bit := bits.TrailingZeros64(pixels)
		wb, wc := t.Weights(x+bit&7, y+bit>>3)
		solid |= c.bit(Blend(uvA[0], uvB[0], uvC[0], wb, wc), Blend(uvA[1], uvB[1], uvC[1], wb, wc)) << (bit & 63)
	}
	return solid
}

// Texel returns the column or row, out of size, under a texture coordinate.
func Texel(t float32, size int, clamp bool) int {
	if t >= 0 && t < 1 {
		return min(int(t*float32(size)), size-1)
	}
	return texelOutside(t, size, clamp)
}

func texelOutside(t float32, size int, clamp bool) int {
	if !clamp {
		t -= float32(math.Floor(float64(t)))
	}
	if !(t > 0) {
		return 0
	}
	return min(int(min(t, 1)*float32(size)), size-1)
}
