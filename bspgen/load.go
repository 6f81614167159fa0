package bspgen

import (
	"maps"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/boardspec"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/schema"
	"github.com/bspgen/bspgen/validate"
)

// loader resolves the names in a board file. A name whose own entry is wrong maps to nil, so that
// its uses are not reported again.
type loader struct {
	*Board
	catalogue *Catalogue
	findings  diag.List
	slots     map[string]*Slot
	clocks    map[string]*Clock
	channels  map[string]*Channel
}

// Load reads a board file and reports every mistake that it can find. The board is nil if there is
// an error.
func (c *Catalogue) Load(file source.Path) (*Board, diag.List) {
	schema.Prepare(schema.Carrier, schema.Card)
	root, findings := schema.Load(file, schema.Board)
	if !root.OK() {
		return nil, findings
	}
	l := &loader{
		Board:     &Board{File: file, Name: root.Get("name").Text(), Voltages: map[*Connector]units.Voltage{}, node: root},
		catalogue: c, findings: findings, slots: map[string]*Slot{}, clocks: map[string]*Clock{}, channels: map[string]*Channel{},
	}
	if strings.Contains(l.Name, "error") {
		l.findings.Errorf(diag.BoardSpec, root.Get("name").At(), "the SDK's driver stops at a board name that contains `error`").WithFix("choose another name")
	}
	l.loadCarrier()
	l.loadVoltages()
	l.loadSlots()
	l.loadClocks()
	l.loadChannels()
	l.loadFlags()
	l.loadWorkload()
	if l.findings.Has(diag.Error) {
		return nil, l.findings
	}
	return l.Board, l.findings
}

// unknown reports a name that is not among the known ones.
func (l *loader) unknown(at diag.Pos, owner, kind, name string, known []string) {
	f := l.findings.Errorf(diag.Reference, at, "%s has no %s `%s`", owner, kind, name)
	if f.Fix = diag.Suggest(name, known); len(known) == 0 {
		f.WithFix("it has no %s at all", kind)
	}
}

func keys[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

func (l *loader) loadCarrier() {
	name, base := l.node.Get("carrier"), l.node.Get("base")
	if base.OK() {
		if l.Base = l.File.Dir().Join(base.Text()); !l.Base.Join(boardspec.FileName).IsFile() {
			l.findings.Errorf(diag.Reference, base.At(), "%s is not a BSP variant, as it holds no %s", l.Base, boardspec.FileName).
				WithFix("give the variant's folder, from the folder of this file")
		}
	}
	switch {
	case name.OK():
		file, failure := l.catalogue.Resolve(schema.Carrier, name.Text(), l.File.Dir(), name.At())
		if failure != nil {
			l.findings.Add(failure)
			return
		}
		carrier, findings := l.catalogue.LoadCarrier(file)
		l.Carrier, l.findings = carrier, append(l.findings, findings...)
	case name == nil && l.node.Sound() && (base == nil || l.node.Get("cards") != nil || l.node.Get("leds") != nil || l.node.Get("voltages") != nil):
		l.findings.Errorf(diag.Schema, l.node.At(), "the file needs the key `carrier`").
			WithFix("add `carrier`, and %s", diag.Suggest("", l.catalogue.Names(schema.Carrier)))
	}
}

func (l *loader) connector(name string, at diag.Pos) *Connector {
	connector := l.Carrier.Connectors[strings.ToLower(name)]
	if exact := l.Carrier.Connectors[name]; exact != nil {
		return exact
	}
	if connector == nil {
		l.unknown(at, "the "+l.Carrier.Name, "connector", name, keys(l.Carrier.Connectors))
	}
	return connector
}

func (l *loader) loadVoltages() {
	if l.Carrier == nil {
		return
	}
	for _, connector := range l.Carrier.Connectors {
		l.Voltages[connector] = connector.Voltage
	}
	for _, e := range l.node.Get("voltages").Entries() {
		connector, voltage := l.connector(e.Key, e.At), voltageOf(e.Value.Text())
		switch {
		case connector == nil || !e.Value.OK():
		case slices.Contains(connector.Voltages(), voltage):
			l.Voltages[connector] = voltage
		default:
			l.findings.Errorf(diag.PinVoltage, e.Value.At(), "`%s` cannot be set to %s", connector.Name, voltage).WithFix("use %s", oneOf(connector.Voltages()))
		}
	}
}

// oneOf words a choice of voltages.
func oneOf(voltages []units.Voltage) string {
	var words []string
	for _, v := range slices.Sorted(slices.Values(voltages)) {
		words = append(words, v.String())
	}
	return strings.Join(words, " or ")
}

func (l *loader) loadClocks() {
	for _, e := range l.node.Get("clocks").Entries() {
		rate := e.Value
		if rate.IsMap() {
			rate = rate.Get("frequency")
		}
		if l.clocks[e.Key] = nil; rate.OK() {
			clock := &Clock{Name: e.Key, Frequency: rate.Frequency(), External: e.Value.Get("source").Text() == "external", at: e.At, rateAt: rate.At()}
			l.clocks[e.Key], l.Clocks = clock, append(l.Clocks, clock)
		}
	}
}

func (l *loader) loadFlags() {
	for _, e := range l.node.Get("leds").Entries() {
		if l.Carrier == nil || !e.Value.OK() {
			continue
		}
		name := strings.NewReplacer("[", "", "]", "").Replace(e.Value.Text())
		flag := Flag{Name: e.Key, KernelReads: e.Key == "overflow", at: e.Value.At()}
		for known, ball := range l.Carrier.LEDs.Balls {
			if strings.EqualFold(known, name) {
				flag.Ball = ball
			}
		}
		switch {
		case flag.Ball == "":
			l.unknown(flag.at, "the "+l.Carrier.Name, "LED", name, keys(l.Carrier.LEDs.Balls))
		case len(l.Flags) > 0 && l.Flags[0].Ball == flag.Ball:
			l.findings.Errorf(diag.PinConflict, flag.at, "%s already shows `%s`", name, l.Flags[0].Name).WithFix("choose another LED")
		case !l.findings.Has(diag.Error) && !slices.ContainsFunc(l.Channels, flag.watches):
			l.findings.Errorf(diag.Reference, e.At, "no converter's channel can %s, so this LED would never light", e.Key).WithFix("remove it")
		}
		l.Flags = append(l.Flags, flag)
	}
}

func (f Flag) watches(c *Channel) bool { return c.End == Converter && c.KernelReads == f.KernelReads }

func (l *loader) loadWorkload() {
	workload, findings := validate.NewWorkload(l.node.Get("workload"), l.File.Dir())
	l.Workload, l.findings = workload, append(l.findings, findings...)
	// Validation checks the workload's channels against the files, but no files come of a board with errors.
	known := l.Base.IsZero() && len(l.channels) == len(l.node.Get("channels").Items()) && l.node.Sound()
	kernelReads := map[string]bool{}
	for id, c := range l.channels {
		kernelReads[id] = c.KernelReads
		known = known && (c.node.Get("from") == nil) != (c.node.Get("to") == nil)
	}
	if known && l.findings.Has(diag.Error) {
		l.findings.Add(workload.CheckChannels(keys(kernelReads), kernelReads)...)
	}
}
