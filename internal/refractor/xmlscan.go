package refractor

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scatter/scatter/internal/diag"
)

// tag is one <...> of a script.
type tag struct {
	name       string
	attributes []attribute
	closing    bool // </name>
	empty      bool // <name/>
	unfinished bool // it has no >
	pos        diag.Pos
}

type attribute struct {
	name, value string
	pos         diag.Pos
}

// scanner cuts a script into tags. It takes any name, any kind of quote and tags with no end, which encoding/xml does not.
type scanner struct {
	rest string
	pos  diag.Pos
	err  error
}

const (
	doubleQuotes   = "\"“”„‟″«»"
	singleQuotes   = "'‘’‚′"
	mostAttributes = 256
)

func (s *scanner) fail(pos diag.Pos, format string, args ...any) {
	if s.err == nil {
		s.err = diag.Errorf(pos, format, args...)
	}
	s.rest = ""
}

func (s *scanner) take(size int) string {
	taken := s.rest[:size]
	s.rest = s.rest[size:]
	if lines := strings.Count(taken, "\n"); lines > 0 {
		s.pos.Line, s.pos.Column = s.pos.Line+lines, 1
	}
	s.pos.Column += utf8.RuneCountInString(taken[strings.LastIndexByte(taken, '\n')+1:])
	return taken
}

func (s *scanner) takeUntil(stop func(rune) bool) string {
	size := strings.IndexFunc(s.rest, stop)
	if size < 0 {
		size = len(s.rest)
	}
	return s.take(size)
}

func (s *scanner) accept(prefix string) bool {
	found := strings.HasPrefix(s.rest, prefix)
	if found {
		s.take(len(prefix))
	}
	return found
}

func (s *scanner) skipSpace() { s.takeUntil(func(r rune) bool { return !unicode.IsSpace(r) }) }

func (s *scanner) word() string {
	return s.takeUntil(func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("<>/=", r) })
}

// next returns the next tag, or nil at the end of the text or after an error.
func (s *scanner) next() *tag {
	for s.skipText(); s.rest != ""; s.skipText() {
		switch {
		case strings.HasPrefix(s.rest, "<!--"):
			s.skipPast("-->")
		case strings.HasPrefix(s.rest, "<?"), strings.HasPrefix(s.rest, "<!"):
			s.skipPast(">")
		default:
			return s.tag()
		}
	}
	return nil
}

// skipText passes what lies between tags. Only attributes that a stray > has cut off from their tag are a fault.
func (s *scanner) skipText() {
	s.skipSpace()
	pos := s.pos
	if text := s.takeUntil(func(r rune) bool { return r == '<' }); strings.Contains(text, "=") {
		s.fail(pos, "%.40q is outside any tag; look for a stray > or a missing < before it", strings.TrimSpace(text))
	}
}

func (s *scanner) skipPast(end string) {
	if size := strings.Index(s.rest, end); size >= 0 {
		s.take(size + len(end))
	} else {
		s.fail(s.pos, "this comment or declaration has no end; add %s", end)
	}
}

func (s *scanner) tag() *tag {
	t := &tag{pos: s.pos}
	s.accept("<")
	s.skipSpace()
	t.closing = s.accept("/")
	s.skipSpace()
	t.name = s.word()
	for s.err == nil {
		switch s.skipSpace(); {
		case s.accept(">"):
			return t
		case s.accept("/"):
			t.empty = true
		case s.rest == "":
			s.fail(t.pos, "the file ends inside the tag <%.40s>; finish it, or restore the rest of the file", t.name)
		case s.rest[0] == '<':
			t.unfinished = true
			return t
		case len(t.attributes) == mostAttributes:
			s.fail(t.pos, "a tag has more than the limit of %d attributes; remove some", mostAttributes)
		default:
			t.attribute(s)
		}
	}
	return nil
}

// attribute reads name = "value". A word with no value is more of the tag's name, as in <dry grass>.
func (t *tag) attribute(s *scanner) {
	a := attribute{pos: s.pos}
	a.name = s.word()
	if s.skipSpace(); s.accept("=") {
		s.skipSpace()
		a.value = html.UnescapeString(strings.TrimSpace(s.value()))
		t.attributes = append(t.attributes, a)
	} else if len(t.attributes) == 0 && len(t.name) < 100 && !strings.ContainsAny(a.name, doubleQuotes) {
		t.name += " " + a.name
	} else {
		s.fail(a.pos, `%.40q has no value; write name = "value", and check the quotes before it`, a.name)
	}
}

func (s *scanner) value() string {
	first, size := utf8.DecodeRuneInString(s.rest)
	for _, quotes := range []string{doubleQuotes, singleQuotes} {
		if !strings.ContainsRune(quotes, first) {
			continue
		}
		pos := s.pos
		s.take(size)
		value := s.takeUntil(func(r rune) bool { return r == '<' || strings.ContainsRune(quotes, r) })
		if s.rest == "" || s.rest[0] == '<' || strings.Contains(value, "=") {
			s.fail(pos, "this value has no closing quote; add one")
			return ""
		}
		_, size = utf8.DecodeRuneInString(s.rest)
		s.take(size)
		return value
	}
	size = strings.IndexFunc(s.rest, func(r rune) bool { return unicode.IsSpace(r) || r == '<' || r == '>' })
	if size < 0 {
		size = len(s.rest)
	} else if strings.HasSuffix(s.rest[:size+1], "/>") {
		size--
	}
	return s.take(size)
}
