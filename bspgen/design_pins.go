package bspgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/templates"
)

// boardModule is a component whose Verilog is written for one board. Its ports are prefixed by
// kind, so that no user's name can clash with another or with a keyword.
type boardModule struct {
	*design
	templates.Component
	clocked map[*Clock]bool
	unused  []string // inputs that nothing reads
}

func newBoardModule(d *design, kind, description string) boardModule {
	return boardModule{design: d, Component: templates.Component{Kind: kind, Description: description}, clocked: map[*Clock]bool{}}
}

// port names an interface of the module's one instance, which is named for its kind.
func (m *boardModule) port(name string) string { return m.Kind + "." + name }

func (m *boardModule) line(format string, args ...any) {
	m.Body = append(m.Body, fmt.Sprintf(format, args...))
}

// clock gives the module a clock and its reset, and returns their names.
func (m *boardModule) clock(c *Clock) (clock, reset string) {
	clock, reset = "clock_"+c.Name, "reset_"+c.Name
	if !m.clocked[c] {
		m.clocked[c] = true
		m.Interfaces = append(m.Interfaces, templates.ClockIn(clock, clock), templates.ResetIn(reset, reset+"_high", clock))
		m.drive(m.port(clock), m.port(reset), m.domains[c])
		m.unused = append(m.unused, clock, reset+"_high")
	}
	return clock, reset + "_high"
}

// add puts the module in the subsystem, if it has anything to do.
func (m *boardModule) add() {
	if len(m.Interfaces) == 0 {
		return
	}
	if len(m.unused) > 0 {
		m.line("")
		m.line("wire unused = &{1'b0, %s};", strings.Join(m.unused, ", "))
	}
	m.claim(m.Kind, ownOrigin)
	m.io.Add(m.Kind, m.Kind, "1.0")
	m.components[m.Kind] = &m.Component
}

// concatenation is the Verilog for the given values side by side, first lowest.
func concatenation(values []string) string {
	values = slices.Clone(values)
	slices.Reverse(values)
	return "{" + strings.Join(values, ", ") + "}"
}

// pinsModule joins the cards' signals to the channels, and holds every other output at a safe level.
type pinsModule struct {
	boardModule
	driven   map[slotSignal]bool
	register map[slotSignal]string
}

func newPinsModule(d *design) *pinsModule {
	return &pinsModule{newBoardModule(d, templates.KindPins, "Joins the cards' pins to the channels"), map[slotSignal]bool{}, map[slotSignal]string{}}
}

// pin is the module's port for a card's signal.
func (s *Slot) pin(signal *Signal) string { return "card_" + s.Port(signal) }

func (m *pinsModule) assign(slot *Slot, signal *Signal, value string) {
	if key := (slotSignal{slot, signal}); !m.driven[key] {
		m.driven[key] = true
		m.line("assign %s = %s;", slot.pin(signal), value)
	}
}

// capturer is the instance that takes lane i on its data clock, and held the register that takes it otherwise.
func (c *Channel) capturer(i int) string { return fmt.Sprintf("capture%d_%s", i, c.ID) }
func (c *Channel) held(i int) string     { return fmt.Sprintf("held%d_%s", i, c.ID) }

// connect wires a channel's lanes, and returns the conduit that carries them.
func (m *pinsModule) connect(c *Channel) string {
	clock, reset := m.clock(c.Clock)
	name, first := "lanes_"+c.ID, c.Lanes[0]
	bits, signal := first.Bits(), templates.Signal
	width := fmt.Sprint(bits * int64(len(c.Lanes)))
	m.line("// %s", c.ID)
	for _, lane := range c.Lanes {
		for _, out := range lane.Clocks {
			m.assign(lane.Slot, out, clock)
		}
		for _, out := range lane.InvertedClocks {
			m.assign(lane.Slot, out, "!"+clock)
		}
	}
	switch first.Kind {
	case LTC2308:
		m.Interfaces = append(m.Interfaces, templates.Conduit(name, clock,
			signal("convst", qsys.Input, "1"), signal("sck", qsys.Input, "1"), signal("sdi", qsys.Input, "1"), signal("sdo", qsys.Output, "1")))
		m.assign(first.Slot, first.Convst, name+"_convst")
		m.assign(first.Slot, first.SCK, name+"_sck")
		m.assign(first.Slot, first.SDI, name+"_sdi")
		m.line("assign %s_sdo = %s;", name, first.Slot.pin(first.Data))
	case DAC:
		m.Interfaces = append(m.Interfaces, templates.Conduit(name, clock, signal("data", qsys.Input, width)))
		for i, lane := range c.Lanes {
			m.assign(lane.Slot, lane.Data, fmt.Sprintf("%s_data[%d+:%d]", name, int64(i)*bits, bits))
			m.register[slotSignal{lane.Slot, lane.Data}] = "FAST_OUTPUT_REGISTER"
		}
	case ADC:
		m.Interfaces = append(m.Interfaces, templates.Conduit(name, clock, signal("data", qsys.Output, width), signal("strobe", qsys.Output, "1")))
		var held []string
		for i, lane := range c.Lanes {
			held = append(held, c.held(i))
			m.capture(c, i, clock, reset)
			m.register[slotSignal{lane.Slot, lane.Data}] = "FAST_INPUT_REGISTER"
		}
		m.line("assign %s_data = %s;", name, concatenation(held))
		m.line("assign %s_strobe = 1'b1;", name)
	}
	m.line("")
	return m.port(name)
}

// capture registers an ADC lane's pins.
func (m *pinsModule) capture(c *Channel, i int, clock, reset string) {
	const helper = "bspgen_capture"
	lane := c.Lanes[i]
	if lane.DataClock == nil {
		m.line("reg [%d:0] %s;", lane.Bits()-1, c.held(i))
		m.line("always @(posedge %s) %s <= %s;", clock, c.held(i), lane.Slot.pin(lane.Data))
		return
	}
	m.Helpers = []string{helper}
	m.line("wire [%d:0] %s;", lane.Bits()-1, c.held(i))
	m.line("%s #(.BITS(%d)) %s (.data_clk(%s), .pins(%s), .clk(%s), .reset(%s), .sample(%s));",
		helper, lane.Bits(), c.capturer(i), lane.Slot.pin(lane.DataClock), lane.Slot.pin(lane.Data), clock, reset, c.held(i))
}

// finish exports each card's pins. Every pin that a card drives becomes an input, used or not.
func (m *pinsModule) finish() {
	m.line("// Outputs that no channel drives")
	for _, slot := range m.Slots {
		var signals []templates.Port
		var ports []topPort
		for _, signal := range slot.Card.Signals {
			connector := slot.Connectors[signal.Plug]
			port := topPort{
				Name: signal.Name, Direction: signal.Direction, Width: int64(len(signal.Positions)), Standard: m.Voltages[connector].IOStandard(),
				Purpose: fmt.Sprintf("`%s` of the card `%s`", signal.Name, slot.Name), register: m.register[slotSignal{slot, signal}],
			}
			for _, position := range signal.Positions {
				port.Balls = append(port.Balls, connector.Balls[position])
			}
			ports, signals = append(ports, port), append(signals, templates.Signal(signal.Name, signal.Direction, fmt.Sprint(port.Width)))
			if signal.Direction == qsys.Output || signal.Held {
				m.assign(slot, signal, slot.Card.restLevel(signal))
			} else {
				m.unused = append(m.unused, slot.pin(signal))
			}
		}
		m.Interfaces = append(m.Interfaces, templates.Conduit("card_"+slot.Name, "", signals...))
		m.export(qsys.PlanExport{Name: slot.Name, Internal: m.port("card_" + slot.Name), Type: qsys.TypeConduit}, slot.origin(), ports...)
	}
	if len(m.Slots) > 0 {
		m.add()
	}
}

// restLevel is the Verilog for an output that no channel drives: its fixed level, mid-scale for a DAC, or low.
func (c *Card) restLevel(signal *Signal) string {
	bits := len(signal.Positions)
	var level uint64
	if signal.High {
		level = 1<<bits - 1
	} else if slices.ContainsFunc(c.Lanes, func(l *Lane) bool { return l.Data == signal && l.Coding == OffsetBinary }) {
		level = 1 << (bits - 1)
	}
	return fmt.Sprintf("%d'h%x", bits, level)
}
