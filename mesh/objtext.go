package mesh

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/scatter/scatter/internal/diag"
)

// statement is a line of an OBJ or MTL file.
type statement struct {
	pos           diag.Pos
	keyword, rest string
}

// statements joins the lines that end in a backslash, and leaves out empty lines and comments.
func statements(file, text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		number := 0
		var joined []string
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); strings.HasSuffix(line, `\`) && line[0] != '#' {
				joined = append(joined, line[:len(line)-1])
				continue
			}
			pos := diag.Pos{File: file, Line: number - len(joined), Column: 1}
			if joined != nil {
				line, joined = strings.TrimSpace(strings.Join(append(joined, line), " ")), nil
			}
			if keyword, rest := cutWord(line); keyword != "" && keyword[0] != '#' && !yield(statement{pos, keyword, rest}) {
				return
			}
		}
	}
}

// cutWord splits text, which starts with no space, after its first word.
func cutWord(text string) (word, rest string) {
	end := 0
	for end < len(text) && text[end] > ' ' {
		end++
	}
	next := end
	for next < len(text) && text[next] <= ' ' {
		next++
	}
	return text[:end], text[next:]
}

// uncommented is for statements of numbers only, since a name may hold a #.
func uncommented(text string) string {
	text, _, _ = strings.Cut(text, "#")
	return text
}

// parseNumber also takes a decimal comma, which some exporters write in some countries.
func parseNumber(word string) (float32, error) {
	v, err := strconv.ParseFloat(word, 32)
	if err != nil {
		v, err = strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 32)
	}
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, fmt.Errorf("%.40q is not a finite number; mend the mesh and export it again", word)
	}
	return float32(v), nil
}

// numbers parses at least `least` numbers and at most seven, and says how many there were.
func (s statement) numbers(least int) (values [7]float32, count int, err error) {
	for word, rest := cutWord(uncommented(s.rest)); word != "" && count < len(values); word, rest = cutWord(rest) {
		if values[count], err = parseNumber(word); err != nil {
			return values, count, placed(s.pos, err)
		}
		count++
	}
	if count < least {
		err = diag.Errorf(s.pos, "`%s` needs %d numbers and has %d; export the mesh again", s.keyword, least, count)
	}
	return values, count, err
}

// isFromBlender looks at the comment with which Blender starts its files.
func isFromBlender(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(first, "#") && strings.Contains(first, "Blender")
}
