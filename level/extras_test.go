package level

import (
	"testing"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/model/world"
)

func TestLODsAndCollisionMoveAndRescaleWithTheHighMesh(t *testing.T) {
	f := files{
		"palm.obj": prism(16, 60, 2, 0, 8), "mid.obj": prism(8, 60, 2, 0, 7.5), "stump.obj": prism(4, 60, 1, 1, 2),
		"trees.toml": plainPlant + "pivot = 'base'\nheight = 16\nlods = [{ mesh = 'mid.obj', from = 30 }]\ncollision = 'stump.obj'",
	}
	extras := f.world(t).Layers[0].Entries[0].Extras
	same(t, geom.BoxOf(extras.LODs[0].Mesh.Positions), geom.Box{Min: geom.Vec3{X: -4, Z: -4}, Max: geom.Vec3{X: 4, Y: 15, Z: 4}})
	same(t, geom.BoxOf(extras.Colliders[0].Positions), geom.Box{Min: geom.Vec3{X: -2, Y: 2, Z: -2}, Max: geom.Vec3{X: 2, Y: 4, Z: 2}})
	same(t, []any{extras.LODs[0].From, extras.Collision}, []any{30.0, world.MeshCollision})
}

func TestVariantsTakeWhatIsNotOfAnotherMesh(t *testing.T) {
	for _, lods := range []string{"[{ mesh = 'pack.obj#Fir_*_LOD1', from = 30 }]", "[{ from = 30 }]"} {
		w := withPack("mesh = 'pack.obj#Fir_*'\nlods = " + lods + "\nasset = '/Game/SM_*'\nwind = { bend = 2 }\ncollision = 'Hull'\n" +
			"properties = { sound = 'rustle', hp = 1.50, burns = true }\nvariants = [{ name = 'oak', mesh = 'pack.obj#Oak' }]").world(t)
		var got [][]any
		for _, v := range w.Layers[0].Entries[0].Meshes() {
			vertices := 0
			for _, lod := range v.Extras.LODs {
				vertices += len(lod.Mesh.Positions)
			}
			got = append(got, []any{v.Extras.Asset, vertices, v.Extras.Sway.Bend, v.Extras.Collision})
			same(t, v.Extras.Properties, map[string]string{"sound": "rustle", "hp": "1.50", "burns": "true"})
		}
		same(t, got, [][]any{{"/Game/SM_A", 12, 2.0, "hull"}, {"/Game/SM_B", 16, 2.0, "hull"}, {"", 0, 2.0, "hull"}})
	}
}

func TestAScriptsWindSparesRigidThings(t *testing.T) {
	plant := func(name, keys string) string {
		return "[[plant]]\nname = '" + name + "'\nmesh = 'palm.obj'\n" + keys + "\n"
	}
	w := files{"trees.toml": "wind = { bend = 1, flutter = 2 }\n" + plant("palm", "") + plant("rock", "solid = true") + plant("post", "on = []") +
		plant("reed", "wind = { bend = 3 }") + "[[row]]\nname = 'fence'\nmodules = ['post']"}.world(t)
	var got []world.Sway
	for _, e := range w.Layers[0].Entries {
		got = append(got, e.Extras.Sway)
	}
	same(t, got, []world.Sway{{Bend: 1, Flutter: 2}, {}, {}, {Bend: 3}})
	same(t, *w.Wind, world.Wind{Direction: [2]float64{1, 0}, Strength: 1})
}

func TestTheWindsDirection(t *testing.T) {
	for text, want := range map[string][2]float64{"[3, -4]": {0.6, -0.8}, "[0, 5, 2]": {0, 1}, "90": {1, 0}} {
		w := files{"level.toml": plainLevel + "[wind]\ndirection = " + text, "trees.toml": plainPlant + "wind = { bend = 1 }"}.world(t)
		same(t, w.Wind.Direction, want)
	}
}

func TestWrongExtras(t *testing.T) {
	for keys, want := range map[string]string{
		"lods = [{ mesh = 'palm.obj', from = 30 }, { mesh = 'palm.obj', from = 20 }]": "trees.toml:4:71: error: this lod starts no further … near to far",
		"lods = [{ mesh = 'palm.obj', from = 100 }]":                                  "trees.toml:4:37: warning: the patches take over at the close_distance of 100 m",
		"lods = [{ mesh = 'gone.obj', from = 10 }]":                                   `trees.toml:4:18: error: cannot find "gone.obj"`,
		"lods = [{ from = 10 }]":                                                      "trees.toml:4:9: error: the high mesh's file has no level of detail 1",
		"collision = 'trunc'":                                                         `trees.toml:4:13: error: … "trunk"`,
		"collision = 'trunk'\ntrunk_radius = 0":                                       "trees.toml:4:13: warning: the mesh has no trunk … trunk_radius",
		"collision = 'gone.obj'":                                                      `trees.toml:4:13: error: cannot find "gone.obj"`,
		"wind = { bends = 1 }":                                                        `trees.toml:4:10: error: … "bend"`,
		"properties = { tags = ['a'] }":                                               "trees.toml:4:23: error: … text, a number, true or false",
	} {
		files{"trees.toml": plainPlant + keys}.expect(t, want)
	}
	files{"trees.toml": "far_distance = 400\n" + plainPlant}.expect(t, "trees.toml:1:16: warning: far_distance is within the view_distance of 500")
	files{"level.toml": plainLevel + "[wind]\nstrength = 2"}.expect(t, "level.toml:4: … warning: no plant sways")
	files{"level.toml": plainLevel + "[wind]\ndirection = [0, 1, 0]", "trees.toml": plainPlant + "wind = { bend = 1 }"}.expect(t, "level.toml:5:13: error: direction points nowhere")
}
