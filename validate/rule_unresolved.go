//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"fmt"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/netlist"
)

// noteUnresolved names, in one note, the kinds of component that nothing describes.
func noteUnresolved(s *structure) {
	var firsts []*netlist.Instance
	var kinds []string
	seen := map[string]bool{}
	for _, in := range s.Instances {
		switch {
		case in.Resolved || in == s.Shell || seen[in.Kind]:
		case s.Spec != nil && strings.HasPrefix(in.Kind, "bspgen_"):
			seen[in.Kind] = true
			s.Errorf(diag.Reference, in.At, "the generated component `%s` cannot be resolved: %s", in.Kind, in.Why).WithFix("restore its file, or generate the folder again")
		default:
			seen[in.Kind], firsts, kinds = true, append(firsts, in), append(kinds, in.Kind)
		}
	}
	if len(firsts) == 0 {
		return
	}
	f := s.Notef(diag.Unresolved, firsts[0].At, "%s could not be resolved: %s", units.Plural(int64(len(kinds)), "component"), strings.Join(kinds, ", ")).
		WithDetail("streams checked: %d; not checked: %d", s.StreamsChecked, s.StreamsUnchecked).
		WithFix("add the folders of their _hw.tcl or .qsys files to the search path")
	for _, in := range firsts {
		if in.Why != qsys.NotFound {
			f.WithDetail("%s: %s", in.Kind, in.Why)
		}
	}
	if s.StreamsUnchecked > 0 {
		s.NotChecked = append(s.NotChecked, fmt.Sprintf("%s with an end that could not be resolved", units.Plural(int64(s.StreamsUnchecked), "stream")))
	}
}
