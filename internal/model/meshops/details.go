package meshops

import (
	"encoding/binary"
	"encoding/json"

	"github.com/zeebo/xxh3"

	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/mesh"
)

// SlotsOf lists a surface's maps.
func SlotsOf(s *mesh.Surface) [4]**mesh.Map {
	return [4]**mesh.Map{&s.NormalMap, &s.RoughnessMap, &s.MetallicMap, &s.OcclusionMap}
}

// DetailDigest hashes what m has for exports alone, which Digest leaves out. It is nil if m has nothing of the kind.
func DetailDigest(m *mesh.Mesh) []byte {
	hash, has := xxh3.New(), m.Tangents != nil || m.SecondUVs != nil || m.Alphas != nil
	for _, list := range []any{m.Tangents, m.SecondUVs, m.Alphas, m.Seams} {
		_ = binary.Write(hash, binary.LittleEndian, int64(binary.Size(list)))
		_ = binary.Write(hash, binary.LittleEndian, list)
	}
	for i, part := range m.Parts {
		s := part.Material.Surface
		if s == nil {
			continue
		}
		has = true
		described := []any{i, s.Metallic, s.Roughness, s.NormalScale, s.OcclusionStrength, s.MetallicMap == s.RoughnessMap}
		for _, slot := range SlotsOf(s) {
			one := *slot
			if described = append(described, (*gltf.Map)(one)); one != nil {
				described = append(described, xxh3.Hash128(one.Encoded))
			}
		}
		_ = json.NewEncoder(hash).Encode(described)
	}
	if !has {
		return nil
	}
	return hash.Sum(nil)
}
