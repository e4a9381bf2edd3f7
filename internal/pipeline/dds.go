package pipeline

import (
	"bytes"
	"cmp"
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
	now, last := l.record, new(built.Layer)
	if j.dir.Previous != nil {
		if old := j.dir.Previous.Layer(l.Name); old != nil && old.AtlasKey == now.AtlasKey { // which covers the revision
			last = old
		}
	}
	store := func(to *built.File, name string, levels []built.File, cut bool, old built.File, oldLevels []built.File) error {
		if old != "" && slices.Equal(oldLevels, levels) && j.dir.Has(old) {
			*to = old
			return nil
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
	if err := store(&now.AtlasDDS, "atlas", now.Atlas, true, last.AtlasDDS, last.Atlas); err != nil || now.Far == nil {
		return err
	}
	lastFar := cmp.Or(last.Far, new(built.Far))
	if err := store(&now.Far.ImpostorsDDS, "impostors", now.Far.Impostors, true, lastFar.ImpostorsDDS, lastFar.Impostors); err != nil {
		return err
	}
	return store(&now.Far.NormalsDDS, "normals", now.Far.Normals, false, lastFar.NormalsDDS, lastFar.Normals)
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
