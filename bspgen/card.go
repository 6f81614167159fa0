package bspgen

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/schema"
)

// Card is a converter board.
type Card struct {
	Name     string
	Plugs    []string // the type of each connector that it takes
	Voltages []units.Voltage
	Supplies []string
	Setup    []string
	Signals  []*Signal
	Lanes    []*Lane
}

// Signal is a wire or a bus between a card and the FPGA.
type Signal struct {
	Name      string
	Direction qsys.Direction // as the FPGA sees it
	Plug      int            // an index into the card's Plugs
	Positions []int          // bit 0 first
	// Held is set if the FPGA always drives the signal, and High says to which level.
	Held, High bool
}

// LaneKind is the kind of converter behind a lane.
type LaneKind string

// The kinds of lane.
const (
	ADC     LaneKind = "adc"
	DAC     LaneKind = "dac"
	LTC2308 LaneKind = "ltc2308"
)

// Coding is how a number is written in a sample's bits.
type Coding string

// The codings.
const (
	OffsetBinary   Coding = "offset-binary"
	TwosComplement Coding = "twos-complement"
)

// Lane is one channel of a converter.
type Lane struct {
	Name, Chip string
	Kind       LaneKind
	Rate       units.FrequencyRange // of its clock
	Coding     Coding
	Data       *Signal

	Clocks, InvertedClocks []*Signal // outputs that carry the sample clock
	// Timing is measured from Strobe, one of those, or else from DataClock, which an ADC sends.
	Strobe, DataClock *Signal
	// An ADC's data changes from ValidMin to ValidMax after the strobe. Other data is valid from
	// Setup before the edge to Hold after it.
	ValidMin, ValidMax, Setup, Hold units.Duration

	// The serial interface of an LTC2308, whose SDO is Data, and the input that the lane converts.
	Convst, SCK, SDI *Signal
	Input            int64
}

// Bits is the size of a sample.
func (l *Lane) Bits() int64 {
	if l.Kind == LTC2308 {
		return 12
	}
	return int64(len(l.Data.Positions))
}

// LoadCard reads a card file. The card is nil if there is an error.
func (c *Catalogue) LoadCard(file source.Path) (*Card, diag.List) {
	root, findings := c.load(schema.Card, file)
	r := cardReader{root: root, findings: findings, signals: map[string]*Signal{}, roles: map[*Signal]string{}}
	card := &Card{Name: root.Get("name").Text(), Plugs: root.Get("plugs").Texts(), Supplies: root.Get("supplies").Texts(), Setup: root.Get("setup").Texts()}
	for _, text := range root.Get("voltages").Texts() {
		card.Voltages = append(card.Voltages, voltageOf(text))
	}
	taken := map[[2]int]string{}
	for _, e := range root.Get("signals").Entries() {
		card.Signals = append(card.Signals, r.signal(e, len(card.Plugs), taken))
	}
	for _, e := range root.Get("lanes").Entries() {
		card.Lanes = append(card.Lanes, r.lane(e))
	}
	sound := !r.findings.Has(diag.Error)
	for i, e := range root.Get("signals").Entries() {
		if s := card.Signals[i]; sound && s.Direction == qsys.Output && !s.Held && r.roles[s] == "" {
			r.findings.Errorf(diag.Schema, e.At, "nothing drives the output `%s`", s.Name).WithFix("give it a safe level with `drive`, or name it in a lane")
		}
	}
	if r.findings.Has(diag.Error) {
		return nil, r.findings
	}
	return card, r.findings
}

type cardReader struct {
	root     *schema.Node
	findings diag.List
	signals  map[string]*Signal
	roles    map[*Signal]string // the key under which lanes name each signal
}

func (r *cardReader) signal(e schema.Entry, plugs int, taken map[[2]int]string) *Signal {
	n := e.Value
	s := &Signal{
		Name: e.Key, Plug: int(n.Get("plug").IntOr(1)) - 1, Held: n.Get("drive") != nil, High: n.Get("drive").Bool(),
		Direction: map[string]qsys.Direction{"in": qsys.Input, "out": qsys.Output, "inout": qsys.Bidir}[n.Get("direction").Text()],
	}
	if s.Plug >= plugs && plugs > 0 {
		r.findings.Errorf(diag.Reference, n.Get("plug").At(), "the card has only %s", units.Plural(int64(plugs), "plug"))
	}
	if s.Held && s.Direction == qsys.Input {
		r.findings.Errorf(diag.PinConflict, n.Get("drive").At(), "the card drives `%s`, so the FPGA must not", s.Name).WithFix("remove `drive`, or correct `direction`")
	}
	for _, at := range n.Get("at").Items() {
		place := [2]int{s.Plug, int(at.Int())}
		if other, used := taken[place]; used && at.OK() {
			r.findings.Errorf(diag.PinConflict, at.At(), "position %d is already that of `%s`", at.Int(), other).WithFix("check both against the schematic")
		}
		taken[place], s.Positions = s.Name, append(s.Positions, int(at.Int()))
	}
	r.signals[s.Name] = s
	return s
}

// laneKeys lists, for each kind of lane, the keys that it needs and those that it may have.
var laneKeys = map[LaneKind]struct{ needed, optional []string }{
	ADC:     {optional: []string{"coding", "clock", "inverted_clock", "strobe", "valid_after", "data_clock", "setup", "hold"}},
	DAC:     {needed: []string{"strobe", "setup", "hold"}, optional: []string{"coding", "clock", "inverted_clock"}},
	LTC2308: {needed: []string{"input", "convst", "sck", "sdi"}},
}

func (r *cardReader) checkLaneKeys(e schema.Entry, kind LaneKind) {
	keys, known := laneKeys[kind]
	if !known || !e.Value.Sound() {
		return
	}
	if kind == ADC && e.Value.Get("data_clock") != nil {
		keys.needed = []string{"setup", "hold"}
	} else if kind == ADC {
		keys.needed = []string{"strobe", "valid_after"}
	}
	for _, key := range keys.needed {
		if e.Value.Get(key) == nil {
			r.findings.Errorf(diag.Schema, e.At, "the lane `%s` needs the key `%s`", e.Key, key).WithFix("take it from the converter's data sheet or the card's schematic")
		}
	}
	for _, given := range e.Value.Entries() {
		if !slices.Contains(slices.Concat([]string{"kind", "chip", "data", "rate"}, keys.needed, keys.optional), given.Key) {
			r.findings.Errorf(diag.Schema, given.At, "a lane of the kind `%s` has no use for `%s`", kind, given.Key).WithFix("remove it")
		}
	}
	if e.Value.Get("clock") == nil && e.Value.Get("inverted_clock") == nil && kind != LTC2308 {
		r.findings.Errorf(diag.Schema, e.At, "the lane `%s` needs `clock` or `inverted_clock`", e.Key).WithFix("name the output by which the FPGA clocks the converter")
	}
}

func (r *cardReader) lane(e schema.Entry) *Lane {
	n := e.Value
	l := &Lane{
		Name: e.Key, Chip: n.Get("chip").Text(), Kind: LaneKind(n.Get("kind").Text()), Rate: n.Get("rate").FrequencyRange(),
		Coding: codingOf(n.Get("coding")), Setup: n.Get("setup").Duration(), Hold: n.Get("hold").Duration(), Input: n.Get("input").Int(),
		ValidMin: n.Get("valid_after").Get("min").Duration(), ValidMax: n.Get("valid_after").Get("max").Duration(),
	}
	r.checkLaneKeys(e, l.Kind)
	one := func(key string, direction qsys.Direction) *Signal { return r.use(n.Get(key), key, direction, false) }
	switch l.Kind {
	case DAC:
		l.Data = r.use(n.Get("data"), "data", qsys.Output, true)
	case ADC, LTC2308:
		l.Data = r.use(n.Get("data"), "data", qsys.Input, l.Kind == ADC)
	}
	for _, name := range n.Get("clock").Items() {
		l.Clocks = append(l.Clocks, r.use(name, "clock", qsys.Output, false))
	}
	for _, name := range n.Get("inverted_clock").Items() {
		l.InvertedClocks = append(l.InvertedClocks, r.use(name, "inverted_clock", qsys.Output, false))
	}
	l.DataClock, l.Convst, l.SCK, l.SDI = one("data_clock", qsys.Input), one("convst", qsys.Output), one("sck", qsys.Output), one("sdi", qsys.Output)
	if strobe := n.Get("strobe"); strobe.OK() {
		if l.Strobe = r.signals[strobe.Text()]; l.Strobe == nil || !slices.Contains(slices.Concat(l.Clocks, l.InvertedClocks), l.Strobe) {
			r.findings.Errorf(diag.Reference, strobe.At(), "`%s` is not one of the lane's clocks", strobe.Text()).WithFix("name a signal under `clock` or `inverted_clock`")
		}
	}
	return l
}

func codingOf(n *schema.Node) Coding {
	if n.OK() {
		return Coding(n.Text())
	}
	return OffsetBinary
}

// use finds the signal that a lane names under a key, and checks that it can do that job.
func (r *cardReader) use(name *schema.Node, key string, direction qsys.Direction, bus bool) *Signal {
	if !name.OK() || !r.root.Get("signals").OK() {
		return nil
	}
	s := r.signals[name.Text()]
	switch {
	case s == nil:
		r.findings.Errorf(diag.Reference, name.At(), "the card has no signal `%s`", name.Text()).Fix = diag.Suggest(name.Text(), r.root.Get("signals").Keys())
		return nil
	case !r.root.Get("signals").Get(s.Name).Sound() || s.Direction == "":
	case s.Direction != direction:
		r.findings.Errorf(diag.PinConflict, name.At(), "`%s` must be an %s of the FPGA to serve as `%s`", s.Name, direction, key).WithFix("check the signal's `direction`")
	case s.Held || r.roles[s] != "" && (r.roles[s] != key || bus && direction == qsys.Output):
		r.findings.Errorf(diag.PinConflict, name.At(), "`%s` is already driven or used in another way", s.Name).WithFix("give each signal one job")
	case bus != (len(s.Positions) > 1) && len(s.Positions) > 0:
		r.findings.Errorf(diag.ChannelWidth, name.At(), "`%s` has %s, which does not suit `%s`", s.Name, units.Plural(int64(len(s.Positions)), "bit"), key)
	}
	r.roles[s] = key
	return s
}
