package leveledit

import (
	"math"
	"regexp"
	"strings"

	"github.com/scatter/scatter/internal/classic"
	"github.com/scatter/scatter/internal/world"
)

// IsXML reports whether a layer's script is in the game's XML.
func IsXML(layer *world.Layer) bool { return hasExtension(layer.Script.File, ".xml", ".wst") }

// SetViewDistance sets a script's view distance, in metres.
func (e *Edit) SetViewDistance(layer *world.Layer, metres float64) error {
	if IsXML(layer) {
		return e.setAttribute(layer, "viewDistance", metres)
	}
	return e.SetKey(layer.Script.File, []string{"view_distance"}, metres)
}

// SetDensity sets a script's spots per m². An XML script says it as a share of what its present view distance allows.
func (e *Edit) SetDensity(layer *world.Layer, density float64) error {
	if !IsXML(layer) {
		return e.SetKey(layer.Script.File, []string{"density"}, density)
	}
	share := math.Round(density/MostDensity(layer)*1000) / 1000
	if share > 1 {
		return refuse(layer.Script.File, "an XML script cannot be that dense; lower its view distance, which raises its density")
	}
	return e.setAttribute(layer, "densityScale", share)
}

// MostDensity returns the density of an XML script whose densityScale is 1.
func MostDensity(layer *world.Layer) float64 {
	side := layer.ViewDistance / 4
	return classic.SpotsPerCell / (side * side)
}

var (
	tagName   = regexp.MustCompile(`^<\s*[^\s<>/]*`)
	attribute = regexp.MustCompile(`([^\s<>/="'“”‘’]+)\s*=\s*["'“”„‟″«»‘’‚′]?\s*([^\s<>/"'“”„‟″«»‘’‚′]*)`)
)

// setAttribute sets a number on the script's root element.
func (e *Edit) setAttribute(layer *world.Layer, name string, value float64) error {
	return e.rewrite(layer.Script.File, func(t *text) error {
		start := t.offset(layer.Script)
		start += len(tagName.FindString(t.plain[start:]))
		tag := t.plain[start:]
		if end := strings.IndexAny(tag, "<>"); end >= 0 {
			tag = tag[:end]
		}
		for _, m := range attribute.FindAllStringSubmatchIndex(tag, -1) {
			if strings.EqualFold(tag[m[2]:m[3]], name) {
				t.replace(start+m[4], start+m[5], number(value))
			}
		}
		if len(t.splices) == 0 {
			t.insert(start+len(strings.TrimRight(tag, " \t\n/")), " "+name+`="`+number(value)+`"`)
		}
		return nil
	})
}
