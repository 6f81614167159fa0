package validate

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate/netlist"
)

// mostSuggested is the number of findings after which the nearest name is no longer searched for.
const mostSuggested = 100

// structure is a design as the rules that need only its files see it.
type structure struct {
	*netlist.Design
	diag.List
	// channelOf holds the board channel, if any, that passes each stream interface.
	channelOf map[*netlist.Interface]*netlist.Channel
	ports     *topPorts // nil if there is no Quartus project
}

// checkStructure applies the rules that need only the files. It adds to d.NotChecked.
func checkStructure(d *netlist.Design) diag.List {
	s := &structure{Design: d, channelOf: map[*netlist.Interface]*netlist.Channel{}}
	for _, c := range d.Channels {
		for _, hop := range c.Path {
			if s.channelOf[hop.Near] = c; hop.Far != nil {
				s.channelOf[hop.Far] = c
			}
		}
	}
	if d.Project != nil {
		s.ports = s.topPorts()
	}
	for _, rule := range []func(*structure){
		checkReferences, checkVariantName, checkChannelEnds, checkWiring, checkDirections, checkWidths, checkProtocols,
		checkClockDomains, checkResetDomains, checkPLLResets, checkResetPolarity, checkFIFODepths,
		checkPinConflicts, checkPinAssignments, checkTimingCuts, checkOwnConstraints, checkSDKVersions, noteUnresolved,
	} {
		rule(s)
	}
	return s.Sorted()
}

// eachInterface calls f for every interface of the design.
func (s *structure) eachInterface(f func(*netlist.Interface)) {
	for _, in := range s.Instances {
		for _, i := range in.Interfaces {
			f(i)
		}
	}
}

// eachStream calls f for every connection between two resolved streams.
func (s *structure) eachStream(f func(source, sink *netlist.Interface)) {
	s.eachInterface(func(i *netlist.Interface) {
		if i.Stream != nil && i.Stream.Source && i.Peer != nil && i.Peer.Stream != nil {
			f(i, i.Peer)
		}
	})
}

// eachBoundChannel calls f for every channel whose end at the kernel is a resolved stream.
func (s *structure) eachBoundChannel(f func(c *netlist.Channel, end *netlist.Interface)) {
	for _, c := range s.Channels {
		if len(c.Path) > 0 && c.Path[0].Near.Stream != nil {
			f(c, c.Path[0].Near)
		}
	}
}

// eachLanes calls f for every conduit that joins a generated channel's last stage to its converter's pins.
func (s *structure) eachLanes(f func(c *netlist.Channel, own, pins *netlist.Interface)) {
	for _, c := range s.Channels {
		for _, own := range converterConduits(c) {
			if own.Peer != nil && own.Peer.Described {
				f(c, own, own.Peer)
			}
		}
	}
}

// converterConduits returns the conduits of the converter interface at which a generated channel ends, if it does.
func converterConduits(c *netlist.Channel) []*netlist.Interface {
	if len(c.Path) == 0 {
		return nil
	}
	last := c.Path[len(c.Path)-1].Instance
	return slices.DeleteFunc(slices.Clone(last.Interfaces), func(i *netlist.Interface) bool {
		return i.Type != qsys.TypeConduit || last.Kind != templates.KindADC && last.Kind != templates.KindDAC
	})
}

// entryLevel is the weight of a mismatch between board_spec.xml and the stream that it names.
// Where the vendor's own HDL wires the kernel, that HDL may make up for it.
func (s *structure) entryLevel() diag.Severity {
	if s.Spec.WiredByHand() && s.Top.Name != netlist.Subsystem {
		return diag.Warning
	}
	return diag.Error
}

// commonest returns the value that most items have. Of two that tie, it is the one that comes first.
func commonest[T any, V comparable](items []T, value func(T) V) V {
	counts := map[V]int{}
	for _, item := range items {
		counts[value(item)]++
	}
	best := value(items[0])
	for _, item := range items {
		if counts[value(item)] > counts[best] {
			best = value(item)
		}
	}
	return best
}
