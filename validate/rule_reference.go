//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkReferences finds an associatedClock or associatedReset that names no clock or no reset.
// Names that lead nowhere in systems and in board_spec.xml are found as the design is loaded.
func checkReferences(s *structure) {
	s.eachInterface(func(i *netlist.Interface) {
		s.checkAssociation(i, "associatedClock", i.ClockName, qsys.TypeClock)
		s.checkAssociation(i, "associatedReset", i.ResetName, qsys.TypeReset)
	})
}

func (s *structure) checkAssociation(i *netlist.Interface, property string, name qsys.Ref, want qsys.Type) {
	named := i.Owner.Interface(name.Name)
	if name.Name == "" || named != nil && named.Type == want {
		return
	}
	var choice []string
	for _, other := range i.Owner.Interfaces {
		if other.Type == want && len(s.List) < mostSuggested {
			choice = append(choice, other.Name)
		}
	}
	fix := diag.Suggest(name.Name, choice)
	if fix == "" {
		fix = "add a " + string(want) + " interface, and name that"
	}
	if named != nil {
		s.Errorf(diag.Reference, name.At, "the %s of `%s` in %s is `%s`, which is of type %s", property, i.Name, i.Owner.Kind, name.Name, named.Type).
			WithFix("%s", fix)
		return
	}
	// The tool needs the clock of a bus. On a conduit or a reset, a stale name does no harm.
	level := diag.Error
	if i.Type == qsys.TypeConduit || i.Type == qsys.TypeReset || i.Type == qsys.TypeClock {
		level = diag.Warning
	}
	s.Addf(level, diag.Reference, name.At, "the %s of `%s` in %s is `%s`, which it does not have", property, i.Name, i.Owner.Kind, name.Name).
		WithFix("%s", fix)
}
