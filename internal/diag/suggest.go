package diag

import (
	"fmt"
	"strings"
)

const longestWord = 100

// Suggest returns `; did you mean "x"?` for the known word nearest to a misspelt one, or "" if none is near.
func Suggest(word string, known []string) string {
	if nearest, ok := Nearest(word, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// Nearest returns the known word that a misspelt one most likely stands for.
func Nearest(word string, known []string) (nearest string, ok bool) {
	if len(word) > 4*longestWord {
		return "", false
	}
	typed := []rune(strings.ToLower(word))
	best := min(max(2, len(typed)/3), max(len(typed)-1, 0)) + 1
	for _, k := range known {
		if len(k) > 4*longestWord {
			continue
		}
		if d := editDistance(typed, []rune(strings.ToLower(k))); d < best || ok && d == best && k < nearest {
			nearest, best, ok = k, d, true
		}
	}
	return nearest, ok
}

// Misspelt is a stricter test than Nearest, for a word that may just as well be one of the user's own.
func Misspelt(word, known string) bool {
	slips := 1 + len(known)/7
	if len(known) < 3 || len(word) > len(known)+slips || len(word) < len(known)-slips {
		return false
	}
	return editDistance([]rune(strings.ToLower(word)), []rune(strings.ToLower(known))) <= slips
}

// Short cuts a user's text to a length that fits in a message.
func Short(text string) string {
	count := 0
	for i := range text {
		if count++; count > longestWord {
			return text[:i] + "…"
		}
	}
	return text
}

// editDistance counts the letters to add, drop, replace or swap with a neighbour.
func editDistance(a, b []rune) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, last, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, row[j]+1, last[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
