package mesh

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"image"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/testkit/testenv"
)

func bytesOf(values ...any) []byte {
	var data []byte
	for _, v := range values {
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

var squareBuffer = bytesOf(
	// View 0: a position, a normal, a UV and a colour, interleaved.
	[]float32{0, 0, 0}, []int8{0, 0, 127, 0}, []uint16{0, 65535}, []uint8{255, 0, 51, 255},
	[]float32{1, 0, 0}, []int8{0, 0, 127, 0}, []uint16{65535, 65535}, []uint8{255, 0, 51, 255},
	[]float32{1, 1, 0}, []int8{0, 0, 127, 0}, []uint16{65535, 0}, []uint8{255, 0, 51, 255},
	[]float32{0, 1, 0}, []int8{0, 0, 127, 0}, []uint16{0, 0}, []uint8{255, 0, 51, 255},
	// View 1: triangles, a strip and two spare bytes; then three floats and a NaN.
	[]uint8{0, 1, 2, 0, 2, 3}, []uint8{1, 2, 0, 3}, []uint8{9, 9}, []float32{5, 6, 7, float32(math.NaN())},
)

// squareGLTF returns a unit square that faces +Z, after replacing pieces of its text: old and new in turn.
func squareGLTF(edits ...string) string {
	text := `{"asset": {"version": "2.0"},
"scenes": [{"nodes": [0]}],
"nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}, "indices": 4, "material": 0}]}],
"materials": [{"name": "Leaf", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
"textures": [{"source": 0, "sampler": 0}], "samplers": [{}], "images": [{"uri": "IMAGE"}],
"accessors": [
 {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
 {"bufferView": 0, "byteOffset": 12, "componentType": 5120, "normalized": true, "count": 4, "type": "VEC3"},
 {"bufferView": 0, "byteOffset": 16, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2"},
 {"bufferView": 0, "byteOffset": 20, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
 {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
 {"bufferView": 1, "byteOffset": 6, "componentType": 5121, "count": 4, "type": "SCALAR"},
 {"componentType": 5126, "count": 2000000, "type": "VEC3"},
 {"componentType": 5125, "count": 9000000000000000000, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 96, "byteStride": 24}, {"buffer": 0, "byteOffset": 96, "byteLength": 28}],
"buffers": [{"byteLength": 124, "uri": "BUFFER"}]}`
	text = strings.NewReplacer(edits...).Replace(text)
	return strings.NewReplacer("BUFFER", dataURI(squareBuffer), "IMAGE", dataURI([]byte(rowPNG(1, 2, 3, 255, 4, 5, 6, 0)))).Replace(text)
}

func loadSquare(t *testing.T, edits ...string) *Mesh {
	t.Helper()
	return mustLoad(t, folderOf(t, "a.gltf", squareGLTF(edits...), "my square.bin", string(squareBuffer)), Options{}).Mesh
}

const firstPositions = `{"bufferView": 0, "componentType": 5126, "count": 4,`

func sparsePositions(indexOffset, valueOffset string) string {
	return firstPositions + `"sparse": {"count": 1, "indices": {"bufferView": 1, "byteOffset": ` + indexOffset +
		`, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": ` + valueOffset + `}},`
}

func TestGLTFAccessors(t *testing.T) {
	for name, edits := range map[string][]string{
		"data URI":     nil,
		"escaped name": {"BUFFER", "My%20Square.bin"},
		"no normals":   {`"NORMAL": 1,`, ""},
		"no scene":     {`"scenes": [{"nodes": [0]}],`, ""},
		"strip":        {`"indices": 4`, `"indices": 5, "mode": 5`},
		"fan":          {`"indices": 4`, `"mode": 6`},
		"lines too":    {`"primitives": [`, `"primitives": [{"attributes": {"POSITION": 6}, "mode": 1},`},
		"second UVs":   {`"TEXCOORD_0"`, `"TEXCOORD_0": 0, "TEXCOORD_1"`, `"index": 0`, `"index": 0, "texCoord": 1`},
		"harmless":     {`"scenes"`, `"extensionsRequired": ["KHR_mesh_quantization", "KHR_materials_unlit"], "scenes"`},
	} {
		t.Run(name, func(t *testing.T) {
			m := loadSquare(t, edits...)
			checkNear(t, m.Positions, [][3]float32{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}})
			checkNear(t, m.UVs, [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}})
			checkNear(t, [][3]float32{m.Normals[3], m.Colors[3]}, [][3]float32{{0, 0, 1}, {1, 0, 0.2}})
			checkNear(t, areaVectors(m), []geom.Vec3{{Z: 0.5}, {Z: 0.5}})
		})
	}
	checkNear(t, loadSquare(t, firstPositions, sparsePositions("2", "12")).Positions, [][3]float32{{0, 0, 0}, {1, 0, 0}, {5, 6, 7}, {0, 1, 0}})
}

func TestAMapThatCannotBeHadKeepsAName(t *testing.T) {
	for info, want := range map[string]string{`{"index": 0, "texCoord": 2}`: "textures[0], on TEXCOORD_2", `{"index": 7}`: "textures[7]"} {
		s := loadSquare(t, `"name": "Leaf",`, `"name": "Leaf", "normalTexture": `+info+",").Parts[0].Material.Surface
		if s == nil || s.NormalMap.Name != want || s.NormalMap.Encoded != nil {
			t.Errorf("%s gives %+v", info, s)
		}
	}
}

func TestPrimitivesShareVertices(t *testing.T) {
	m := loadSquare(t, `"primitives": [`, `"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}, "indices": 4},`)
	checkNear(t, []int{len(m.Positions), len(m.Parts), m.Triangles()}, []int{4, 2, 4})
}

func TestGLTFNodes(t *testing.T) {
	for _, c := range []struct {
		name, nodes    string
		copies         int
		corner, normal [3]float32 // of the last copy's vertex (1, 1, 0)
	}{
		{"nested", `{"children": [1], "translation": [0, 0, 5], "rotation": [0, 0.70710678, 0, 0.70710678]}, {"mesh": 0, "scale": [2, 3, 1]}`, 1, [3]float32{0, 3, 3}, [3]float32{1, 0, 0}},
		{"mirrored", `{"mesh": 0, "scale": [-1, 1, 1]}`, 1, [3]float32{-1, 1, 0}, [3]float32{0, 0, 1}},
		{"mirrored in depth", `{"mesh": 0, "scale": [1, 1, -1]}`, 1, [3]float32{1, 1, 0}, [3]float32{0, 0, -1}},
		{"sheared", `{"mesh": 0, "matrix": [1,0,1,0, 0,1,0,0, 0,0,1,0, 0,2,0,1]}`, 1, [3]float32{1, 3, 1}, [3]float32{-0.70711, 0, 0.70711}},
		{"twice", `{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [3, 0, 0]}, {"mesh": 0}`, 2, [3]float32{4, 1, 0}, [3]float32{0, 0, 1}},
		{"instanced", `{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}`, 4, [3]float32{1, 2, 0}, [3]float32{0, 0, 1}},
		{"rigged", `{"children": [1, 2]}, {"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 4, 0]}], "skins": [{"joints": [2]}`, 1, [3]float32{1, 5, 0}, [3]float32{0, 0, 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := loadSquare(t, `{"mesh": 0}`, c.nodes)
			last := len(m.Positions) - 2
			checkNear(t, []any{len(m.Positions), len(m.Parts), m.Positions[last], m.Normals[last]}, []any{4 * c.copies, 1, c.corner, c.normal})
			checkNear(t, areaVectors(m)[0].Unit().To32(), c.normal)
		})
	}
}

func TestGLTFMaterials(t *testing.T) {
	m := loadSquare(t, `"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}`,
		`"alphaMode": "BLEND", "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 1, 2, 0.4], "diffuseTexture": {"index": 0}}}`,
		`"samplers": [{}]`, `"samplers": [{"wrapS": 33648, "wrapT": 33071}]`)
	got := m.Parts[0].Material
	checkNear(t, []any{got.Color, got.Alpha, got.Cutoff, got.ClampUV}, []any{[4]float32{0.5, 1, 1, 0.4}, Blend, float32(0.2), [2]bool{false, true}})
	checkNear(t, []any{got.Texture.Image.Pix, m.UVs[1]}, []any{[]uint8{1, 2, 3, 255, 4, 5, 6, 0, 4, 5, 6, 0, 1, 2, 3, 255}, [2]float32{0.5, 1}})

	if alpha := loadSquare(t).Parts[0].Material.Alpha; alpha != Opaque {
		t.Errorf("an opaque material's alpha has use %d", alpha)
	}
	// A quarter turn about the top left corner, moved down, shows the lower left of the texture.
	m = loadSquare(t, `"index": 0`, `"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.5707963, "scale": [0.5, 0.25]}}`)
	checkNear(t, m.UVs, [][2]float32{{0.25, 1}, {0.25, 0.5}, {0, 0.5}, {0, 1}})

	path := folderOf(t, "a.gltf", squareGLTF("IMAGE", "gone.png"))
	if warnings := mustLoad(t, path, Options{}).Warnings; len(warnings) != 1 || warnings[0].Line != 6 {
		t.Errorf("a missing texture gives %v", warnings)
	}
	replaced := mustLoad(t, path, Options{Textures: map[string]string{"leaf": folderOf(t, "a.png", rowPNG(7, 7, 7, 255))}})
	checkNear(t, []any{replaced.Mesh.Parts[0].Material.Texture.Image.Pix, len(replaced.Warnings)}, []any{[]uint8{7, 7, 7, 255}, 0})
}

func TestBadGLTF(t *testing.T) {
	for want, edits := range map[string][]string{
		"a.gltf:2:24: error: extensionsRequired[0]: the extension KHR_draco_mesh_compression": {`"scenes"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "scenes"`},

		"a.gltf:3:22: error: this is not valid":     {`{"mesh": 0}`, `{"mesh": 0,}`},
		"only glTF 2":                               {`"2.0"`, `"1.0"`},
		"nodes.mesh cannot be this string":          {`{"mesh": 0}`, `{"mesh": "a"}`},
		"nodes[0]: it is its own ancestor":          {`{"mesh": 0}`, `{"children": [1]}, {"children": [0]}`},
		"nodes[1]: it is its own ancestor, or has":  {`{"mesh": 0}`, `{"children": [1, 1]}, {"mesh": 0}`},
		"meshes[3] is used but does not exist":      {`{"mesh": 0}`, `{"mesh": 3}`},
		"takes the mesh to infinity":                {`{"mesh": 0}`, `{"mesh": 0, "scale": [1e300, 1, 1]}`},
		`a.gltf:17:13: error: cannot find "b.bin"`:  {"BUFFER", "b.bin"},
		"a.gltf:8:2: error: accessors[0]: its 4":    {`"byteStride": 24`, `"byteStride": 32`},
		"bufferViews[1]: it runs past":              {`"byteLength": 28`, `"byteLength": 9223372036854775807`},
		"it has 2000000 elements where 4":           {`"NORMAL": 1`, `"NORMAL": 6`},
		"uses vertex 9, but has 4":                  {`"byteOffset": 6,`, `"byteOffset": 8,`, `"indices": 4`, `"indices": 5`},
		"sparse index 9":                            {firstPositions, sparsePositions("10", "12")},
		"NaN or infinity":                           {firstPositions, sparsePositions("0", "16")},
		"images[0]: cannot read the texture":        {"IMAGE", dataURI([]byte("no picture"))},
		"limit of 15 million triangles":             {`"indices": 4`, `"indices": 7`},
		"limit of 5 million vertices":               {`"POSITION": 0`, `"POSITION": 7`},
		"the limit of 5 million vertices":           {`"POSITION": 0`, `"POSITION": 6`, `{"mesh": 0}`, `{"mesh": 0, "children": [1, 2]}, {"mesh": 0}, {"mesh": 0}`},
		"more than the limit of 5 million vertices": {`{"mesh": 0}`, `{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 6}}}}`},
	} {
		checkRefusal(t, folderOf(t, "a.gltf", squareGLTF(edits...)), Options{}, want)
	}
}

func TestGLBCutAtEveryLength(t *testing.T) {
	var file bytes.Buffer
	if err := WriteGLB(&file, loadSquare(t)); err != nil {
		t.Fatal(err)
	}
	for length := range file.Len() {
		if _, err := ReadGLB(file.Bytes()[:length]); err == nil {
			t.Fatalf("%d bytes of %d were accepted", length, file.Len())
		}
	}
}

func randomMesh(t *rapid.T) *Mesh {
	number, share := rapid.Float32Range(-1e6, 1e6), rapid.Float32Range(0, 1)
	three := func(g *rapid.Generator[float32]) [3]float32 {
		return [3]float32(rapid.SliceOfN(g, 3, 3).Draw(t, "vector"))
	}
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	m, colored := &Mesh{}, flag()
	for range rapid.IntRange(1, 5).Draw(t, "vertices") {
		m.Positions, m.Normals = append(m.Positions, three(number)), append(m.Normals, geom.From32(three(number)).Unit().To32())
		if m.UVs = append(m.UVs, [2]float32{number.Draw(t, "u"), number.Draw(t, "v")}); colored {
			m.Colors = append(m.Colors, three(share))
		}
	}
	texels := rapid.SliceOfN(rapid.Byte(), 24, 24).Draw(t, "texels")
	textures := []*Texture{nil, {Image: &image.NRGBA{Pix: texels, Stride: 12, Rect: image.Rect(0, 0, 3, 2)}}}
	for p := range rapid.IntRange(1, 4).Draw(t, "parts") {
		color, corners := three(share), 3*rapid.IntRange(max(0, 1-p), 3).Draw(t, "triangles")
		m.Parts = append(m.Parts, Part{Material{
			Name: rapid.String().Draw(t, "name"), Color: [4]float32{color[0], color[1], color[2], share.Draw(t, "alpha")},
			Texture: rapid.SampledFrom(textures).Draw(t, "texture"), ClampUV: [2]bool{flag(), flag()},
			Alpha: Alpha(rapid.IntRange(0, 2).Draw(t, "use")), Cutoff: share.Draw(t, "cutoff"), DoubleSided: flag(),
		}, rapid.SliceOfN(rapid.Uint32Range(0, uint32(len(m.Positions)-1)), corners, corners).Draw(t, "indices")})
	}
	return m
}

func TestGLBRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkRoundTrip(t, randomMesh(t)) })

	const count = 1 << 16 // the last index is the one that 16 bits reserve
	large := &Mesh{Positions: make([][3]float32, count), UVs: make([][2]float32, count), Parts: []Part{{Indices: []uint32{0, 1, count - 1}}}}
	for range count {
		large.Normals = append(large.Normals, [3]float32{0, 1, 0})
	}
	checkRoundTrip(t, large)
}

func TestWrittenFilesPassTheValidator(t *testing.T) {
	var paths []string
	for seed := range 20 {
		var file bytes.Buffer
		if err := WriteGLB(&file, rapid.Custom(randomMesh).Example(seed)); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, folderOf(t, "a.glb", file.String()))
	}
	testenv.ValidateGLTF(t, paths...)
}

func FuzzGLTF(f *testing.F) {
	for _, edits := range [][]string{
		nil,
		{firstPositions, sparsePositions("2", "12"), `"indices": 4`, `"indices": 5, "mode": 5`},
		{`{"mesh": 0}`, `{"mesh": 0, "skin": 0, "scale": [-1, 1, 1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}}], "skins": [{"joints": [0]}`},
		{`"index": 0`, `"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1}}`, `[{}]`, `[{"wrapS": 33648}]`},
	} {
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(squareGLTF(append(edits, "2000000", "2")...))); err != nil {
			f.Fatal(err)
		}
		f.Add(compact.Bytes())
	}
	var glb bytes.Buffer
	if m, err := ReadGLB([]byte(squareGLTF())); err != nil || WriteGLB(&glb, m) != nil {
		f.Fatal("cannot make a seed", err)
	}
	f.Add(glb.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := ReadGLB(data); err == nil && len(m.Positions) < 1000 {
			checkRoundTrip(t, m)
		}
	})
}
