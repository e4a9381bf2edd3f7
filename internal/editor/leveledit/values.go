package leveledit

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/scatter/scatter/internal/diag"
	"github.com/scatter/scatter/internal/format/document"
)

// A way leads to a value in a TOML file. Its steps are a table's keys, as strings, and places in a list, as ints.
// A value that is no list stands for a list of itself, as it does for the loader.
type way []any

func (w way) then(step any) way { return append(slices.Clone(w), step) }

func (w way) from(v document.Value) document.Value {
	for _, step := range w {
		if key, ok := step.(string); ok {
			v = v.Get(key)
		} else if items := slices.Collect(v.Items()); step.(int) < len(items) {
			v = items[step.(int)]
		} else {
			return v.Get("")
		}
	}
	return v
}

// header returns the keys of a way, as they stand between a header's brackets.
func (t *text) header(w way) string {
	var keys []string
	for _, step := range w {
		if key, ok := step.(string); ok {
			keys = append(keys, t.key(key))
		}
	}
	return strings.Join(keys, ".")
}

// span is where something is written.
type span struct{ start, end int }

// spanOf returns where an inline value is written. The parser gives a list inside a list no place of its own.
func (t *text) spanOf(root document.Value, w way) span {
	if index, ok := w[len(w)-1].(int); ok {
		if list := w[:len(w)-1].from(root); list.Inline() && list.Kind() == document.List {
			items, _ := t.itemSpans(list, t.spanOf(root, w[:len(w)-1]).start)
			return items[index]
		}
	}
	return span{w.from(root).Start(), w.from(root).End()}
}

// itemSpans returns where the items of an inline list are written, and where it ends.
func (t *text) itemSpans(list document.Value, bracket int) (items []span, end int) {
	next := func(at int) int {
		for at = t.skip(at, ", \t\n"); strings.HasPrefix(t.plain[at:], "#"); {
			at = t.skip(t.endOfLine(at), ", \t\n")
		}
		return at
	}
	end = bracket + 1
	for item := range list.Items() {
		start := next(end)
		if end = item.End(); item.Kind() == document.List {
			_, end = t.itemSpans(item, start)
		}
		items = append(items, span{start, end})
	}
	return items, next(end) + 1
}

// plain returns a TOML value as encoding/json would decode it, or nil if it is absent. A whole number that a float64 would round is an int64.
func plain(v document.Value) any {
	switch v.Kind() {
	case document.Table:
		members := map[string]any{}
		for member := range v.Members() {
			members[member.Key()] = plain(member)
		}
		return members
	case document.List:
		items := []any{}
		for item := range v.Items() {
			items = append(items, plain(item))
		}
		return items
	case document.Number:
		if whole, err := strconv.ParseInt(v.Label(), 0, 64); err == nil && (whole > 1<<53 || whole < -1<<53) {
			return whole
		}
		return v.Number(0, document.Range{Min: -1e308, Max: 1e308})
	case document.Text:
		return v.Text("")
	case document.Bool:
		return v.Bool()
	}
	return nil
}

// withTOML is rewrite for a change that needs the file parsed.
func (e *Edit) withTOML(path string, change func(t *text, root document.Value) error) error {
	return e.rewrite(path, func(t *text) error {
		root, err := t.parse(document.ParseTOML)
		if err != nil {
			return err
		}
		return change(t, root)
	})
}

func (e *Edit) valueAt(path string, w way) (value any, err error) {
	err = e.withTOML(path, func(_ *text, root document.Value) error {
		value = plain(w.from(root))
		return nil
	})
	return value, err
}

// setValue gives a key a value, or takes it out for nil. It rewrites only the parts that differ,
// so the comments between a curve's points or a plant's variants stay.
func (e *Edit) setValue(path string, w way, value any) error {
	old, err := e.valueAt(path, w)
	if err != nil || reflect.DeepEqual(old, value) {
		return err
	}
	oldTable, wasTable := old.(map[string]any)
	oldList, wasList := old.([]any)
	if table, is := value.(map[string]any); is && wasTable && len(table) > 0 {
		return e.setMembers(path, w, oldTable, table)
	}
	if list, is := value.([]any); is && wasList && len(list) > 0 && len(oldList) > 0 {
		return e.setItems(path, w, oldList, list)
	}
	replaced := false
	err = e.withTOML(path, func(t *text, root document.Value) error {
		if v := w.from(root); v.Given() && v.Inline() && value != nil {
			at := t.spanOf(root, w)
			t.replace(at.start, at.end, t.literal(value))
			replaced = true
		} else if v.Given() {
			t.drop(root, w)
		}
		return nil
	})
	if err != nil || replaced || value == nil {
		return err
	}
	return e.withTOML(path, func(t *text, root document.Value) error { return t.add(root, w, value) })
}

// setMembers adds before it takes out, since a table of dotted keys is gone once it is empty.
func (e *Edit) setMembers(path string, w way, old, table map[string]any) error {
	for _, key := range append(inOrder(table), slices.Sorted(maps.Keys(old))...) {
		if err := e.setValue(path, w.then(key), table[key]); err != nil {
			return err
		}
	}
	return nil
}

func (e *Edit) setItems(path string, w way, old, list []any) (err error) {
	for len(old) > 0 && len(list) > 0 && reflect.DeepEqual(old[len(old)-1], list[len(list)-1]) {
		old, list = old[:len(old)-1], list[:len(list)-1]
	}
	for i := 0; i < max(len(old), len(list)) && err == nil; i++ {
		switch {
		case i >= len(old):
			err = e.withTOML(path, func(t *text, root document.Value) error { return t.insertItem(root, w, i, list[i]) })
		case i >= len(list):
			err = e.setValue(path, w.then(len(list)), nil)
		default:
			err = e.setValue(path, w.then(i), list[i])
		}
	}
	return err
}

// add writes a key that the file lacks.
func (t *text) add(root document.Value, w way, value any) error {
	last := len(w) - 1
	key, ok := w[last].(string)
	table := w[:last].from(root)
	switch {
	case ok && last == 1 && !table.Given():
		t.appendLines("["+t.header(w[:1])+"]\n"+t.key(key)+" = "+t.literal(value)+"\n", true)
		return nil
	case !ok || table.Kind() != document.Table:
		return refuse(t.path, "the editor cannot change %s as it is written; edit the file", t.header(w))
	}
	// A table of dotted keys is written from the one that holds it, and so is one that only its parts' headers name.
	holder := last
	for holder > 0 && !w[:holder].from(root).Headed() && !w[:holder].from(root).Inline() {
		holder--
	}
	if !slices.ContainsFunc(slices.Collect(table.Members()), document.Value.Inline) {
		table = w[:holder].from(root)
	}
	t.addPair(table, t.header(w[holder:])+" = "+t.literal(value))
	return nil
}

// insertItem puts an item before another of a list, or after its last.
func (t *text) insertItem(root document.Value, w way, before int, value any) error {
	list := w.from(root)
	items := slices.Collect(list.Items())
	table, isTable := value.(map[string]any)
	switch last := min(before, len(items)) - 1; {
	case list.Inline() && list.Kind() == document.List:
		t.insertInline(list, t.spanOf(root, w), before, t.literal(value))
	case !isTable || list.Given() && (list.Inline() || list.Kind() != document.List):
		return refuse(t.path, "%s is not written as a list, so it cannot hold another; write it as [[%[1]s]]", t.header(w))
	case last < 0 && len(items) > 0:
		t.insert(t.startOfLine(items[0].KeyStart()), t.headed(w, table)+"\n\n")
	case last < 0:
		t.appendLines(t.headed(w, table)+"\n", true)
	default:
		t.insert(t.endOfLine(items[last].End()), "\n\n"+t.headed(w, table))
	}
	return nil
}

func (t *text) headed(w way, table map[string]any) string {
	lines := "[[" + t.header(w) + "]]"
	for _, key := range inOrder(table) {
		lines += "\n" + t.key(key) + " = " + t.literal(table[key])
	}
	return lines
}

// insertInline leaves a comment at the end of an item's line with that item.
func (t *text) insertInline(list document.Value, at span, before int, item string) {
	items, _ := t.itemSpans(list, at.start)
	if len(items) == 0 {
		t.insert(at.start+1, item)
		return
	}
	neighbour := items[min(before, len(items)-1)]
	switch indent, ownLine := t.indent(neighbour.start); {
	case before < len(items) && ownLine:
		t.insert(neighbour.start, item+",\n"+indent)
	case before < len(items):
		t.insert(neighbour.start, item+", ")
	case !ownLine || at.end <= t.endOfLine(neighbour.end):
		t.insert(neighbour.end, ", "+item)
	default:
		comma := t.commaAfter(neighbour.end)
		if comma < 0 {
			t.insert(neighbour.end, ",")
		}
		t.insert(min(t.endOfLine(max(neighbour.end, comma)), at.end-1), "\n"+indent+item+",")
	}
}

// drop takes out a member of a table or an item of a list.
func (t *text) drop(root document.Value, w way) {
	parent, v := w[:len(w)-1].from(root), w.from(root)
	if !parent.Inline() {
		t.dropLines(v)
		return
	}
	var siblings []span
	i, isItem := w[len(w)-1].(int)
	if isItem {
		siblings, _ = t.itemSpans(parent, t.spanOf(root, w[:len(w)-1]).start)
	}
	for member := range parent.Members() {
		if member == v {
			i = len(siblings)
		}
		siblings = append(siblings, span{member.KeyStart(), member.End()})
	}
	if own := siblings[i]; i > 0 && i == len(siblings)-1 && t.startOfLine(own.start) <= siblings[i-1].end {
		t.replace(siblings[i-1].end, own.end, "")
	} else {
		t.deleteInline(own.start, own.end)
	}
}

// dropLines takes out what stands on lines of its own. Comments on lines of their own stay.
func (t *text) dropLines(v document.Value) {
	switch {
	case v.Inline():
		t.deleteLines(v.KeyStart(), v.End())
	case v.Kind() == document.List:
		for item := range v.Items() {
			t.dropLines(item)
		}
	default:
		for member := range v.Members() {
			t.dropLines(member)
		}
		if v.Headed() {
			t.deleteLines(v.KeyStart(), v.KeyStart())
			t.closeGap(t.startOfLine(v.KeyStart()), t.nextLine(v.End()))
		}
	}
}

// ValueOf returns a value that is typed in TOML as encoding/json would decode it, or nil if it is none.
func ValueOf(typed string) any {
	return plain(document.ParseTOML("", "value = "+typed, new(diag.List)).Get("value"))
}
