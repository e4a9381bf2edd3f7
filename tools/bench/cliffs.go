//go:build unix

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// A cliff is a level whose shape once made it cost many times what its plants should. Its twin grows about as many without that shape.
type cliff struct {
	name, twinName string
	files, twin    map[string]string // the twin has the cliff's other files too
}

const (
	tuft   = "v -.2 0 0\nv .2 0 0\nv 0 1 .1\nv 0 0 .2\nf 1 2 3\nf 2 4 3\nf 4 1 3\n"
	meadow = "size = 1024\nsun.texel = 2\nzones = 'zones.geojson'\nundergrowth.script = 'a.toml'\n"
	grass  = "density = 2\n[[plant]]\nname = 'grass'\nmesh = 'tuft.obj'\nradius = 0.25\n"
	tower  = "[[plant]]\nname = 'tower'\nmesh = 'tuft.obj'\nradius = 0.5\nmin_radius_to_equals = 100\nprobability = 0.0005\n"

	crowdedOut = "[[plant]]\nname = 'tower'\nmesh = 'tuft.obj'\nradius = 2\nmin_radius_to_equals = 25\npriority = -1\n"
)

func repeat(count int, separator string, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

func features(list string) string { return `{"type": "FeatureCollection", "features": [` + list + `]}` }

func cropRows() cliff {
	const zone = `{"type": "Feature", "geometry": {"type": "%s", "coordinates": %s}, "properties": {"kind": "density", %s}}`
	rows := repeat(500, ",", func(i int) string {
		return fmt.Sprintf(zone, "LineString", fmt.Sprintf("[[10, %d], [1010, %[1]d]]", 10+2*i), `"width": 1, "factor": 3`)
	})
	field := fmt.Sprintf(zone, "Polygon", "[[[10, 10], [1010, 10], [1010, 1010], [10, 1010], [10, 10]]]", `"factor": 3`)
	return cliff{"500 density lines 2 m apart", "one polygon over the field",
		map[string]string{"zones.geojson": features(rows)}, map[string]string{"zones.geojson": features(field)}}
}

// stripes is a picture that takes no memory: a child's peak is never reported as less than its parent's.
type stripes struct{ image.Rectangle }

func (stripes) ColorModel() color.Model { return color.GrayModel }
func (stripes) Opaque() bool            { return true }
func (stripes) At(x, y int) color.Color { return color.Gray{uint8(x>>7*37 + y>>7*91)} }

func sharedTexture() cliff {
	picture := stripes{image.Rect(0, 0, 4096, 4096)}
	var file bytes.Buffer
	check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
	plant := func(i int) string { return fmt.Sprintf("[[plant]]\nname = 'p%d'\nmesh = '%[1]d.obj'\n", i) }
	files := map[string]string{
		"level.toml": "size = 128\novergrowth.script = 'a.toml'\n", "a.toml": repeat(10, "", plant), "t.png": file.String(), "t.mtl": "newmtl t\nmap_Kd t.png\n",
	}
	for i := range 10 {
		files[fmt.Sprint(i, ".obj")] = fmt.Sprintf("mtllib t.mtl\nusemtl t\nv -1 0 0\nv 1 0 0\nv 0 %d 0\nvt 0 0\nvt 0.1 0\nvt 0 0.1\nf 1/1 2/2 3/3\n", 2+i)
	}
	return cliff{"Ten meshes on one texture of 4096²", "one mesh", files, map[string]string{"a.toml": plant(0)}}
}

// diagonals returns strips that cover half of the meadow, and whose bounds all overlap.
func diagonals(properties string) string {
	return features(repeat(200, ",", func(i int) string {
		return fmt.Sprintf(`{"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[0, %d], [%[1]d, 0]]}, "properties": {"width": 3.5, %s}}`, 10+10*i, properties)
	}))
}

func allCliffs() []cliff {
	script := func(text string) map[string]string { return map[string]string{"a.toml": text} }
	species := func(priorities int) map[string]string {
		return script("density = 0.05\n" + repeat(300, "", func(i int) string {
			return fmt.Sprintf("[[plant]]\nname = 's%d'\nmesh = 'tuft.obj'\nradius = 1\nprobability = 0.0033\npriority = %d\n", i, i%priorities)
		}))
	}
	variants := func(count int) map[string]string {
		return script(grass + "variants = [" + repeat(count, ", ", func(i int) string { return fmt.Sprintf("{ name = 'v%d', mesh = 'tuft.obj' }", i) }) + "]")
	}
	ruled := func(rule string) map[string]string {
		return map[string]string{"level.toml": meadow + "fields.patchy.noise = 30\n", "a.toml": grass + rule}
	}
	layer := func(name string) string {
		return fmt.Sprintf("[[layer]]\nname = '%s'\nlike = 'undergrowth'\nscript = '%[1]s.toml'\n", name)
	}
	flowers := strings.Replace(grass, "density = 2", "density = 0.2", 1)
	chain := func(avoided func(i int) int) map[string]string {
		files := map[string]string{"level.toml": "size = 1024\nsun.texel = 2\n" + repeat(14, "", func(i int) string { return layer(fmt.Sprint("l", i)) })}
		for i := range 14 {
			files[fmt.Sprint("l", i, ".toml")] = flowers + "trunk_radius = 0.1\n" + strings.Repeat(fmt.Sprintf("avoid = ['l%d']", avoided(i)), min(i, 1))
		}
		return files
	}
	return []cliff{
		cropRows(),
		{"200 diagonal seed zones", "one over the level", map[string]string{"zones.geojson": diagonals(`"kind": "seed", "seed": 2`)},
			map[string]string{"zones.geojson": features(`{"type": "Feature", "geometry": {"type": "Point", "coordinates": [512, 512]}, "properties": {"kind": "seed", "seed": 2, "radius": 800}}`)}},
		{"A rule about the distance to 200 diagonal paint zones", "the zones alone",
			map[string]string{
				"zones.geojson": diagonals(`"kind": "paint", "material": "mud"`), "level.toml": meadow + "fields.mud.material = ['mud']\n",
				"a.toml": grass + "probability_by.mud = [[0, 0.5], [3, 1]]",
			}, map[string]string{"a.toml": grass}},
		{"Grass, and a tower every 100 m", "the grass alone", script(grass + tower), script(grass)},
		{"Towers as likely as the grass, which leaves them no room", "the grass alone", script(grass + crowdedOut), script(grass)},
		sharedTexture(),
		{"300 species with a priority each", "one priority", species(300), species(1)},
		{"50 variants", "two", variants(50), variants(2)},
		{"A curve that raises `probability_by` 100 times in a few places", "one that doubles it",
			ruled("probability_by.patchy = [[0.999, 1], [1, 100]]"), ruled("probability_by.patchy = [[0.999, 1], [1, 2]]")},
		{"Flowers within 200 m of those towers", "within 20 m",
			map[string]string{
				"level.toml": meadow + "fields.towers.plant = ['tower']\n" + layer("b"), "a.toml": grass + tower,
				"b.toml": flowers + "probability_by.towers = [[0, 1], [200, 0.5]]",
			}, map[string]string{"b.toml": flowers + "probability_by.towers = [[0, 1], [20, 0.5]]"}},
		{"14 layers that each avoid the one before", "that all avoid the first", chain(func(i int) int { return i - 1 }), chain(func(int) int { return 0 })},
	}
}

func (b *bench) cliffs() {
	report := func(name, twinName string, own, twin cost) {
		row(name, twinName, seconds(own.cpu)+" against "+seconds(twin.cpu), megabytes(own.memory)+" against "+megabytes(twin.memory), fmt.Sprintf("**%.1f×**", own.cpu/twin.cpu))
	}
	for i, c := range allCliffs() {
		files := map[string]string{"level.toml": meadow, "a.toml": grass, "tuft.obj": tuft, "zones.geojson": features("")}
		var costs [2]cost
		for j, own := range []map[string]string{c.files, c.twin} {
			maps.Copy(files, own)
			costs[j], _ = b.fresh(b.writeLevel(fmt.Sprint("cliff", i, "-", j), files), "--workers", "1")
		}
		report(c.name, c.twinName, costs[0], costs[1])
	}
	tenth, _ := b.fresh(b.lowSunLevel(1012))
	whole, _ := b.fresh(b.lowSunLevel(3200))
	report("3.2 km of jungle on hills of 400 m, under a sun of 5°", "a tenth of the ground", whole, tenth)
}

func (b *bench) lowSunLevel(side int) string {
	level := b.jungleLevel(side)
	path := filepath.Join(level, "level.toml")
	text, err := os.ReadFile(path)
	check(err)
	check(os.WriteFile(path, []byte(strings.Replace(string(text), "[0, 80]", "[0, 500]", 1)+"sun.direction = [-0.6, 0.0875, 0.8]\n"), 0o644))
	return level
}
