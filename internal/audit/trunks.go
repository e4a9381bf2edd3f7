package audit

import (
	"math"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/document"
	"github.com/scatter/scatter/internal/textfile"
	"github.com/scatter/scatter/internal/world"
)

// trunk is a species with one of its trunk radii.
type trunk struct {
	species string
	radius  float64
}

// statedTrunks returns the trunks that a layer's script sets. An entry holds those and measured ones alike.
func statedTrunks(layer *world.Layer) (map[trunk]bool, error) {
	stated := map[trunk]bool{}
	if layer == nil || layer.Script.File == "" {
		return stated, nil
	}
	text, err := textfile.Read(layer.Script.File)
	if err != nil {
		return nil, err
	}
	var problems diag.List // an XML script has some, and no trunk_radius
	for plant := range document.ParseTOML(layer.Script.File, text, &problems).Get("plant").Items() {
		if radius := plant.Get("trunk_radius"); radius.Given() {
			stated[trunk{plant.Get("name").Name(), radius.Number(0, document.Range{Max: math.Inf(1)})}] = true
		}
	}
	return stated, nil
}
