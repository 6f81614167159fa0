//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/quartus"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/tcl"
	"github.com/bspgen/bspgen/validate/netlist"
)

// topPort is a port of the FPGA.
type topPort struct {
	quartus.Port
	needsPin bool
}

// topPorts are the FPGA's ports. Quartus ignores the case of their names.
type topPorts struct {
	list   []topPort
	byName map[string]topPort
	// complete is set if a name that is not here is no port.
	complete bool
}

func (p *topPorts) add(port quartus.Port, needsPin bool) {
	p.list = append(p.list, topPort{port, needsPin})
	p.byName[strings.ToLower(port.Name)] = topPort{port, needsPin}
}

func (p *topPorts) has(pin quartus.Pin) bool {
	port, found := p.byName[strings.ToLower(pin.Bus())]
	bit, err := strconv.Atoi(strings.Trim(strings.TrimSuffix(pin.Port[len(pin.Bus()):], "(n)"), "[]"))
	return found && (err != nil || port.Vector && !port.Sized || port.Low <= bit && bit <= port.High)
}

// topPorts returns the ports of the top-level Verilog. Where the user has yet to write or extend
// that, the top system's exports stand in for it.
func (s *structure) topPorts() *topPorts {
	ports := &topPorts{byName: map[string]topPort{}}
	ours := netlist.PinsFiles(s.Dir)
	generated := len(ours) > 0 && s.Top != nil
	if m := s.TopModule; m != nil {
		ports.complete = !m.Doubtful
		// A revision that imports a finished base has no pins of its own.
		placed := !m.Doubtful && (!s.Spec.WiredByHand() || slices.ContainsFunc(s.Pins, func(pin quartus.Pin) bool {
			return !slices.ContainsFunc(ours, func(file source.Path) bool { return file.String() == pin.At.File })
		}))
		fixed := s.processorPorts()
		for _, port := range m.Ports {
			ports.add(port, placed && !fixed[port.Name])
		}
	} else {
		ports.complete = generated && s.Project.TopEntity.Value == ""
	}
	if !generated || s.TopModule != nil && !s.Spec.WiredByHand() {
		return ports
	}
	for _, e := range s.Exports {
		for _, port := range e.Interface.Ports {
			if _, listed := ports.byName[strings.ToLower(e.PortName(port))]; !listed {
				ports.add(quartus.Port{Name: e.PortName(port), At: e.At, Vector: port.Width != 1, Sized: port.Width > 0, High: max(port.Width-1, 0)},
					e.Interface.Type == qsys.TypeConduit && !strings.HasPrefix(e.Name, "bspgen_") && s.isOurs(e))
			}
		}
	}
	return ports
}

// isOurs reports whether an export comes from a generated subsystem, and not from the vendor's shell.
func (s *structure) isOurs(e netlist.Export) bool {
	module, _, _ := strings.Cut(e.Internal.Name, ".")
	return s.Top.Name == netlist.Subsystem || netlist.IsGenerated(module)
}

// processorPorts returns the ports that are wired to the hard processor, whose pins are fixed.
func (s *structure) processorPorts() map[string]bool {
	prefixes := []string{"memory_mem_", "memory_oct_"}
	for _, e := range s.Exports {
		if strings.HasSuffix(e.Interface.Owner.Kind, "_hps") && e.Interface.Type == qsys.TypeConduit {
			prefixes = append(prefixes, e.Name+"_")
		}
	}
	fixed := map[string]bool{}
	for _, instance := range s.TopModule.Instances {
		for port, wires := range instance.Wires {
			if strings.Contains(port, "hps_io") || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(port, prefix) }) {
				for _, wire := range wires {
					fixed[wire] = true
				}
			}
		}
	}
	return fixed
}

// checkPinAssignments finds a port with no pin, and a pin that is given to no port.
func checkPinAssignments(s *structure) {
	if s.Project == nil {
		return
	}
	ports, placed := s.ports, map[string]bool{}
	var strays []quartus.Pin
	for _, pin := range s.Pins {
		placed[strings.ToLower(pin.Port)] = true
		if ports.complete && !ports.has(pin) && !strings.ContainsAny(pin.Port, "~|*") && !strings.HasPrefix(pin.Port, "altera_reserved_") {
			strays = append(strays, pin)
		}
	}
	if !ports.complete {
		s.NotChecked = append(s.NotChecked, "pin-assignment: the ports of the top-level module are not known")
	}
	var bare []string
	if len(s.Project.Skipped) > 0 {
		s.NotChecked = append(s.NotChecked, "ports with no pin, as some of the project's settings could not be read: "+s.Project.Skipped[0])
	} else {
		bare = s.reportUnplaced(ports, placed)
	}
	s.reportStrays(strays, bare)
}

// reportUnplaced reports the ports that lack a pin, and returns their names.
func (s *structure) reportUnplaced(ports *topPorts, placed map[string]bool) []string {
	var patterns, bare []string
	unplaced, onCard := map[string]bool{}, map[string]bool{}
	for _, pattern := range s.Project.Unplaced {
		if pattern = strings.TrimSuffix(strings.ToLower(pattern), "[*]"); strings.ContainsAny(pattern, "*?") {
			patterns = append(patterns, pattern)
		}
		unplaced[pattern] = true
	}
	for _, e := range s.Exports {
		for _, port := range e.Interface.Ports {
			onCard[e.PortName(port)] = isCard(e.Interface)
		}
	}
	for _, port := range ports.list {
		isPlaced := func(name string) bool {
			name = strings.ToLower(name)
			excused := unplaced[name] || slices.ContainsFunc(patterns, func(p string) bool { return tcl.Match(p, name) })
			if onCard[port.Name] { // neither a virtual pin nor a whole bank leads to the card
				return placed[name] && !excused && !unplaced[strings.ToLower(port.Name)]
			}
			return placed[name] || excused
		}
		if !port.needsPin || port.Vector && !port.Sized || isPlaced(port.Name) {
			continue
		}
		var bits []string
		for bit := port.Low; bit <= port.High; bit++ {
			if name := fmt.Sprintf("%s[%d]", port.Name, bit); !isPlaced(name) {
				bits = append(bits, name)
			}
		}
		if len(bits) == 0 {
			continue
		}
		what, first := "the port `"+port.Name+"` has no pin", bits[0]
		switch {
		case !port.Vector:
			first = port.Name
		case len(bits) == 1:
			what = "`" + first + "` has no pin"
		case len(bits) <= port.High-port.Low:
			what = fmt.Sprintf("%d bits of `%s` have no pin, the first being `%s`", len(bits), port.Name, first)
		}
		bare = append(bare, first)
		f := s.Warnf(diag.PinAssignment, port.At, "%s, so the fitter will pick any", what).
			WithFix("add `set_location_assignment PIN_... -to %s` to the .qsf file", first)
		if placed[strings.ToLower(first)] {
			f.Message = "`" + first + "` is a card's signal, but the .qsf file makes it a virtual pin or gives it a whole bank"
			f.WithFix("delete that assignment")
		}
	}
	return bare
}

// reportStrays gives one finding for each bus whose pins go to no port.
func (s *structure) reportStrays(strays []quartus.Pin, bare []string) {
	byBus := map[string]*diag.Finding{}
	for _, pin := range strays {
		if first := byBus[pin.Bus()]; first != nil {
			first.WithRelated(pin.At, "so is PIN_%s, to `%s`", pin.Ball, pin.Port)
			continue
		}
		f := s.Warnf(diag.PinAssignment, pin.At, "PIN_%s is given to `%s`, which is no port of the top level", pin.Ball, pin.Port).
			WithFix("name the port that was meant, or delete the line")
		if byBus[pin.Bus()] = f; len(byBus) > mostSuggested {
			continue
		}
		if near, ok := diag.Nearest(pin.Port, bare); ok {
			f.WithFix("did you mean `%s`, which has no pin?", near)
		} else if len(bare) == 1 {
			f.WithFix("name the port that was meant; `%s` has no pin", bare[0])
		}
	}
}
