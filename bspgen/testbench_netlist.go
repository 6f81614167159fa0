package bspgen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate/netlist"
)

// localName is an instance's name within the subsystem.
func localName(in *netlist.Instance) string {
	return strings.TrimPrefix(in.Path, netlist.Subsystem+".")
}

// net names the wire on one role of an interface. Two interfaces that are joined share the driver's.
func net(i *netlist.Interface, role string) string {
	port, has := i.Port(role)
	if i.Peer != nil && i.Peer.Has(role) && (!has || port.Direction == qsys.Input) {
		i = i.Peer
	}
	return fmt.Sprintf("n_%s__%s__%s", localName(i.Owner), i.Name, role)
}

// addSubsystem instantiates every module that a stream passes or that feeds one, as the netlist has them.
func (b *bench) addSubsystem() *diag.Finding {
	b.copyHDL(componentDir)
	blocks := map[string]*Block{}
	for _, c := range b.variant.design.Channels {
		for i, block := range c.Blocks {
			blocks[c.blockName(i)] = block
		}
	}
	planned := map[string]bool{}
	for _, m := range b.variant.design.io.Modules {
		planned[m.Name] = true
	}
	for _, in := range b.Design.Instances {
		module, block, own := in.Kind, blocks[localName(in)], b.variant.design.components[in.Kind]
		var names []string
		switch {
		case !planned[localName(in)] || in.Kind == templates.KindLock:
			continue
		case in.IsDualClockFIFO():
			b.files[module+".v"] = newFile(templates.HDL(module))
			names = []string{"SYMBOLS_PER_BEAT", "BITS_PER_SYMBOL", "FIFO_DEPTH", "WR_SYNC_DEPTH", "RD_SYNC_DEPTH"}
		case own != nil:
			for _, p := range own.Parameters {
				if !p.QsysOnly {
					names = append(names, p.Name)
				}
			}
		case block != nil:
			module = cmp.Or(block.Component.TopLevel, module)
			verilog := b.copyHDL(block.dir() + "/")
			if !identifier.MatchString(module) || !regexp.MustCompile(`\bmodule\s+`+module+`\b`).MatchString(verilog) || !hasPlainNames(in) {
				return diag.Errorf(diag.Output, block.node.At(), "a test bench needs the Verilog of `%s`, with plain names", in.Kind).WithFix("list it in the component's QUARTUS_SYNTH file set")
			}
			names = slices.DeleteFunc(slices.Clone(block.Component.Declared), func(name string) bool {
				return !identifier.MatchString(name) || !regexp.MustCompile(`\bparameter\b[^;]*\b`+name+`\s*=`).MatchString(verilog)
			})
		default:
			continue
		}
		parameters := wires{}
		for _, name := range names {
			parameters[name] = literal(in.Parameters[name])
		}
		b.line("// %s", localName(in))
		b.instance(module, parameters, b.ports(in))
	}
	return nil
}

func hasPlainNames(in *netlist.Instance) bool {
	return !slices.ContainsFunc(in.Interfaces, func(i *netlist.Interface) bool {
		return !identifier.MatchString(i.Name) || slices.ContainsFunc(i.Ports, func(p qsys.Port) bool { return !identifier.MatchString(p.Name) || !identifier.MatchString(p.Role) })
	})
}

// literal writes a parameter's value in Verilog.
func literal(p qsys.Parameter) string {
	if n, ok := p.Int(); ok {
		return strconv.FormatInt(n, 10)
	}
	if f, err := strconv.ParseFloat(p.Value, 64); err == nil && !strings.ContainsAny(p.Value, "nN") {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	var text strings.Builder
	for _, c := range []byte(p.Value) {
		fmt.Fprintf(&text, `\%03o`, c)
	}
	return `"` + text.String() + `"`
}

// ports connects an instance, and declares the wires that it drives or that only the models drive.
func (b *bench) ports(in *netlist.Instance) wires {
	ports := wires{}
	for _, i := range in.Interfaces {
		for _, port := range i.Ports {
			name := port.Name
			if in.IsDualClockFIFO() {
				side, _, _ := strings.Cut(i.Name, "_")
				name = side + "_" + port.Role
			}
			switch joined := i.Peer != nil && i.Peer.Has(port.Role); {
			case !isWiring(i) && port.Direction != qsys.Input:
			case i.Type == qsys.TypeClock:
				ports[name] = b.clock(i.Clock)
			case i.Type == qsys.TypeReset:
				ports[name] = map[bool]string{true: "!reset", false: "reset"}[port.Role == "reset_n"]
			case port.Direction == qsys.Input && i.Peer != nil && !joined:
				ports[name] = "1'b1" // a valid or a ready that the other end lacks
			case port.Direction == qsys.Input && joined:
				ports[name] = net(i, port.Role)
			default:
				ports[name] = b.wire(int64(port.Width), "%s", net(i, port.Role))
			}
		}
	}
	return ports
}

// net names the wire of a card's signal.
func (s *Slot) net(signal *Signal) string {
	return fmt.Sprintf("n_%s__card_%s__%s", templates.KindPins, s.Name, signal.Name)
}

// tieIdleInputs holds low the pins that no converter model drives, checks the levels of those that
// must be held, and prints the LEDs.
func (b *bench) tieIdleInputs() {
	d := b.variant.design
	driven := map[slotSignal]bool{}
	for _, c := range d.Channels {
		for _, lane := range c.Lanes {
			driven[slotSignal{lane.Slot, lane.Data}], driven[slotSignal{lane.Slot, lane.DataClock}] = true, true
		}
	}
	b.line("")
	for _, slot := range d.Slots {
		for _, signal := range slot.Card.Signals {
			switch {
			case signal.Held:
				b.conditions = append(b.conditions, fmt.Sprintf("%s === {%d{1'b%d}}", slot.net(signal), len(signal.Positions), flag(signal.High)))
			case signal.Direction != qsys.Output && !driven[slotSignal{slot, signal}]:
				b.line("assign %s = 0;", slot.net(signal))
			}
		}
	}
	for _, f := range d.Flags {
		b.Prints = append(b.Prints, fmt.Sprintf(`"%s LED pin: %%0d", n_%s__led__%[1]s`, f.Name, templates.KindStatus))
	}
}
