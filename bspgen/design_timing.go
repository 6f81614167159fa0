package bspgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate/netlist"
)

// timing is what the .sdc template needs.
type timing struct {
	Name                       string
	HasPLL                     bool
	ExternalClocks, DataClocks []inputClock
	Forwarded                  []forwardedClock
	Delays                     []portDelay
	Serial                     []serialDelay
	Static, FIFOs              []string
}

type inputClock struct {
	Name, Port, Instance string
	Period               units.Duration
}

type forwardedClock struct {
	Port, Source string
	Inverted     bool
}

type portDelay struct {
	Why, Command, Clock, Ports string
	Min, Max                   units.Duration
}

type serialDelay struct {
	Outputs, Input string
	Budget         units.Duration
}

// inSubsystem is the name by which timing analysis finds a node of the subsystem, wherever that stands.
func inSubsystem(names ...string) string {
	return "*" + netlist.Subsystem + "|" + strings.Join(names, "|")
}

func (d *design) timing() []byte {
	t := timing{Name: d.Name, HasPLL: d.hasPLL}
	for _, clock := range d.usedClocks() {
		if clock.External {
			t.ExternalClocks = append(t.ExternalClocks, inputClock{Name: clock.Name, Port: clock.Name + "_clock_clk", Period: clock.Frequency.Period(1)})
		}
	}
	for _, c := range d.Channels {
		t.FIFOs = append(t.FIFOs, inSubsystem(c.ID+"_fifo"))
		for i := range c.Lanes {
			t.addLane(c, i, d.domains[c.Clock])
		}
	}
	for _, f := range d.Flags {
		t.Static = append(t.Static, flagsExport+"_"+f.Name)
	}
	return templates.Render("io.sdc", t)
}

func (t *timing) addLane(c *Channel, i int, from *domain) {
	lane, period := c.Lanes[i], c.Clock.Frequency.Period(1)
	slot := lane.Slot
	for _, signal := range slices.Concat(lane.Clocks, lane.InvertedClocks) {
		if port := slot.Port(signal); !slices.ContainsFunc(t.Forwarded, func(f forwardedClock) bool { return f.Port == port }) {
			t.Forwarded = append(t.Forwarded, forwardedClock{port, c.clockNode(from), slices.Contains(lane.InvertedClocks, signal)})
		}
	}
	delay := portDelay{Command: "set_input_delay", Ports: slot.Port(lane.Data) + "[*]"}
	switch {
	case lane.Kind == LTC2308:
		if i == 0 {
			outputs := strings.Join([]string{slot.Port(lane.Convst), slot.Port(lane.SCK), slot.Port(lane.SDI)}, " ")
			t.Serial = append(t.Serial, serialDelay{outputs, slot.Port(lane.Data), (2*period - ltcAnswer - slot.RoundTripMax) / 2})
		}
		return
	case lane.Kind == DAC:
		delay.Command, delay.Clock, delay.Max, delay.Min = "set_output_delay", slot.Port(lane.Strobe), lane.Setup, -lane.Hold
		delay.Why = fmt.Sprintf("%s: the %s's setup and hold, with no skew between data and strobe.", lane, lane.Chip)
	case lane.DataClock != nil:
		delay.Clock, delay.Max, delay.Min = slot.Port(lane.DataClock), period-lane.Setup, lane.Hold
		delay.Why = fmt.Sprintf("%s: the window in which the %s's data is valid around its data clock.", lane, lane.Chip)
		t.DataClocks = append(t.DataClocks, inputClock{Port: delay.Clock, Period: period, Instance: inSubsystem(templates.KindPins, c.capturer(i))})
	default:
		delay.Clock, delay.Max, delay.Min = slot.Port(lane.Strobe), lane.ValidMax+slot.RoundTripMax, lane.ValidMin+slot.RoundTripMin
		delay.Why = fmt.Sprintf("%s: the %s's output delay, and a round trip of %s to %s (the card's `round_trip`).", lane, lane.Chip, slot.RoundTripMin, slot.RoundTripMax)
	}
	t.Delays = append(t.Delays, delay)
}

// clockNode is a node that carries the channel's clock: the PLL's output, or else a register's clock pin.
func (c *Channel) clockNode(from *domain) string {
	switch {
	case from.pin != "":
		return from.pin
	case c.KernelReads:
		return inSubsystem(c.ID+"_fifo", "in_wr_ptr[0]", "clk")
	}
	return inSubsystem(c.ID+"_fifo", "out_rd_ptr[0]", "clk")
}
