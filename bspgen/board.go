// Package bspgen loads board files, and generates, validates, sizes, imports and compares BSPs.
package bspgen

import (
	"fmt"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/schema"
	"github.com/bspgen/bspgen/validate"
)

// Board is a board file whose names have all been resolved.
type Board struct {
	File     source.Path
	Name     string
	Carrier  *Carrier    // nil if the board has only a base
	Base     source.Path // zero if there is none
	Voltages map[*Connector]units.Voltage
	Slots    []*Slot
	Clocks   []*Clock
	Channels []*Channel
	Flags    []Flag
	Workload *validate.Workload // nil if there is none

	// node is the file, for the positions of findings. The other types keep theirs likewise.
	node *schema.Node
}

// Slot is a card in its place.
type Slot struct {
	Name       string
	Card       *Card
	Connectors []*Connector
	// The board's delay from a clock pin to an ADC and back.
	RoundTripMin, RoundTripMax units.Duration

	at   diag.Pos
	node *schema.Node
}

// Port is the name of the top-level port that carries a signal.
func (s *Slot) Port(signal *Signal) string { return s.Name + "_" + signal.Name }

// Clock is a clock domain on the board's side.
type Clock struct {
	Name      string
	Frequency units.Frequency
	External  bool // it comes from the user's logic, and not from a PLL

	at, rateAt diag.Pos
}

// EndKind is what stands at a channel's far end.
type EndKind uint8

// The kinds of end.
const (
	Converter EndKind = iota
	External          // the user's own logic
	Counters          // the loss counters of other channels
)

// Channel is a stream between the board and a kernel.
type Channel struct {
	ID          string
	KernelReads bool
	End         EndKind
	Lanes       []SlotLane // of a converter, first lane lowest
	Counted     []*Channel // the channels whose losses a status channel reports
	Clock       *Clock
	Width       int64
	// Depth is the FIFO's. For `auto` it is 0 until the board is generated.
	Depth, SyncStages int64
	Prefill           int64
	Rate              units.Frequency // of a serial converter; 0 for the fastest
	Coding            Coding
	Ramp              bool
	Blocks            []*Block // in the order in which samples pass them

	node *schema.Node
}

// SlotLane is a lane of a card in its place.
type SlotLane struct {
	*Lane
	Slot *Slot
}

func (l SlotLane) String() string { return l.Slot.Name + "." + l.Name }

// Block is one of the user's own components on a channel.
type Block struct {
	File      source.Path
	Component *qsys.Component
	Settings  []qsys.PlanSetting
	Timing    validate.Block
	In, Out   qsys.Interface // its streams

	node *schema.Node
}

// Flag is an LED that lights, and stays lit, once a channel in its direction has a hole.
type Flag struct {
	Name        string // overflow or underflow
	KernelReads bool
	Ball        string

	at diag.Pos
}

// counterBits is the width of a loss counter.
const counterBits = 32

// SlotBytes is the size of one lane's sample, padded to whole bytes.
func (c *Channel) SlotBytes() int64 { return (c.Lanes[0].Bits() + 7) / 8 }

// endWidth is the width of the stream at the converter or the counters.
func (c *Channel) endWidth() int64 {
	if c.End == Counters {
		return counterBits * int64(len(c.Counted))
	}
	return 8 * c.SlotBytes() * int64(len(c.Lanes))
}

// sampleWidth is the width of the stream where it meets the packer or the unpacker.
func (c *Channel) sampleWidth() int64 {
	switch {
	case len(c.Blocks) > 0 && c.KernelReads:
		return dataWidth(c.Blocks[len(c.Blocks)-1].Out)
	case len(c.Blocks) > 0:
		return dataWidth(c.Blocks[0].In)
	case c.End == External:
		return c.Width
	}
	return c.endWidth()
}

func dataWidth(stream qsys.Interface) int64 {
	data, _ := stream.Port("data")
	return int64(data.Width)
}

// Ratio is the number of samples in a beat.
func (c *Channel) Ratio() int64 { return c.Width / c.sampleWidth() }

// Summary words what a beat holds.
func (c *Channel) Summary() string {
	verb := map[bool]string{true: "Read", false: "Written"}[c.KernelReads]
	var parts []string
	switch c.End {
	case External:
		return fmt.Sprintf("%s by a kernel; the far end is your own logic, on the clock %s.", verb, c.Clock.Name)
	case Counters:
		for _, counted := range c.Counted {
			parts = append(parts, counted.ID)
		}
		return fmt.Sprintf("Read by a kernel, without waiting; the newest 32-bit loss count of %s, first lowest.", strings.Join(parts, ", "))
	default:
		for _, lane := range c.Lanes {
			parts = append(parts, lane.String())
		}
	}
	text := fmt.Sprintf("%s by a kernel; %s, first lowest, each %d bits of %s in %d", verb, strings.Join(parts, ", "), c.Lanes[0].Bits(), c.Coding, 8*c.SlotBytes())
	for _, b := range c.Blocks {
		text += ", through " + b.Component.Kind
	}
	if c.Ratio() > 1 {
		text += fmt.Sprintf("; %d samples to a beat, earliest lowest", c.Ratio())
	}
	return text + "."
}
