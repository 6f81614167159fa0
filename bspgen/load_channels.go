package bspgen

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/schema"
)

const defaultSyncStages = 3

// wiring remembers which channel has taken each lane and each of a card's outputs.
type wiring struct {
	lanes   map[SlotLane]*Channel
	outputs map[slotSignal]*Channel
}

type slotSignal struct {
	slot   *Slot
	signal *Signal
}

func (l *loader) loadChannels() {
	for _, n := range l.node.Get("channels").Items() {
		id, fifo := n.Get("id"), n.Get("fifo")
		c := &Channel{
			ID: id.Text(), KernelReads: n.Get("from") != nil, Width: n.Get("width").Int(), Depth: fifo.Get("depth").Int(),
			SyncStages: fifo.Get("sync_stages").IntOr(defaultSyncStages), Prefill: n.Get("prefill").Int(), Rate: n.Get("rate").Frequency(),
			Coding: codingOf(n.Get("coding")), Ramp: n.Get("pattern").Text() == "ramp", node: n,
		}
		switch other := l.channels[c.ID]; {
		case !id.OK():
		case other != nil:
			l.findings.Errorf(diag.Schema, id.At(), "there is already a channel `%s`, on line %d", c.ID, other.node.At().Line).WithFix("give each channel its own id")
		case isReservedWord(c.ID):
			l.findings.Errorf(diag.Schema, id.At(), "`%s` is a word of OpenCL C, so a kernel could not name the channel", c.ID).WithFix("choose another id")
			fallthrough
		default:
			l.channels[c.ID] = c
		}
		if name := n.Get("clock"); name.OK() {
			clock, declared := l.clocks[name.Text()]
			if c.Clock = clock; !declared && l.node.Sound() && (l.node.Get("clocks") == nil || l.node.Get("clocks").Sound()) {
				l.unknown(name.At(), "the board", "clock", name.Text(), keys(l.clocks))
			}
		}
		l.Channels = append(l.Channels, c)
	}
	w := wiring{map[SlotLane]*Channel{}, map[slotSignal]*Channel{}}
	for _, c := range l.Channels {
		l.checkDepth(c)
		resolved := l.loadEnd(c, w)
		if resolved = l.loadBlocks(c) && resolved; resolved {
			l.checkKeys(c)
			l.checkWidth(c)
			l.checkCapture(c)
		}
	}
	for _, c := range l.Channels {
		l.checkCounted(c)
	}
}

func (l *loader) checkDepth(c *Channel) {
	if bits.OnesCount64(uint64(c.Depth)) > 1 {
		l.findings.Errorf(diag.FIFODepth, c.node.Get("fifo").Get("depth").At(), "the depth of `%s` is %d, but must be a power of two", c.ID, c.Depth).
			WithDetail("Quartus rounds such a depth up or refuses it, and from Pro 21.3 on the FIFO corrupts data").
			WithFix("use %d", 1<<bits.Len64(uint64(c.Depth)))
	}
}

// ends is the value of `from` or `to`.
func (c *Channel) ends() *schema.Node { return c.node.Get("from").Or(c.node.Get("to")) }

// loadEnd resolves `from` or `to`, and reports whether it could.
func (l *loader) loadEnd(c *Channel, w wiring) bool {
	switch from, to := c.node.Get("from"), c.node.Get("to"); {
	case from != nil && to != nil:
		l.findings.Errorf(diag.ChannelDirection, to.At(), "`%s` has both `from` and `to`, but a channel runs one way", c.ID).WithFix("make two channels of it")
		return false
	case from == nil && to == nil && c.node.Sound():
		l.findings.Errorf(diag.Schema, c.node.At(), "`%s` needs `from` or `to`", c.ID).WithFix("add `from` if a kernel reads it, or `to` if a kernel writes it")
		return false
	case !c.ends().OK():
		return false
	}
	resolved := true
	for i, item := range c.ends().Items() {
		owner, name, dotted := strings.Cut(item.Text(), ".")
		slot, isCard := l.slots[owner]
		kind := Converter
		switch {
		case !item.OK() || isCard && slot == nil:
			resolved = false
			continue
		case strings.EqualFold(item.Text(), "external"):
			kind = External
		case !dotted && strings.Contains(item.Text(), ","), strings.ContainsAny(name, ", "):
			l.findings.Errorf(diag.Schema, item.At(), "`%s` is read as one name", item.Text()).WithFix("write a list as [a, b]")
			return false
		case isCard:
			resolved = l.addLane(c, slot, name, item, w) && resolved
		case l.channels[owner] != nil && c.KernelReads && (name == "lost" || name == "starved"):
			kind, c.Counted = Counters, append(c.Counted, l.channels[owner])
		case !l.node.Sound() || l.node.Get("cards") != nil && !l.node.Get("cards").Sound():
			return false
		default:
			l.unknown(item.At(), "the board", "card or end", owner, append(keys(l.slots), "external"))
			resolved = false
			continue
		}
		if i > 0 && resolved && (kind != c.End || kind == External) {
			l.findings.Errorf(diag.Schema, item.At(), "`%s` cannot share a channel with `%s`", item.Text(), c.ends().Items()[0].Text()).WithFix("give it a channel of its own")
			return false
		}
		c.End = kind
	}
	return resolved
}

func (l *loader) addLane(c *Channel, slot *Slot, name string, item *schema.Node, w wiring) bool {
	var names []string
	lane := SlotLane{Slot: slot}
	for _, candidate := range slot.Card.Lanes {
		if names = append(names, slot.Name+"."+candidate.Name); strings.EqualFold(candidate.Name, name) {
			lane.Lane = candidate
		}
	}
	at := item.At()
	switch other := w.lanes[lane]; {
	case lane.Lane == nil:
		l.unknown(at, "the "+slot.Card.Name, "lane", item.Text(), names)
	case (lane.Kind != DAC) != c.KernelReads:
		l.findings.Errorf(diag.ChannelDirection, at, "`%s` is a lane of the %s, which runs the other way", lane, lane.Chip).WithFix("list ADC lanes under `from` and DAC lanes under `to`")
	case other != nil:
		l.findings.Errorf(diag.PinConflict, at, "`%s` is already used by `%s`", lane, other.ID).WithFix("use each lane once")
	case len(c.Lanes) > 0 && !lane.matches(c.Lanes[0]):
		l.findings.Errorf(diag.ChannelWidth, at, "`%s` differs from `%s` in its converter, bits or coding", lane, c.Lanes[0]).WithFix("give it a channel of its own")
	default:
		w.lanes[lane], c.Lanes = c, append(c.Lanes, lane)
		l.claimOutputs(c, lane, at, w)
		return true
	}
	return false
}

// matches reports whether one interface can serve both lanes.
func (l SlotLane) matches(other SlotLane) bool {
	sameChip := l.Slot == other.Slot && l.Data == other.Data
	return l.Kind == other.Kind && l.Bits() == other.Bits() && l.Coding == other.Coding &&
		(l.DataClock == nil) == (other.DataClock == nil) && (l.Kind != LTC2308 || sameChip)
}

// claimOutputs checks that no other channel needs the lane's clock or serial pins for something else.
func (l *loader) claimOutputs(c *Channel, lane SlotLane, at diag.Pos, w wiring) {
	for _, signal := range slices.Concat(lane.Clocks, lane.InvertedClocks, []*Signal{lane.SCK}) {
		key := slotSignal{lane.Slot, signal}
		switch other := w.outputs[key]; {
		case signal == nil:
		case other == nil || other == c:
			w.outputs[key] = c
		case lane.Kind == LTC2308:
			l.findings.Errorf(diag.PinConflict, at, "`%s` already uses the %s of `%s`, which has one serial port", other.ID, lane.Chip, lane.Slot.Name).WithFix("put all its lanes on one channel")
			return
		case other.Clock != c.Clock && other.Clock != nil && c.Clock != nil:
			l.findings.Errorf(diag.ClockDomain, c.node.Get("clock").At(), "`%s` must be on the same clock as the lanes of `%s`, as both are clocked by `%s`", lane, other.ID, signal.Name).
				WithFix("use the clock `%s`", other.Clock.Name)
			return
		}
	}
}

// checkKeys finds keys that mean nothing for the channel's kind of end.
func (l *loader) checkKeys(c *Channel) {
	converter := c.End == Converter
	for _, rule := range []struct {
		key, needs string
		allowed    bool
	}{
		{"prefill", "a DAC", converter && !c.KernelReads}, {"coding", "a converter", converter},
		{"pattern", "a converter, with no `through`", converter && len(c.Blocks) == 0 || !c.Ramp},
		{"rate", "a serial ADC; an external end's rate goes under the workload's `streams`", converter && c.Lanes[0].Kind == LTC2308},
		{"through", "samples, not counters", c.End != Counters},
	} {
		if n := c.node.Get(rule.key); n.OK() && !rule.allowed {
			l.findings.Errorf(diag.Schema, n.At(), "`%s` is for %s", rule.key, rule.needs).WithFix("remove it from `%s`", c.ID)
		}
	}
	if c.Depth > 0 && c.Prefill > c.Depth {
		l.findings.Errorf(diag.Schema, c.node.Get("prefill").At(), "a prefill of %s does not fit in a FIFO of depth %d", units.Plural(c.Prefill, "beat"), c.Depth).
			WithFix("lower it, or make the FIFO deeper")
	}
	if converter && c.Lanes[0].Kind == LTC2308 && c.Clock != nil && c.Lanes[0].Rate.Holds(c.Clock.Frequency) {
		if _, failure := c.serialTiming(); failure != nil {
			l.findings.Add(failure)
		}
	}
}

func (l *loader) checkWidth(c *Channel) {
	at, sample := c.node.Get("width").At(), c.sampleWidth()
	switch {
	case c.Width == 0:
	case c.End == Converter && c.Width%sample != 0:
		f := l.findings.Errorf(diag.ChannelWidth, at, "`%s` is %d bits wide, but its samples take %d", c.ID, c.Width, sample).WithFix("use a width of %d, or a multiple of it", sample)
		if len(c.Blocks) == 0 {
			f.WithDetail("it has %s of %d bits, each padded to %d", units.Plural(int64(len(c.Lanes)), "lane"), c.Lanes[0].Bits(), 8*c.SlotBytes())
		}
	case c.End != Converter && c.Width != sample:
		l.findings.Errorf(diag.ChannelWidth, at, "`%s` is %d bits wide, but what it carries has %d", c.ID, c.Width, sample).WithFix("use a width of %d", sample)
	case c.Width%8 != 0:
		l.findings.Errorf(diag.ChannelWidth, at, "`%s` is %d bits wide, but a kernel's channel carries whole bytes", c.ID, c.Width).WithFix("use a width of %d", (c.Width+7)/8*8)
	}
}

// checkCapture finds an ADC whose data cannot be back by the edge on which the generated logic takes it.
func (l *loader) checkCapture(c *Channel) {
	for _, lane := range c.Lanes {
		if lane.Kind != ADC || lane.DataClock != nil || c.Clock == nil || !lane.Rate.Holds(c.Clock.Frequency) || c.Clock.Frequency == 0 {
			continue
		}
		if budget, needed := lane.captureTime(c.Clock.Frequency), lane.ValidMax+lane.Slot.RoundTripMax; needed > budget {
			l.findings.Errorf(diag.ClockRange, c.Clock.rateAt, "the data of `%s` is back %s after its clock, but at %s it is taken after %s", lane, needed, c.Clock.Frequency, budget).
				WithDetail("that is the %s's %s and a round trip of %s", lane.Chip, lane.ValidMax, lane.Slot.RoundTripMax).WithFix("use a slower clock")
			return
		}
	}
}

// captureTime is the time from the rise of an ADC's strobe to the edge that takes its data.
func (l *Lane) captureTime(rate units.Frequency) units.Duration {
	if slices.Contains(l.InvertedClocks, l.Strobe) {
		return rate.Period(1) / 2
	}
	return rate.Period(1)
}

// checkCounted checks the counters of a status channel.
func (l *loader) checkCounted(c *Channel) {
	if c.End != Counters || len(c.Counted) != len(c.ends().Items()) {
		return
	}
	for i, counted := range c.Counted {
		item := c.ends().Items()[i]
		want := counted.ID + map[bool]string{true: ".lost", false: ".starved"}[counted.KernelReads]
		switch {
		case counted.End != Converter:
			l.findings.Errorf(diag.Reference, item.At(), "only a converter's channel has a loss counter, and `%s` is none", counted.ID).WithFix("remove it")
		case item.Text() != want:
			l.unknown(item.At(), "the board", "counter", item.Text(), []string{want})
		case counted.Clock != c.Clock && counted.Clock != nil && c.Clock != nil:
			l.findings.Errorf(diag.ClockDomain, item.At(), "`%s` counts on the clock `%s`, but `%s` is on `%s`", want, counted.Clock.Name, c.ID, c.Clock.Name).
				WithFix("give each clock a status channel of its own")
		}
	}
}
