package level

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/scatter/scatter/internal/base/geom"
	"github.com/scatter/scatter/internal/builtin/flora"
	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/format/document"
	"github.com/scatter/scatter/internal/fracture"
	"github.com/scatter/scatter/internal/model/keys"
	"github.com/scatter/scatter/internal/model/world"
	"github.com/scatter/scatter/mesh"
)

// breakKeys is what the substance and break keys of a plant, a variant or an object say.
type breakKeys struct {
	substances []world.ByName[world.Substance]
	// changes make the rules from their defaults: one for the plant's break table, and one for the variant's.
	changes          []func(*world.Breaking)
	template         meshSource
	pos, templatePos diag.Pos
}

func (l *loader) readSubstances(tables document.Value) {
	l.substances = world.SubstancesByName()
	if !tables.IsTable() {
		return
	}
	for v := range tables.Members() {
		name := strings.ToLower(v.Key())
		s, known := l.substances[name]
		if v.Misplaced(levelSettings...); !known {
			s = l.substances["stone"]
		}
		if v.Keys(keys.Substance.Names()...) {
			if like := v.Get("like"); like.Given() {
				s = l.findSubstance(like, "or define it above this one")
			}
			keys.Substance.Read(v, &s)
		}
		s.Name = name
		l.substances[name] = s
	}
}

func (l *loader) findSubstance(v document.Value, or string) world.Substance {
	name := v.Name()
	s, known := l.substances[strings.ToLower(strings.TrimSpace(name))]
	if !known && v.OK() {
		names := slices.Sorted(maps.Keys(l.substances))
		v.Errorf("there is no substance %q%s", diag.Short(name), orElse(v.Suggest(name, names), "; use one of "+fracture.Listed(names)+", "+or))
	}
	return s
}

// byName reads one value for everything, or a table of them by material or node.
func byName[T any](v document.Value, read func(document.Value) T) []world.ByName[T] {
	if v.Kind() != document.Table {
		return []world.ByName[T]{{Name: world.Everything, Value: read(v), Pos: v.Pos()}}
	}
	values := []world.ByName[T]{}
	for member := range v.Members() {
		values = append(values, world.ByName[T]{Name: member.Key(), Value: read(member), Pos: member.KeyPos()})
	}
	return values
}

// readBreaking takes the keys that a table has, over those that k has from a variant's plant.
func (l *loader) readBreaking(k *breakKeys, table document.Value, dirs []string) {
	if v := table.Get("substance"); v.Given() {
		k.substances, k.pos = byName(v, func(v document.Value) world.Substance {
			return l.findSubstance(v, "or add it under [substances] in the level")
		}), cmp.Or(k.pos, v.Pos())
	}
	v := table.Get("break")
	switch {
	case !v.Given():
		return
	case v.Kind() == document.Bool && !v.Bool():
		k.changes, k.template = nil, meshSource{}
		return
	case v.Kind() == document.Bool:
		k.changes, k.pos = append(slices.Clip(k.changes), func(*world.Breaking) {}), v.Pos()
		return
	}
	own := keys.Break.Names()
	for _, name := range slices.Concat(plantKeys, keys.Object.Names()) {
		if member := v.Get(name); member.OK() && !slices.Contains(own, name) {
			member.KeyErrorf("%s is not a key of the break table; move it above that table", name)
		}
	}
	if !v.Keys(own...) {
		return
	}
	if template := v.Get("template"); template.Given() {
		k.template, k.templatePos = findMesh(template, dirs), template.Pos()
	}
	for _, name := range []string{"scale", "offset", "random_alignment"} {
		if v.Get(name).Given() && k.templatePos == (diag.Pos{}) {
			v.Get(name).KeyErrorf("in a break table, %s is for a template, and there is none; name one, or move this line above the table", name)
		}
	}
	k.changes, k.pos = append(slices.Clip(k.changes), readBreakTable(v)), v.Pos()
}

// readBreakTable reports a table's problems now, and returns what it changes.
func readBreakTable(v document.Value) func(*world.Breaking) {
	var read world.Breaking
	keys.Break.Read(v, &read)
	for item := range atMost(v.Get("hits"), keys.Hit.Names()) {
		hit := world.Hit{Pos: item.Pos()}
		keys.Hit.Read(item, &hit)
		read.Hits = append(read.Hits, hit)
	}
	for item := range atMost(v.Get("hinges"), keys.Hinge.Names()) {
		hinge := world.ByName[world.Hinge]{Name: cmp.Or(item.Get("part").Name(), world.Everything), Pos: item.Get("part").Or(item).Pos()}
		if keys.Hinge.Read(item, &hinge.Value); hinge.Value.Axis == (geom.Vec3{}) {
			item.Get("axis").Errorf("axis points nowhere; write [0, 1, 0] for a door")
		}
		read.Hinges = append(read.Hinges, hinge)
	}
	for item := range v.Get("unbreakable").Items() {
		read.Unbreakable = append(read.Unbreakable, world.ByName[bool]{Name: item.Name(), Value: true, Pos: item.Pos()})
	}
	read.Masses = byName(v.Get("mass"), func(v document.Value) float64 { return v.Number(1, keys.Masses) })
	return func(b *world.Breaking) {
		keys.Break.ReadGiven(v, b)
		take(v.Get("hits"), &b.Hits, read.Hits)
		take(v.Get("hinges"), &b.Hinges, read.Hinges)
		take(v.Get("unbreakable"), &b.Unbreakable, read.Unbreakable)
		take(v.Get("mass"), &b.Masses, read.Masses)
	}
}

func take[T any](v document.Value, into *T, value T) {
	if v.Given() {
		*into = value
	}
}

// atMost yields the tables of a list that is within its limit.
func atMost(list document.Value, known []string) iter.Seq[document.Value] {
	return func(yield func(document.Value) bool) {
		if list.Len() > keys.MaxHits {
			list.Errorf("there are %d %s, past the limit of %d; remove some", list.Len(), list.Key(), keys.MaxHits)
			return
		}
		for item := range list.Items() {
			if item.Keys(known...) && !yield(item) {
				return
			}
		}
	}
}

// describedKey is for the mesh that flora.Describe makes of a built-in one, so that all its users share that.
type describedKey struct{ of *mesh.Mesh }

// loadBreaking decodes a template. The function that it returns reports problems, and gives the rules, or nil if there are none.
func (l *loader) loadBreaking(k breakKeys, source meshSource, high *fitted) func() *world.Breaking {
	file := l.assets.file(k.template)
	return func() *world.Breaking {
		template := use[*mesh.Loaded](l, aboutKey(file, k.template), k.templatePos)
		name, builtin := builtinName(source.path)
		if high == nil || k.substances == nil && k.changes == nil && !builtin {
			return nil
		}
		b := &world.Breaking{Mesh: world.Noded{Mesh: high.Mesh, Runs: high.Runs}, Substances: k.substances, Pos: k.pos}
		keys.Break.Reset(b)
		if builtin {
			flora.Describe(b, name, l.substances)
			b.Mesh.Mesh = derive(l.assets, describedKey{high.Mesh}, func() *mesh.Mesh { return b.Mesh.Mesh })
		}
		if template != nil {
			b.Template = world.Noded{Mesh: template.Mesh, Runs: template.Runs}
		}
		for _, change := range k.changes {
			change(b)
		}
		if k.changes == nil {
			b.Pieces = nil
		}
		if k.changes != nil || k.substances != nil {
			l.checkBreaking(b)
		}
		return b
	}
}

func (l *loader) checkBreaking(b *world.Breaking) {
	uses := fracture.Uses(b)
	l.breakNames = append(l.breakNames, uses...)
	if !b.Breaks() {
		return
	}
	if missing := fracture.Unstated(b); missing != nil {
		l.problems.Errorf(b.Pos, "to break, the mesh needs a substance for %s; above the break table, write substance = { %q = \"wood\" }, or one word for all",
			fracture.Listed(missing), diag.Short(missing[0]))
	}
	if b.Timeout == 0 && (b.TimeoutVariance > 0 || b.TimeoutUnseen || b.TimeoutMaxVolume > 0) {
		l.problems.Warnf(b.Pos, "there is no timeout, so debris lasts for ever whatever the other timeout keys say; add timeout = 10")
	} else if b.TimeoutVariance >= b.Timeout && b.Timeout > 0 {
		l.problems.Errorf(b.Pos, "timeout_variance is in seconds, and must be less than the timeout of %g; lower it", b.Timeout)
	}
}

// checkBreakNames reports the names that fit none of the meshes that they are for. A plant's are for its variants too.
func (l *loader) checkBreakNames() {
	settled := map[diag.Pos]bool{}
	for _, use := range l.breakNames {
		settled[use.Pos] = settled[use.Pos] || use.Problem == ""
	}
	for _, use := range l.breakNames {
		if !settled[use.Pos] {
			l.problems.Errorf(use.Pos, "%s", use.Problem)
		}
		settled[use.Pos] = true
	}
}
