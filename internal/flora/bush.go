package flora

import (
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/mesh"
)

// bush is a mound of large glossy leaves with a few red flowers.
func bush() *mesh.Mesh {
	r := geom.Random(41)
	c := newCanvas(512, 512)
	fresh, plain, flowering := c.swatch(0, 0, 256, 256), c.swatch(256, 0, 256, 256), c.swatch(0, 256, 256, 256)
	bark := c.swatch(256, 256, 32, 128)
	bough := rosettes{count: 9, leaves: 6, fan: 330, twig: rgb(0x3c4a22), leaf: leaf{length: 66, width: 30, outline: oval, fold: 0.16, veins: 7, shadow: 4}}
	bough.greens = []colour{rgb(0x2b5c26), rgb(0x4c8a32), rgb(0x86b246)}
	fresh.drawRosettes(&r, bough)
	bough.greens = []colour{rgb(0x1f4a25), rgb(0x35702f), rgb(0x58943c)}
	plain.drawRosettes(&r, bough)
	flowering.drawRosettes(&r, bough)
	drawFlower(flowering, 104, 112, 10)
	drawFlower(flowering, 168, 160, 50)
	bark.fill(mossyBark)

	var b builder
	mound := blob{vec{Y: 0.7}, 1.5, 1.6}
	lumps := []blob{{vec{X: 0.1, Y: 1.45}, 0.7, 0.7}}
	for i := range 5 {
		centre := heading(float64(72*i)+r.Range(-12, 12), 0).Scale(r.Range(0.65, 0.85))
		centre.Y = r.Range(0.55, 0.95)
		lumps = append(lumps, blob{centre, r.Range(0.55, 0.68), 0.6})
	}
	for _, lump := range lumps {
		b.stem(curve{{Y: -0.15}, {Y: 0.2}, lump.centre.Scale(0.6), lump.centre}, 4, taper(2, ring{radius: 0.04, shade: 0.6}, ring{radius: 0.015, shade: 0.6}), bark)
		const cards = 19
		for j := range cards {
			out := dome(j, cards, -0.6)
			picture := plain
			if draw := r.Float(); draw < 0.1 {
				picture = flowering
			} else if draw < out.Y+0.15 {
				picture = fresh
			}
			b.cluster(lump.surface(out.Scale(r.Range(0.8, 1.05))), out.Add(vec{Y: 0.45}).Add(jitter(&r, 0.25)), r.Range(0.9, 1.15), r.Range(0, 360), picture, lumpLighting(mound, lump))
		}
	}
	return b.mesh("bush", c.texture())
}

// drawFlower paints a hibiscus.
func drawFlower(s swatch, x, y, turn float64) {
	for i := range 5 {
		s.draw(leaf{x: x, y: y, angle: turn + float64(72*i), length: 17, width: 16, outline: petal, base: rgb(0x8a1620), tip: rgb(0xea4c3c), fold: 0.1, shadow: 1})
	}
	s.draw(leaf{x: x, y: y, angle: turn, length: 9, width: 3.5, outline: petal, base: rgb(0xe08a40), tip: rgb(0xf6d860)})
}
