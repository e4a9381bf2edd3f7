package fracture

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/base/srgb"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/format/nodename"
	"github.com/scatter/scatter/internal/fracture/cut"
	"github.com/scatter/scatter/internal/model/meshops"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/mesh"
)

// traits are what the rules make of some triangles. Those of one node with the same traits are one part.
type traits struct {
	node      int
	substance world.Substance
	whole     bool
	mass      int // in Breaking.Masses, or −1
	hinge     int // the first of its hinges in Breaking.Hinges, or −1
}

// chooser picks among values by name.
type chooser struct {
	names    []string
	patterns []*regexp.Regexp
}

func chooserOf[T any](values []world.ByName[T]) (c chooser) {
	for _, v := range values {
		c.names, c.patterns = append(c.names, v.Name), append(c.patterns, nodename.Pattern(v.Name))
	}
	return c
}

// choose returns which value suits the names that triangles go by, or −1. Their own node's name comes first, then
// their material's, then those of the nodes above, and then the longest pattern that fits any of them.
func (c chooser) choose(names []string) int {
	for _, name := range names {
		if i := slices.Index(c.names, name); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(c.names, func(own string) bool { return strings.EqualFold(own, name) }); i >= 0 {
			return i
		}
	}
	best := -1
	for i, pattern := range c.patterns {
		if (best < 0 || len(c.names[i]) > len(c.names[best])) && slices.ContainsFunc(names, pattern.MatchString) {
			best = i
		}
	}
	return best
}

func runsOf(m world.Noded) []mesh.Run {
	runs := slices.Clone(m.Runs)
	for i := 0; m.Runs == nil && i < len(m.Parts); i++ {
		runs = append(runs, mesh.Run{Part: i, End: len(m.Parts[i].Indices)})
	}
	return slices.DeleteFunc(runs, func(r mesh.Run) bool { return r.Start == r.End })
}

// namesOf returns a run's node, its material, and the nodes above.
func namesOf(m world.Noded, r mesh.Run) []string {
	return slices.Insert(slices.Clone(r.Names), min(1, len(r.Names)), m.Parts[r.Part].Material.Name)
}

// Unstated lists the materials, or for one with no name the nodes, whose triangles have no substance.
func Unstated(b *world.Breaking) (missing []string) {
	stated := chooserOf(slices.Concat(b.Substances, b.Defaults))
	for _, r := range runsOf(b.Mesh) {
		if names := namesOf(b.Mesh, r); stated.choose(names) < 0 {
			missing = append(missing, cmp.Or(b.Mesh.Parts[r.Part].Material.Name, names[0]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(missing)))
}

// Use is a name in the rules.
type Use struct {
	Pos     diag.Pos
	Name    string
	Problem string // "" if the mesh has such a material or node
}

// Uses looks up each name in the rules.
func Uses(b *world.Breaking) []Use {
	var known []string
	for _, r := range runsOf(b.Mesh) {
		known = append(known, namesOf(b.Mesh, r)...)
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	return slices.Concat(usesOf(b.Substances, known), usesOf(b.Masses, known), usesOf(b.Unbreakable, known), usesOf(b.Hinges, known))
}

func usesOf[T any](values []world.ByName[T], known []string) (uses []Use) {
	for _, v := range values {
		use := Use{Pos: v.Pos, Name: v.Name}
		if !slices.ContainsFunc(known, nodename.Pattern(v.Name).MatchString) {
			use.Problem = fmt.Sprintf("the mesh has no material or node %q%s", diag.Short(v.Name), cmp.Or(diag.Suggest(v.Name, known), "; it has "+Listed(known)))
		}
		uses = append(uses, use)
	}
	return uses
}

// Listed joins the first few of some names.
func Listed(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", diag.Short(name)))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// sortParts gives the cutter its parts. Every triangle must have a substance.
func sortParts(b *world.Breaking) (parts []cut.Part, all []traits) {
	stated, defaults := chooserOf(b.Substances), chooserOf(b.Defaults)
	masses, whole, hinges := chooserOf(b.Masses), chooserOf(b.Unbreakable), chooserOf(b.Hinges)
	places, families, source := map[traits]int{}, map[traits]int{}, meshops.WithOpenSeams(b.Mesh.Mesh)
	for _, r := range runsOf(b.Mesh) {
		names := namesOf(b.Mesh, r)
		t := traits{node: r.Node, whole: whole.choose(names) >= 0, mass: masses.choose(names), hinge: hinges.choose(names)}
		if i := stated.choose(names); i >= 0 {
			t.substance = b.Substances[i].Value
		} else {
			t.substance = b.Defaults[defaults.choose(names)].Value
		}
		s, material := &t.substance, b.Mesh.Parts[r.Part].Material.Name
		if cut.Pattern(s.Pattern) == cut.Rides {
			t, names[0] = traits{node: -1, substance: *s, mass: -1, hinge: -1}, material
		}
		if _, known := places[t]; !known {
			inside := mesh.Material{Name: s.Name + "_inside", Color: [4]float32{srgb.Linear(s.Inside[0]), srgb.Linear(s.Inside[1]), srgb.Linear(s.Inside[2]), 1}}
			places[t], all = len(parts), append(all, t)
			family := t
			family.node = 0
			families[family] = cmp.Or(families[family], len(all))
			parts = append(parts, cut.Part{
				Name: partName(names[0], material), Mesh: withoutTriangles(source), Family: families[family], Pattern: cut.Pattern(s.Pattern),
				Whole: t.whole || weightless(b, t), Hinged: t.hinge >= 0, Inside: inside, Thickness: s.Thickness,
			})
		}
		addRun(parts[places[t]].Mesh, source, r)
	}
	return parts, all
}

func partName(node, material string) string {
	if material == "" || material == node {
		return node
	}
	return node + "/" + material
}

// weightless parts are ground, so cutting them would waste pieces.
func weightless(b *world.Breaking, t traits) bool {
	return t.substance.Density == 0 || t.mass >= 0 && b.Masses[t.mass].Value == 0
}

func withoutTriangles(m *mesh.Mesh) *mesh.Mesh {
	return &mesh.Mesh{Positions: m.Positions, Normals: m.Normals, UVs: m.UVs, Colors: m.Colors, Tangents: m.Tangents, SecondUVs: m.SecondUVs, Alphas: m.Alphas}
}

func addRun(to, from *mesh.Mesh, r mesh.Run) {
	part := from.Parts[r.Part]
	if len(to.Parts) == 0 || to.Parts[len(to.Parts)-1].Material != part.Material {
		to.Parts = append(to.Parts, mesh.Part{Material: part.Material})
	}
	last := &to.Parts[len(to.Parts)-1]
	last.Indices = append(last.Indices, part.Indices[r.Start:r.End]...)
}

// templateOf keeps nodes apart, since cells that touch would otherwise be one shell.
func templateOf(b *world.Breaking) *cut.Template {
	if b.Template.Mesh == nil {
		return nil
	}
	t, cells := &cut.Template{Scale: b.Scale, Offset: b.Offset, Random: b.RandomAlignment}, map[int]*mesh.Mesh{}
	for _, r := range runsOf(b.Template) {
		if cells[r.Node] == nil {
			cells[r.Node] = withoutTriangles(b.Template.Mesh)
			t.Cells = append(t.Cells, cells[r.Node])
		}
		addRun(cells[r.Node], b.Template.Mesh, r)
	}
	return t
}
