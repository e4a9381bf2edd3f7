package refractor

import "github.com/scatter/scatter/internal/diag"

// AttributePlace returns where an attribute of the tag that starts at tagPos is written, for editing a script in place.
// If the tag lacks it, the place is that of its first attribute, or the zero Pos if it has none.
func AttributePlace(text string, tagPos diag.Pos, name string) (pos diag.Pos, found bool) {
	s := scanner{rest: text, pos: diag.Pos{File: tagPos.File, Line: 1, Column: 1}}
	for t := s.next(); t != nil; t = s.next() {
		if t.pos != tagPos || len(t.attributes) == 0 {
			continue
		}
		if a, found := t.find(name); found {
			return a.pos, true
		}
		return t.attributes[0].pos, false
	}
	return diag.Pos{}, false
}
