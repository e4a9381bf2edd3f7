package flora

import (
	"github.com/scatter/scatter/internal/geom"
	"github.com/scatter/scatter/mesh"
)

// broadleaf is a rainforest tree: a buttressed trunk whose limbs each hold up a lump of the crown.
func broadleaf() *mesh.Mesh {
	r := geom.Random(23)
	c := newCanvas(512, 512)
	sunlit, plain, deep := c.swatch(0, 0, 256, 256), c.swatch(256, 0, 256, 256), c.swatch(0, 256, 256, 256)
	bark := c.swatch(256, 256, 128, 256)
	bough := rosettes{count: 46, leaves: 6, fan: 320, twig: rgb(0x40351f), leaf: leaf{length: 29, width: 14, outline: oval, fold: 0.16, shadow: 2.5}}
	bough.greens = []colour{rgb(0x2f5a20), rgb(0x54852c), rgb(0x8bad42)}
	sunlit.drawRosettes(&r, bough)
	bough.greens = []colour{rgb(0x264e20), rgb(0x41742a), rgb(0x6a9838)}
	plain.drawRosettes(&r, bough)
	bough.greens = []colour{rgb(0x21441f), rgb(0x346228), rgb(0x4f8034)}
	deep.drawRosettes(&r, bough)
	bark.fill(mossyBark)

	var b builder
	trunk := curve{{Y: -0.4}, {Y: 4}, {X: 0.5, Y: 8, Z: -0.3}, {X: 0.1, Y: 14.5, Z: 0.1}}
	b.stem(trunk, 12, []ring{
		{t: 0, radius: 0.6, buttress: 1.45, shade: 0.2}, {t: 0.07, radius: 0.53, buttress: 0.72, shade: 0.1},
		{t: 0.15, radius: 0.5, buttress: 0.3}, {t: 0.28, radius: 0.47, buttress: 0.07}, {t: 0.45, radius: 0.44, shade: 0.1},
		{t: 0.62, radius: 0.4, shade: 0.3}, {t: 0.8, radius: 0.26, shade: 0.6}, {t: 1, radius: 0.1, shade: 0.7},
	}, bark)

	crown := blob{vec{Y: 12}, 7, 5.6}
	for i, lump := range crownLumps(&r) {
		if i > 0 {
			fork := trunk.at(geom.Clamp((lump.centre.Y-4.2)/13, 0.42, 0.8) + r.Range(-0.04, 0.04))
			limb := curve{fork, fork.Lerp(lump.centre, 0.25).Add(vec{Y: 0.9}), fork.Lerp(lump.centre, 0.8).Add(vec{Y: -0.9}).Add(jitter(&r, 0.5)), lump.centre}
			b.stem(limb, 4, taper(4, ring{radius: 0.26, shade: 0.25}, ring{radius: 0.07, shade: 0.65}), bark)
		}
		light := lumpLighting(crown, lump)
		const cards = 21
		for j := range cards {
			out := dome(j, cards, -0.6)
			at := lump.surface(out.Scale(r.Range(0.82, 1.02)))
			picture := plain
			if sun := out.Y + crown.local(at).Y + r.Range(-0.4, 0.4); sun > 0.95 {
				picture = sunlit
			} else if sun < -0.1 {
				picture = deep
			}
			b.cluster(at, out.Add(vec{Y: 0.35}).Add(jitter(&r, 0.3)), r.Range(2.5, 3.1), r.Range(0, 360), picture, light)
		}
	}
	return b.mesh("broadleaf", c.texture())
}

// crownLumps returns the top of the crown, then its upper and lower tiers.
func crownLumps(r *geom.Random) []blob {
	lumps := []blob{{vec{X: 0.3, Y: 15.9}, 2.5, 1.7}}
	for _, tier := range []struct {
		count               int
		turn, reach, height float64
	}{{5, 0, 3.2, 14.1}, {8, 20, 4.6, 11.3}} {
		for i := range tier.count {
			centre := heading(tier.turn+float64(360*share(i, tier.count))+r.Range(-8, 8), 0).Scale(tier.reach + r.Range(-0.4, 0.4))
			centre.Y = tier.height + r.Range(-0.8, 0.8)
			lumps = append(lumps, blob{centre, r.Range(1.9, 2.4), r.Range(1.3, 1.6)})
		}
	}
	return lumps
}

// lumpLighting rounds a lump by itself and as part of its crown. It darkens the underside and the crown's heart.
func lumpLighting(crown, lump blob) lighting {
	return func(at vec) (vec, float64) {
		inCrown, inLump := crown.local(at), lump.local(at)
		normal := inCrown.Unit().Add(inLump.Unit()).Add(vec{Y: 0.7})
		return normal, float64(0.8*unit(0.92-inCrown.Len())) + float64(0.36*unit(0.55-inLump.Y))
	}
}

// mossyBark is pale and furrowed, with lichen on it and moss at its foot.
func mossyBark(u, v float64) colour {
	c := rgb(0x7a6a52).Lerp(rgb(0xa09c86), unit(float64(2*grain(1, u, v, 7, 26))-0.5))
	c = c.Lerp(rgb(0x4f6530), unit(float64(0.6*grain(2, u, v, 9, 18))+float64(2.2*v)-1.6))
	return vary(vary(c, 0.17, grain(3, u, v, 44, 22)), 0.08, grain(4, u, v, 70, 150))
}
