package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxListed is how many names a suggestion spells out.
const maxListed = 12

// Nearest returns the candidate that name is most likely a misspelling of.
func Nearest(name string, candidates []string) (string, bool) {
	best, bestDistance := "", min(len(name)/3+2, len(name), 6)
	for _, c := range slices.Sorted(slices.Values(candidates)) {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(c)); d < bestDistance {
			best, bestDistance = c, d
		}
	}
	return best, best != ""
}

// Suggest words the advice for an unknown name: the nearest candidate, or else the choice.
// It is empty when there are no candidates.
func Suggest(name string, candidates []string) string {
	if near, ok := Nearest(name, candidates); ok {
		return fmt.Sprintf("did you mean `%s`?", near)
	}
	names := slices.Compact(slices.Sorted(slices.Values(candidates)))
	switch {
	case len(names) == 0:
		return ""
	case len(names) > maxListed:
		return fmt.Sprintf("use one of %s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return "use one of " + strings.Join(names, ", ")
}
