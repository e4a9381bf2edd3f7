package diag

import (
	"fmt"
	"strings"
)

// Suggest returns `; did you mean "x"?` for the known word nearest to a misspelt one, or "" if none is near.
func Suggest(word string, known []string) string {
	const longestWord = 100
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestWord {
		return ""
	}
	best, bestDistance := "", max(2, len(typed)/3)+1
	for _, k := range known {
		if d := editDistance(typed, []rune(strings.ToLower(k))); d < bestDistance || d == bestDistance && k < best {
			best, bestDistance = k, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
