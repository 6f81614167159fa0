//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/quartus"
)

// checkPinConflicts finds a pin that is given to two ports, and a port that is given two pins.
func checkPinConflicts(s *structure) {
	if s.Project == nil {
		return
	}
	ports := s.ports
	byBall, byPort := map[string]quartus.Pin{}, map[string]quartus.Pin{}
	for _, pin := range s.Pins {
		if byPort[strings.ToLower(pin.Port)] = pin; ports.complete && !ports.has(pin) {
			continue // Quartus ignores it, and pin-assignment reports it
		}
		if first, taken := byBall[pin.Ball]; taken {
			s.Errorf(diag.PinConflict, pin.At, "PIN_%s is given to both `%s` and `%s`", pin.Ball, first.Port, pin.Port).
				WithRelated(first.At, "`%s` takes it here", first.Port).WithFix("move one of the two ports to a free pin")
		} else {
			byBall[pin.Ball] = pin
		}
	}
	for _, pin := range s.Project.Moved {
		if last := byPort[strings.ToLower(pin.Port)]; !ports.complete || ports.has(pin) {
			s.Warnf(diag.PinAssignment, last.At, "`%s` is given PIN_%s here, after PIN_%s on line %d; Quartus keeps the last", last.Port, last.Ball, pin.Ball, pin.At.Line).
				WithRelated(pin.At, "the earlier assignment").WithFix("delete the one that is wrong")
		}
	}
}
