//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkResetPolarity finds a port that is named as active low but has the active-high role. The
// tool goes by the role, so the logic is held in reset while the rest runs.
func checkResetPolarity(s *structure) {
	s.eachInterface(func(i *netlist.Interface) {
		if port, ok := i.Port("reset"); ok && i.Type == qsys.TypeReset && isActiveLowName(port.Name) {
			s.Warnf(diag.ResetPolarity, port.At, "the port `%s` of %s is named as active low, but has the active-high role `reset`", port.Name, i.Owner.Kind).
				WithFix("give it the role `reset_n`, or rename it if it is active high")
		}
	})
}

func isActiveLowName(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "_in"), "_i")
	for _, ending := range []string{"_n", "_ni", "resetn", "rstn", "nreset", "nrst"} {
		if strings.HasSuffix(name, ending) && (ending[0] != 'n' || name == ending || strings.HasSuffix(name, "_"+ending)) {
			return true
		}
	}
	return false
}
