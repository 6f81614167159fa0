package bspgen

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate"
	"github.com/bspgen/bspgen/validate/netlist"
	"github.com/bspgen/bspgen/validate/report"
)

// Impact says what a change means for kernels that were written for the old board.
type Impact string

// The impacts, worst first.
const (
	Breaking Impact = "breaking" // they no longer build, or bind to another stream
	Caution  Impact = "caution"  // they build, but may behave differently
	Harmless Impact = "harmless"
)

// ChangeKind is the sort of a change, such as "channel-narrowed". docs/diff.md lists them.
type ChangeKind string

// Change is one difference between two boards. Old or New is empty for something added or removed.
type Change struct {
	Kind    ChangeKind `json:"kind"`
	Impact  Impact     `json:"impact"`
	Subject string     `json:"subject"` // a channel's id, a port, a clock or a memory
	Old     string     `json:"old"`
	New     string     `json:"new"`
	Message string     `json:"message"`
}

// Difference is what changed from one board or BSP to another.
type Difference struct {
	Old        string   `json:"old"`
	New        string   `json:"new"`
	Breaks     bool     `json:"breaking"`
	Changes    []Change `json:"changes"`
	NotChecked []string `json:"not_checked"`
	// Findings are the errors that kept a side from being read. If there are any, nothing was compared.
	Findings diag.List `json:"findings"`
}

// Failed reports whether the change breaks kernels, or could not be worked out.
func (d *Difference) Failed() bool { return d.Breaks || len(d.Findings) > 0 }

// side is one of the two boards.
type side struct {
	*netlist.Design
	report *report.Board
}

// survey reads one side. Its design is nil if that fails.
func survey(ctx context.Context, subject source.Path, options Options) (side, diag.List, error) {
	o, err := open(ctx, subject, options)
	if err != nil || o.target.Path.IsZero() {
		return side{}, o.findings, err
	}
	design, result, err := validate.Survey(ctx, o.target)
	if o.variant != nil {
		o.variant.relocate(result.Findings, nil)
	}
	// After these, what seems to be gone may only be unreadable.
	if slices.ContainsFunc(result.Findings, func(f *diag.Finding) bool {
		return f.Severity == diag.Error && (f.Rule == diag.Syntax || f.Rule == diag.Limit) && path.Ext(f.File) != ".cl"
	}) {
		design = nil
	}
	return side{design, result}, result.Findings, err
}

// Diff compares two board files or BSP variants. One that is zero stands for a board that is not
// there. The only error is the context's.
func Diff(ctx context.Context, before, after source.Path, options Options) (*Difference, error) {
	d := &Difference{Old: before.String(), New: after.String(), Changes: []Change{}, NotChecked: []string{}, Findings: diag.List{}}
	var sides [2]side
	for i, subject := range []source.Path{before, after} {
		if subject.IsZero() {
			continue
		}
		s, findings, err := survey(ctx, subject, options)
		if err != nil {
			return nil, err
		}
		faults := slices.DeleteFunc(findings, func(f *diag.Finding) bool { return f.Severity != diag.Error })
		if sides[i] = s; s.Design == nil {
			d.Findings.Add(faults...)
		} else if len(faults) > 0 {
			d.NotChecked = append(d.NotChecked, fmt.Sprintf("whatever the errors in %s hide; run `bspgen validate` on it", subject))
		}
	}
	switch older, newer := sides[0], sides[1]; {
	case len(d.Findings) > 0:
		d.Findings = d.Findings.Sorted()
	case before.IsZero():
		d.add("board-added", Harmless, newer.Name, "", newer.Name, "the board `%s` is new", newer.Name)
	case after.IsZero():
		d.add("board-removed", Breaking, older.Name, older.Name, "", "the board `%s` is gone", older.Name)
	default:
		d.compareChannels(older, newer)
		d.compareHardware(older, newer)
	}
	order := []Impact{Breaking, Caution, Harmless}
	slices.SortStableFunc(d.Changes, func(a, b Change) int {
		return cmp.Compare(slices.Index(order, a.Impact), slices.Index(order, b.Impact))
	})
	return d, nil
}

func (d *Difference) add(kind ChangeKind, impact Impact, subject string, before, after any, format string, args ...any) {
	d.Breaks = d.Breaks || impact == Breaking
	d.Changes = append(d.Changes, Change{kind, impact, subject, fmt.Sprint(before), fmt.Sprint(after), fmt.Sprintf(format, args...)})
}

// changed adds a change from one value to another, if they differ.
func (d *Difference) changed(kind ChangeKind, impact Impact, subject, what, before, after string) {
	if before != after {
		d.add(kind, impact, subject, before, after, "%s changes from %s to %s", what, cmp.Or(before, "none"), cmp.Or(after, "none"))
	}
}

// pair calls f for each name in either list: first those of the older in their order, then the new
// ones. An index is -1 where a list lacks the name.
func pair[T any](older, newer []T, name func(T) string, f func(i, k int)) {
	index := map[string]int{}
	for k, item := range slices.Backward(newer) {
		index[name(item)] = k + 1
	}
	for i, item := range older {
		f(i, index[name(item)]-1)
	}
	for _, item := range older {
		delete(index, name(item))
	}
	for k, item := range newer {
		if index[name(item)] == k+1 {
			f(-1, k)
		}
	}
}
