package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/quartus"
	"github.com/bspgen/bspgen/internal/units"
)

// checkPinVoltages holds the pins on connectors against the banks' supplies and the cards' signals.
func (c *check) checkPinVoltages() {
	ballOf := map[string]string{}
	for ball, fact := range c.Facts.Pins {
		if fact.Port != "" {
			ballOf[strings.ToLower(fact.Port)] = ball
		}
	}
	first := map[string]quartus.Pin{} // the first pin of each connector, where a jumper's setting is not known
	for _, pin := range c.design.Pins {
		fact, onConnector := c.Facts.Pins[pin.Ball]
		switch right, isCards := ballOf[strings.ToLower(pin.Port)]; {
		case pin.Ball == "":
			continue
		case isCards && right != pin.Ball:
			c.findings.Errorf(diag.PinConflict, pin.At, "`%s` is placed on %s, but the card has that signal on %s", pin.Port, pin.Ball, right).WithFix("place it on PIN_%s", right)
			continue
		case fact.Port != "" && !isCards:
			c.findings.Errorf(diag.PinConflict, pin.At, "`%s` is placed on %s, where the card has `%s`", pin.Port, pin.Ball, fact.Port).WithFix("move or remove the assignment")
			continue
		case !onConnector || len(fact.Voltages) == 0:
			continue
		}
		voltage, known := units.ParseVoltage(pin.Standard)
		other, seen := first[fact.Connector]
		otherVoltage, _ := units.ParseVoltage(other.Standard)
		switch {
		case !known && fact.Port == "":
			c.notChecked("the voltage of pins whose I/O standard is absent or names none")
		case !slices.Contains(fact.Voltages, voltage):
			c.findings.Errorf(diag.PinVoltage, cmp.Or(pin.StandardAt, pin.At), "`%s` has the I/O standard %q, which does not suit the supply of `%s`", pin.Port, pin.Standard, fact.Connector).
				WithFix("use %q", fact.Voltages[0].IOStandard())
		case seen && otherVoltage != voltage:
			c.findings.Errorf(diag.PinVoltage, pin.StandardAt, "`%s` is at %s and `%s` at %s, but `%s` has one supply", pin.Port, voltage, other.Port, otherVoltage, fact.Connector).
				WithRelated(other.StandardAt, "`%s` is set here", other.Port).WithFix("give both the voltage that the jumper selects")
		case !seen:
			first[fact.Connector] = pin
		}
	}
}
