package export

import (
	"fmt"

	"github.com/scatter/scatter/internal/format/gltf"
	"github.com/scatter/scatter/internal/store/built"
)

// extras is what a game needs to know of a kind or an object, as glTF and JSON have it.
type extras struct {
	ID         string            `json:"id,omitempty"`
	Shape      string            `json:"shape,omitempty"` // a collider's type
	Plant      string            `json:"plant,omitempty"`
	Variant    string            `json:"variant,omitempty"`
	Asset      string            `json:"asset,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	Pieces     string            `json:"pieces,omitempty"`
	LODs       []lodExtras       `json:"lods,omitempty"`
}

type lodExtras struct {
	Mesh int     `json:"mesh"`
	From float64 `json:"from"`
}

func (e *extras) isSet() bool {
	return e.Asset != "" || len(e.Properties) > 0 || e.Pieces != "" || e.LODs != nil
}

// anyIfSet returns nil for extras that say nothing.
func anyIfSet(e extras, err error) (any, error) {
	if !e.isSet() {
		return nil, err
	}
	return e, err
}

func (s *scene) extrasOf(g *built.InGame) (extras, error) {
	pieces, err := s.piecesOf(g)
	return extras{Asset: g.Asset, Properties: g.Properties, Pieces: pieces}, err
}

// piecesOf returns the name of a breakable thing's pieces: a file beside the export if they were asked for, and else one in the build.
func (s *scene) piecesOf(g *built.InGame) (string, error) {
	if g.Pieces == "" || !s.Pieces {
		return string(g.Pieces), nil
	}
	if name, known := s.out.pieces[g.Pieces]; known {
		return name, nil
	}
	data, err := s.build.Read(g.Pieces)
	if err != nil {
		return "", err
	}
	name := s.out.sharedName(fmt.Sprintf("_%s_pieces_%s.glb", s.out.kind(), s.out.label(len(s.out.pieces)+1, data)))
	s.out.pieces[g.Pieces] = name
	if err := s.out.writeSide(name, bytesOf(data)); err != nil {
		return "", err
	}
	return name, s.writePicturesOf(g.Pieces, data)
}

// writePicturesOf puts the pictures that a GLB of the build names beside the export, under those names.
func (s *scene) writePicturesOf(f built.File, glb []byte) error {
	file, err := gltf.Parse(s.build.Path(f), glb, nil)
	for i := 0; err == nil && i < len(file.Images); i++ {
		var picture []byte
		if name := file.Images[i].URI; name != "" && !s.out.hasSide(name) {
			if picture, err = s.build.ReadPicture(name); err == nil {
				err = s.out.writeSide(name, bytesOf(picture))
			}
		}
	}
	return err
}

// layerExtras lists the kinds that have extras, for a layer whose plants are merged.
func (s *scene) layerExtras(layer *built.Layer) func() (any, error) {
	return func() (any, error) {
		var kinds []extras
		for i := range layer.Kinds {
			kind := &layer.Kinds[i]
			e, err := s.extrasOf(&kind.InGame)
			if err != nil {
				return nil, err
			}
			if e.Plant, e.Variant = kind.Name, kind.Variant; e.isSet() {
				kinds = append(kinds, e)
			}
		}
		if kinds == nil {
			return nil, nil
		}
		return map[string]any{"kinds": kinds}, nil
	}
}
