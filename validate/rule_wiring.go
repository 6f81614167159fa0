//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/quartus"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkWiring finds a break between a channel and the FPGA's pins. Quartus ties an open input
// low, so such a design compiles and then stands still.
func checkWiring(s *structure) {
	for _, in := range s.Instances {
		s.checkOwnConduits(in)
	}
	for _, c := range s.Channels {
		s.checkFarPins(c)
	}
	if s.TopModule == nil || s.TopModule.Doubtful || s.Top == nil || s.Spec.WiredByHand() {
		return
	}
	needs := s.neededExports()
	for _, system := range s.systemInstances() {
		if _, byName := system.Connections["*"]; system.Positional || byName {
			s.NotChecked = append(s.NotChecked, "how `"+system.Name+"` is wired in "+s.TopFile.Base()+", which does not name each port")
			continue
		}
		for _, e := range s.Exports {
			for _, port := range e.Interface.Ports {
				if isCard(e.Interface) {
					s.checkCardPort(system, e.PortName(port), port.Direction)
				} else if c := needs[e.Interface]; c != nil && port.Direction == qsys.Input {
					s.checkNeededInput(system, c, e.PortName(port), port.Role)
				}
			}
		}
	}
}

// systemInstances returns the instances of the top system in the top-level Verilog.
func (s *structure) systemInstances() []quartus.Instance {
	if s.TopModule == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.TopModule.Instances), func(i quartus.Instance) bool { return i.Module != s.Top.Name })
}

// isCard reports whether i holds the signals of a card that bspgen has placed.
func isCard(i *netlist.Interface) bool {
	return strings.HasPrefix(i.Owner.Kind, templates.KindPins) && strings.HasPrefix(i.Name, "card_")
}

// checkOwnConduits finds a conduit that one of bspgen's components cannot do without, and lacks.
func (s *structure) checkOwnConduits(in *netlist.Instance) {
	for _, i := range in.Interfaces {
		switch isOwn := isCard(i) || (in.Kind == templates.KindLock || in.Kind == templates.KindLTC2308) && i.Type == qsys.TypeConduit; {
		case !isOwn:
		case isOpen(i):
			s.Errorf(diag.ChannelUnbound, in.At, "`%s` is neither connected nor exported from the top system", i).
				WithFix("restore its connection or its export, or generate the folder again")
		case i.Peer != nil && !i.Peer.Described && i.Peer.Owner.Resolved:
			s.Errorf(diag.Reference, i.Links[0].At, "`%s` has no interface `%s` with these parameters", i.Peer.Owner.Path, i.Peer.Name).
				WithFix("turn it on again, or generate the folder again")
		}
	}
}

// checkFarPins finds a hand-made converter interface none of whose conduits leads anywhere.
func (s *structure) checkFarPins(c *netlist.Channel) {
	if len(c.Path) == 0 || netlist.IsGenerated(c.Entry.Name.Value) || c.Path[len(c.Path)-1].Far != nil {
		return
	}
	if pins := farConduits(c); len(pins) > 0 && !slices.ContainsFunc(pins, func(i *netlist.Interface) bool { return !isOpen(i) }) {
		s.Warnf(diag.ChannelUnbound, pins[0].Owner.At, "the channel `%s` reaches no pin, as `%s` is neither connected nor exported", c.ID, pins[0]).
			WithRelated(c.At, "the channel").WithFix("export it from the top system, and wire it in the top level")
	}
}

// farConduits returns the described conduits of the last stage on a channel's path.
func farConduits(c *netlist.Channel) []*netlist.Interface {
	return slices.DeleteFunc(slices.Clone(c.Path[len(c.Path)-1].Instance.Interfaces), func(i *netlist.Interface) bool {
		return i.Type != qsys.TypeConduit || len(i.Ports) == 0
	})
}

// neededExports maps each exported interface that a channel depends on to such a channel.
func (s *structure) neededExports() map[*netlist.Interface]*netlist.Channel {
	needs, clocks := map[*netlist.Interface]*netlist.Channel{}, map[*netlist.Clock]*netlist.Channel{}
	for _, c := range slices.Backward(s.Channels) {
		for _, hop := range c.Path {
			for _, i := range hop.Instance.Interfaces {
				if clocks[i.Clock] = c; i.Clock != nil && i.Clock.Root != nil && i.Clock.Root.Owner.Interface("refclk") != nil {
					clocks[i.Clock.Root.Owner.Interface("refclk").Clock] = c
				}
				if i.Reset != nil {
					for _, root := range i.Reset.Roots {
						needs[root.Interface] = c
					}
				}
			}
			needs[hop.Far] = c
		}
		if len(c.Path) > 0 {
			for _, i := range farConduits(c) {
				needs[i] = c
			}
		}
	}
	for _, e := range s.Exports {
		if i := e.Interface; i.Type == qsys.TypeClock && i.Clock != nil {
			needs[i] = clocks[i.Clock]
		}
	}
	return needs
}

func (s *structure) checkNeededInput(system quartus.Instance, c *netlist.Channel, port, role string) {
	// Tied low, these are at rest.
	if slices.Contains([]string{"reset", "reset_req", "error", "empty", "channel"}, role) || system.Connections[port].Driven {
		return
	}
	level := diag.Warning
	if slices.Contains([]string{"clk", "reset_n", "valid", "ready"}, role) {
		level = diag.Error
	}
	s.Addf(level, diag.ChannelUnbound, system.Place(port), "the channel `%s` needs the input `%s` of `%s`, which is connected to nothing", c.ID, port, system.Name).
		WithRelated(c.At, "the channel").WithFix("add `.%s(...)` to the instance; Quartus ties an open input low", port)
}

// checkCardPort holds a card's signal against the top level's port of that name, which has its pin.
func (s *structure) checkCardPort(system quartus.Instance, name string, direction qsys.Direction) {
	isPin := func(name string) bool {
		return slices.ContainsFunc(s.TopModule.Ports, func(p quartus.Port) bool { return p.Name == name })
	}
	for _, port := range s.TopModule.Ports {
		if port.Name == name && direction == qsys.Input && port.Direction == "output" {
			s.Errorf(diag.PinConflict, port.At, "the card drives `%s`, so the FPGA must not", name).WithFix("declare it as an input")
		} else if port.Name == name && direction == qsys.Output && port.Direction == "input" {
			s.Errorf(diag.PinConflict, port.At, "`%s` is an input, but the FPGA must drive it for the card", name).WithFix("declare it as an output")
		}
	}
	switch wires := system.Wires[name]; {
	case slices.Equal(wires, []string{name}):
	case len(wires) == 0:
		s.Errorf(diag.ChannelUnbound, system.Place(name), "the card's signal `%s` is not connected to its pin", name).WithFix("connect it with `.%s(%[1]s)`", name)
	case len(wires) == 1 && isPin(wires[0]):
		s.Errorf(diag.PinConflict, system.Place(name), "the card's signal `%s` is connected to the pin of `%s`", name, wires[0]).WithFix("connect it with `.%s(%[1]s)`", name)
	default:
		s.NotChecked = append(s.NotChecked, "your logic in "+s.TopFile.Base()+" between `"+name+"` and its pin")
	}
}
