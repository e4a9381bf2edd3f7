package pipeline

import (
	"bytes"
	"context"
	"image"
	"slices"

	"github.com/woozymasta/bcn"

	"github.com/scatter/scatter/internal/store/built"
)

// storeDDS writes a layer's stored atlases again in BC7.
func (j *job) storeDDS(ctx context.Context, l *layer) (err error) {
	if !j.DDS || len(l.kinds) == 0 {
		return nil
	}
	now, last := l.record, map[built.File][]built.File{}                                                             // the levels of each of the last build's
	if old := j.dir.Previous; old != nil && old.Layer(l.Name) != nil && old.Layer(l.Name).AtlasKey == now.AtlasKey { // which covers the revision
		layer := old.Layer(l.Name)
		if last[layer.AtlasDDS] = layer.Atlas; layer.Far != nil {
			last[layer.Far.ImpostorsDDS], last[layer.Far.NormalsDDS] = layer.Far.Impostors, layer.Far.Normals
		}
	}
	store := func(to *built.File, name string, levels []built.File, cut bool) error {
		for file, from := range last {
			if file != "" && slices.Equal(from, levels) && j.dir.Has(file) {
				*to = file
				return nil
			}
		}
		encode := func() ([][]byte, error) { return j.encodeDDS(ctx, levels, cut) }
		return j.cache.Fetch("dds", newKey().add(levels, cut).String(), encode, func(files [][]byte) (err error) {
			if len(files) != 1 {
				return errNotOurs
			}
			*to, err = j.dir.Put(l.stem()+"-"+name, "dds", files[0])
			return err
		})
	}
	if err := store(&now.AtlasDDS, "atlas", now.Atlas, true); err != nil || now.Far == nil {
		return err
	}
	if err := store(&now.Far.ImpostorsDDS, "impostors", now.Far.Impostors, true); err != nil {
		return err
	}
	return store(&now.Far.NormalsDDS, "normals", now.Far.Normals, false)
}

// encodeDDS keeps an atlas's own mipmaps, since those hold the leaves' coverage. cut says that its alpha is cut at a half.
func (j *job) encodeDDS(ctx context.Context, files []built.File, cut bool) ([][]byte, error) {
	levels, err := (&built.Build{Dir: j.dir.Path}).Atlas(&built.Layer{Atlas: files})
	if err != nil {
		return nil, err
	}
	options := &bcn.EncodeOptions{Workers: j.Workers, QualityLevel: 2} // the default takes three times as long, for no less error
	size, mipmaps := levels[0].Rect.Size(), make([][]byte, len(levels))
	for i, level := range levels {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if cut {
			clearTheCut(level)
		}
		if mipmaps[i], _, _, err = bcn.EncodeImageWithOptions(level, bcn.FormatBC7, options); err != nil {
			return nil, err
		}
	}
	var data bytes.Buffer
	err = (&bcn.DDS{Faces: []bcn.Face{{Mipmaps: mipmaps}}, Format: bcn.FormatBC7, Width: size.X, Height: size.Y}).Write(&data)
	return [][]byte{data.Bytes()}, err
}

// clearTheCut moves alpha away from a half, so that compression does not carry a texel across the cut.
func clearTheCut(level *image.NRGBA) {
	const margin = 12
	for i := 3; i < len(level.Pix); i += 4 {
		if alpha := &level.Pix[i]; *alpha >= 128 {
			*alpha = max(*alpha, 128+margin)
		} else {
			*alpha = min(*alpha, 127-margin)
		}
	}
}
