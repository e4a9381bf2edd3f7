package viewer

import (
	"context"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/scatter/scatter/internal/model/world"
)

func testLiveFire(t *testing.T, browser context.Context) {
	level := grove(t)
	level["level.toml"] = "weapons = 'weapons.toml'\n" + level["level.toml"] + "\n[audit]\nmax_debris = 0\n[[object]]\nmesh = 'builtin:wall_2m'\nat = [90, 64]\nyaw = 90\nbreak = true"
	level["weapons.toml"] = "[[weapon]]\nname = 'gun'\nspeed = 100\ndamage = 7\n"
	p := serve(t, level).open(browser, overhead)
	p.press("g")
	p.choose("#kinds [name=fire]")
	p.drag(at{70, 64})
	p.drag(at{110, 64})
	zone := p.onDisk().Zones[0]
	near(t, orb.LineString{{70, 64}, {110, 64}}, zone.Geometry)
	equal(t, "gun", zone.Fire.Weapon.Name)

	p.press("x")
	p.choose("#play")
	p.until(`document.querySelector("#lines")?.textContent.includes("0 on target") && document.querySelector("#clock").textContent.startsWith("0.2 s")`)

	// Nothing is clicked: the saved file alone plays it again.
	p.save("weapons.toml", level["weapons.toml"]+"pierce = 1\nimpulse = 5000\n")
	p.until(`document.querySelector("#lines")?.textContent.includes("1 on target, 7 damage") && document.querySelector("#verdict").className === "failed"`)
	p.eval(`[0, 1].map(() => document.querySelector("#add-heavy").click())`, new(any))
	p.until(`document.querySelector("#verdict")?.className === "passed"`)
	zones := p.onDisk().Zones
	equal(t, []any{2, world.HeavyZone}, []any{len(zones), zones[1].Kind})
}

func testBreakableSpecies(t *testing.T, browser context.Context) {
	level := grove(t)
	level["trees.toml"] = "close_distance = 50\n" + strings.Replace(level["trees.toml"], `"cone.obj"`, "'builtin:post'\nsubstance = 'wood'\nbreak = true\nproperties = { id = 1234567890123456789 }", 1)
	p := serve(t, level).open(browser, overhead)
	p.press("t")
	p.choose("#tool [name=cone]")
	p.choose(`#tool [name^="Show all"]`)
	equal(t, "wood", p.value("#tool [name=Substance]"))
	p.enter("#tool [name=Substance]", "stone")
	p.choose("#tool [data-key=break] summary")
	p.enter("#tool [data-key=break] [name=Timeout]", "5")
	p.choose(`[title="Add to lods"]`)
	p.choose("#tool [name=copy]")
	for _, e := range p.onDisk().Layers[0].Entries[:2] {
		equal(t, []any{5.0, 1, "1234567890123456789"}, []any{e.Extras.Breaking.Timeout, len(e.Extras.LODs), e.Extras.Properties["id"]})
	}
	equal(t, 2, strings.Count(strings.ReplaceAll(p.files()["trees.toml"], "'", `"`), `substance = "stone"`))

	p.enter("#tool [name=Properties]", `{"id": 1234567890123456800, "more": 1}`)
	p.says("body", "which a browser would round")
}
