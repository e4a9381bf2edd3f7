package pipeline

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/store/built"
	"github.com/scatter/scatter/mesh"
)

// What the copies of a picture may add to a build, so that each mesh's file is whole. A map is never decoded, so it counts by its bytes.
const (
	mostCopiedTexels   = 2048*2048 - 1
	mostCopiedMapBytes = 1 << 20
)

func mapKey(m *mesh.Map) string { return fmt.Sprintf("%016x", xxh3.Hash(m.Encoded)) }

// mapsOf returns, by key, the files of the normal maps and their like that a mesh's GLB can name, and the keys of those that
// it or its pieces can. Pieces leave out roughness and metal maps that are not one picture, which frees the others.
func mapsOf(m *mesh.Mesh) (files map[string][]byte, keys []string) {
	files = map[string][]byte{}
	for _, part := range m.Parts {
		s := part.Material.Surface
		if s == nil {
			continue
		}
		for _, slot := range meshops.SlotsOf(s) {
			if *slot == nil || gltf.MimeType((*slot).Encoded) == "" {
				continue
			}
			key := mapKey(*slot)
			if keys = append(keys, key); s.MetallicMap == s.RoughnessMap {
				files[key] = (*slot).Encoded
			}
		}
	}
	return files, keys
}

// texturesOf returns, by key, those of a mesh's textures that were read from files.
func texturesOf(m *mesh.Mesh) map[string]*mesh.Texture {
	textures := map[string]*mesh.Texture{}
	for _, part := range m.Parts {
		if t := part.Material.Texture; t != nil {
			textures[t.Facts().Key] = t
		}
	}
	delete(textures, "")
	return textures
}

// linkTextures gives a file of its own to each large picture that several meshes wear, and adds that to their keys.
func (a *assets) linkTextures(meshes []*storedMesh) (err error) {
	a.linked = map[string]built.File{}
	copies, worn := map[string]int{}, make([][]string, len(meshes))
	for i, s := range meshes {
		wear := func(key string, t *mesh.Texture, size, most int) {
			if copies[key]*size > most && a.linked[key] == "" && err == nil {
				a.linked[key], err = a.storeTexture(t)
			}
			copies[key]++
		}
		textures := texturesOf(s.mesh)
		files, keys := mapsOf(s.mesh)
		worn[i] = slices.AppendSeq(keys, maps.Keys(textures))
		for key, t := range textures {
			wear(key, t, t.Facts().Width*t.Facts().Height, mostCopiedTexels)
		}
		for key, data := range files {
			wear(key, &mesh.Texture{Encoded: data}, len(data), mostCopiedMapBytes)
		}
	}
	for i, s := range meshes {
		slices.Sort(worn[i])
		for _, key := range slices.Compact(worn[i]) {
			if file := a.linked[key]; file != "" {
				s.key = newKey().add(s.key, file).String()
			}
		}
	}
	return err
}

func (a *assets) storeTexture(t *mesh.Texture) (built.File, error) {
	const stem = "mesh-texture"
	switch gltf.MimeType(t.Encoded) {
	case "image/jpeg":
		return a.dir.Put(stem, "jpg", t.Encoded)
	case "image/png":
		return a.dir.Put(stem, "png", t.Encoded)
	}
	for i := 0; a.dir.Previous != nil && i < len(a.dir.Previous.Textures); i++ {
		if old := &a.dir.Previous.Textures[i]; old.Key == t.Facts().Key && old.File != "" && a.dir.Has(old.File) {
			return old.File, nil
		}
	}
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, t.Pixels()); err != nil {
		return "", err
	}
	return a.dir.Put(stem, "png", data.Bytes())
}

// withLinks returns a mesh as it is to be written.
func (a *assets) withLinks(m *mesh.Mesh) *mesh.Mesh {
	if len(a.linked) == 0 {
		return m
	}
	written, textures, named := *m, map[built.File]*mesh.Texture{}, map[*mesh.Map]*mesh.Map{}
	written.Parts = slices.Clone(m.Parts)
	for i := range written.Parts {
		material := &written.Parts[i].Material
		if t := material.Texture; t != nil && a.linked[t.Facts().Key] != "" {
			file := a.linked[t.Facts().Key]
			textures[file] = cmp.Or(textures[file], &mesh.Texture{URI: string(file)})
			material.Texture = textures[file]
		}
		if material.Surface == nil {
			continue
		}
		material.Surface = new(*material.Surface)
		for _, slot := range meshops.SlotsOf(material.Surface) {
			if own := *slot; own != nil {
				named[own] = cmp.Or(named[own], new(*own)) // one that serves twice stays one
				*slot, named[own].URI = named[own], string(a.linked[mapKey(own)])
			}
		}
	}
	return &written
}

// describeTextures lists all that the next build would otherwise decode a texture to learn.
func (j *job) describeTextures(a *assets) {
	textures, measures := map[string]*mesh.Texture{}, map[string]meshops.Measures{}
	measure := func(m *mesh.Mesh) {
		if m != nil && len(texturesOf(m)) > 0 {
			measures[meshops.MeasuresKey(m)] = meshops.Measure(m)
		}
	}
	addFile := func(file *world.MeshFile) { // loading dresses a file's coarser levels too
		for i := 0; file != nil && i < len(file.LODs); i++ {
			maps.Copy(textures, texturesOf(file.LODs[i]))
		}
	}
	for m := range a.meshes {
		maps.Copy(textures, texturesOf(m))
	}
	for _, s := range a.made {
		maps.Copy(textures, texturesOf(s.mesh))
	}
	for i := range j.world.Objects {
		addFile(j.world.Objects[i].File)
	}
	for _, layer := range j.world.Layers {
		for _, e := range layer.Entries {
			for _, variant := range e.Meshes() {
				if m := variant.Model; m != nil {
					addFile(m.File)
					addFile(m.LowFile)
					measure(m.High)
					measure(m.Low)
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(textures)) {
		j.manifest.Textures = append(j.manifest.Textures, built.Texture{File: a.linked[key], TextureFacts: textures[key].Facts()})
	}
	for _, key := range slices.Sorted(maps.Keys(a.linked)) {
		if textures[key] == nil {
			j.manifest.Textures = append(j.manifest.Textures, built.Texture{File: a.linked[key], TextureFacts: mesh.TextureFacts{Key: key}})
		}
	}
	if len(measures) > 0 {
		j.manifest.Measures = measures
	}
}
