package source

import (
	"sort"
	"unicode/utf8"

	"github.com/bspgen/bspgen/internal/diag"
)

// Lines turns byte offsets in one text into positions.
type Lines struct {
	file, text string
	starts     []int
	// The last answer, from which a later offset on the same line is counted.
	lastOffset int
	last       diag.Pos
}

// NewLines indexes text, which findings show as file. LF, CRLF and a lone CR each end a line.
func NewLines(file, text string) *Lines {
	l := &Lines{file: file, text: text, starts: []int{0}}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
			l.starts = append(l.starts, i+1)
		}
	}
	return l
}

// Pos is the position of the byte at offset.
func (l *Lines) Pos(offset int) diag.Pos {
	offset = max(0, min(offset, len(l.text)))
	line := sort.SearchInts(l.starts, offset+1)
	from, column := l.starts[line-1], 1
	if l.last.Line == line && l.lastOffset <= offset {
		from, column = l.lastOffset, l.last.Column
	}
	l.lastOffset = offset
	l.last = diag.Pos{File: l.file, Line: line, Column: column + utf8.RuneCountInString(l.text[from:offset])}
	return l.last
}

// Line returns the text of line n with its line end, or "" if there is no such line.
func (l *Lines) Line(n int) string {
	switch {
	case n < 1 || n > len(l.starts):
		return ""
	case n == len(l.starts):
		return l.text[l.starts[n-1]:]
	}
	return l.text[l.starts[n-1]:l.starts[n]]
}
