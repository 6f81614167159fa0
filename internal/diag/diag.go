// Package diag holds findings and the places in users' files that they point at.
package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Pos is a place in a file. Line and Column count from 1, and Column counts characters.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Severity says how much a finding counts towards the verdict.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one thing that a rule found. Message is one line with no closing full stop.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	Pos
	// Details are further lines of explanation.
	Details []string `json:"details,omitempty"`
	// Related are other places that take part, such as each kernel of a deadlock.
	Related []Related `json:"related,omitempty"`
	// Undecided marks an error which says that a check was given up, and not that it failed.
	Undecided bool `json:"-"`
}

// Related is a second place that a finding points at.
type Related struct {
	Message string `json:"message"`
	Pos
}

// Error lets a reader return a located finding as an error.
func (f *Finding) Error() string {
	return fmt.Sprintf("%s: %s: %s [%s]", f.Pos, f.Severity, f.Message, f.Rule)
}

// WithFix sets the advice and returns f.
func (f *Finding) WithFix(format string, args ...any) *Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// WithDetail adds a line of explanation and returns f.
func (f *Finding) WithDetail(format string, args ...any) *Finding {
	f.Details = append(f.Details, fmt.Sprintf(format, args...))
	return f
}

// WithRelated adds a second place and returns f.
func (f *Finding) WithRelated(at Pos, format string, args ...any) *Finding {
	f.Related = append(f.Related, Related{Message: fmt.Sprintf(format, args...), Pos: at})
	return f
}

// Errorf makes an error finding that belongs to no list yet.
func Errorf(rule Rule, at Pos, format string, args ...any) *Finding {
	return &Finding{Rule: rule, Severity: Error, Pos: at, Message: fmt.Sprintf(format, args...)}
}

// List collects findings. The zero value is ready for use.
type List []*Finding

// Add appends findings.
func (l *List) Add(findings ...*Finding) { *l = append(*l, findings...) }

// Addf appends a finding and returns it, so that advice can be chained on.
func (l *List) Addf(severity Severity, rule Rule, at Pos, format string, args ...any) *Finding {
	f := Errorf(rule, at, format, args...)
	f.Severity = severity
	l.Add(f)
	return f
}

// Errorf appends an error.
func (l *List) Errorf(rule Rule, at Pos, format string, args ...any) *Finding {
	return l.Addf(Error, rule, at, format, args...)
}

// Warnf appends a warning.
func (l *List) Warnf(rule Rule, at Pos, format string, args ...any) *Finding {
	return l.Addf(Warning, rule, at, format, args...)
}

// Notef appends a note.
func (l *List) Notef(rule Rule, at Pos, format string, args ...any) *Finding {
	return l.Addf(Note, rule, at, format, args...)
}

// Has reports whether any finding has the given severity.
func (l List) Has(severity Severity) bool {
	return slices.ContainsFunc(l, func(f *Finding) bool { return f.Severity == severity })
}

// Sorted returns the findings in file order, each one once.
func (l List) Sorted() List {
	order := func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	}
	out := append(List{}, l...)
	slices.SortStableFunc(out, order)
	return slices.CompactFunc(out, func(a, b *Finding) bool { return order(a, b) == 0 })
}
