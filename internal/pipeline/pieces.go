package pipeline

import (
	"context"

	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/internal/store/built"
)

// storePieces breaks each breakable kind and object once, and names its file in the manifest.
func (j *job) storePieces(ctx context.Context, a *assets) error {
	type task struct {
		rules *world.Breaking
		users []*built.InGame
	}
	var tasks []*task
	known, byKey := knownPieces(j.dir.Previous), map[string]*task{}
	add := func(rules *world.Breaking, whole *storedMesh, record *built.InGame) {
		if !rules.Breaks() {
			return
		}
		k := newKey().add(fracture.Revision, whole.key, rules)
		if t := rules.Template.Mesh; t != nil {
			k.bytes(memoryOf(t.Positions))
			for _, part := range t.Parts {
				k.bytes(memoryOf(part.Indices))
			}
		}
		record.PiecesKey = k.String()
		if file, ok := known[record.PiecesKey]; ok && j.dir.Has(file) {
			record.Pieces = file
			return
		}
		if byKey[record.PiecesKey] == nil {
			byKey[record.PiecesKey] = &task{rules: rules}
			tasks = append(tasks, byKey[record.PiecesKey])
		}
		byKey[record.PiecesKey].users = append(byKey[record.PiecesKey].users, record)
	}
	for _, l := range j.layers {
		for i := range l.kinds {
			add(l.kinds[i].variant.Extras.Breaking, l.kinds[i].high, &l.record.Kinds[i].InGame)
		}
	}
	for i := range j.world.Objects {
		o := &j.world.Objects[i]
		add(o.Extras.Breaking, a.meshes[o.Mesh], &j.manifest.Objects[i].InGame)
	}
	if tasks == nil {
		return nil
	}
	return j.stage(ctx, "pieces", len(tasks), func(_, i int) error {
		return j.makePieces(ctx, a, tasks[i].rules, tasks[i].users)
	})
}

func (j *job) makePieces(ctx context.Context, a *assets, rules *world.Breaking, users []*built.InGame) error {
	create := func() ([][]byte, error) {
		broken, err := fracture.Make(ctx, rules)
		if err != nil {
			return nil, err
		}
		data, err := broken.GLB(a.withLinks)
		return [][]byte{data}, err
	}
	return j.cache.Fetch("pieces", users[0].PiecesKey, create, func(files [][]byte) error {
		if len(files) != 1 {
			return errNotOurs
		}
		file, err := j.dir.Put("mesh-pieces", "glb", files[0])
		for _, record := range users {
			record.Pieces = file
		}
		return err
	})
}

func knownPieces(m *built.Manifest) map[string]built.File {
	known := map[string]built.File{}
	if m == nil {
		return known
	}
	for _, layer := range m.Layers {
		for i := range layer.Kinds {
			known[layer.Kinds[i].PiecesKey] = layer.Kinds[i].Pieces
		}
	}
	for i := range m.Objects {
		known[m.Objects[i].PiecesKey] = m.Objects[i].Pieces
	}
	return known
}
