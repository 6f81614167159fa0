// Package netlist reads a BSP's files back into clock domains and stream paths.
package netlist

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
)

// Design is a BSP variant or a lone Qsys system, with its hierarchy flattened.
type Design struct {
	Name      string
	At        diag.Pos    // the root element of board_spec.xml, or of the lone system
	Instances []*Instance // every enabled module that is not a resolved subsystem, in file order
	Channels  []*Channel  // the entries of board_spec.xml, in its order
	// KernelClock is the clock that board_spec.xml gives the kernel, if the system shows it.
	KernelClock *Clock
	// NotChecked words, for the report, each check that the files did not allow.
	NotChecked []string
}

// Instance is one module.
type Instance struct {
	Path string // instance names from the top system down, joined by dots
	Kind string // the real kind, also where a Pro system says altera_generic_component
	At   diag.Pos
	// Resolved is false if nothing describes the kind. Its interfaces are then only names.
	Resolved   bool
	Parameters map[string]Parameter // defaults included
	Interfaces []*Interface
}

// Parameter is a module's setting. A default is placed at its module.
type Parameter struct {
	Value string
	At    diag.Pos
}

// Interface is one interface of an instance.
type Interface struct {
	Owner *Instance
	Name  string
	// Clock is the domain that the interface is in or, for a clock interface, that it carries.
	// It is nil if that is not known.
	Clock  *Clock
	Stream *Stream // nil unless this is a resolved Avalon-ST interface
	// Peer is the other end of a stream or conduit connection, through any exports.
	Peer *Interface
	// Export is the name under which the top system exports the interface, if it does.
	Export string
}

// Stream describes an Avalon-ST interface.
type Stream struct {
	Source             bool
	Width              int // data bits
	WidthAt            diag.Pos
	HasReady, HasValid bool
}

// Clock is a clock domain. Interfaces in one domain share one *Clock.
type Clock struct {
	Name   string     // the root's instance path and interface, or the top system's export
	Root   *Interface // the PLL or component output that makes it; nil for an export
	Rate   units.Frequency
	RateAt diag.Pos // where the rate is stated; Rate is 0 if it is stated nowhere
}

// Channel is an I/O channel of board_spec.xml and the stream behind it.
type Channel struct {
	ID          string
	KernelReads bool // the entry is a streamsource
	Width       int
	At          diag.Pos
	// Path lists the instances that the stream passes, from the kernel outwards. It is empty if
	// the entry is bound to nothing that the files show. It ends at an instance that is
	// unresolved, that has no single stream on its other side, or whose other side has no Peer.
	Path []Hop
}

// Hop is an instance on a channel's path.
type Hop struct {
	Instance *Instance
	// Near faces the kernel. Far faces the converter, and is nil if there is no single such stream.
	Near, Far *Interface
}
