package source

import (
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
)

// Conflict finds the first marker that an unfinished merge left in the text.
func (l *Lines) Conflict() *diag.Finding {
	for _, start := range l.starts {
		if line := l.text[start:]; strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return diag.Errorf(diag.Syntax, l.Pos(start), "the file holds a merge-conflict marker").
				WithFix("finish the merge: keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines")
		}
	}
	return nil
}
