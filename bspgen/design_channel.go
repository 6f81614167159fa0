package bspgen

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"path"
	"slices"

	"github.com/bspgen/bspgen/internal/boardspec"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate/netlist"
)

// stage is an instance on a channel: the streams by which a beat enters and leaves it.
type stage struct{ in, out string }

func stageOf(m *qsys.PlanModule) stage { return stage{m.Port("in"), m.Port("out")} }

// addChannel lays out one channel.
//
//	ADC:    adc, blocks, packer, FIFO, gate
//	DAC:    FIFO, unpacker, blocks, dac
//	status: counters, FIFO, latest
func (d *design) addChannel(c *Channel) {
	var stages []stage
	switch {
	case c.End == Counters:
		stages = []stage{{out: d.status.stream(c)}, d.addFIFO(c), d.addKernelStage(c, "latest", templates.KindLatest)}
	case c.End == Converter && c.KernelReads:
		stages = slices.Concat([]stage{d.addADC(c)}, d.addBlocks(c), []stage{d.addPacker(c), d.addFIFO(c), d.addKernelStage(c, "gate", templates.KindGate)})
	case c.End == Converter:
		stages = slices.Concat([]stage{d.addFIFO(c)}, d.addUnpacker(c), d.addBlocks(c), []stage{d.addDAC(c)})
	case c.KernelReads:
		stages = append(d.addBlocks(c), d.addFIFO(c))
	default:
		stages = append([]stage{d.addFIFO(c)}, d.addBlocks(c)...)
	}
	for i := 1; i < len(stages); i++ {
		d.io.Connect(qsys.TypeStream, stages[i-1].out, stages[i].in)
	}
	near, far := stages[len(stages)-1].out, stages[0].in
	if !c.KernelReads {
		near, far = far, near
	}
	d.export(qsys.PlanExport{Name: c.ID, Internal: near, Type: qsys.TypeStream, Start: c.KernelReads}, c.origin())
	d.entries = append(d.entries, boardspec.PlanChannel{Instance: netlist.Subsystem, ID: c.ID, KernelReads: c.KernelReads, Width: c.Width})
	if c.End == External {
		d.export(qsys.PlanExport{Name: c.ID + "_ext", Internal: far, Type: qsys.TypeStream, Start: !c.KernelReads}, c.origin(), c.externalPorts()...)
	}
}

// externalPorts lists the ports of an external end, by role.
func (c *Channel) externalPorts() []topPort {
	stream := templates.Source("", "").Ports
	var ports []topPort
	purpose := fmt.Sprintf("your logic at the far end of `%s`, on the clock `%s`", c.ID, c.Clock.Name)
	if len(c.Blocks) > 0 {
		end := c.Blocks[len(c.Blocks)-1].Out
		if c.KernelReads {
			end = c.Blocks[0].In
		}
		for _, port := range end.Ports {
			ports = append(ports, topPort{Name: port.Role, Direction: port.Direction, Width: int64(port.Width), Purpose: purpose})
		}
		return ports
	}
	if c.KernelReads {
		stream = templates.Sink("", "").Ports
	}
	for _, port := range stream {
		ports = append(ports, topPort{Name: port.Role, Direction: port.Direction, Width: 1, Purpose: purpose})
	}
	ports[0].Width = c.Width
	return ports
}

func (d *design) addFIFO(c *Channel) stage {
	fifo := d.addStock(c.ID+"_fifo", qsys.KindDualClockFIFO, c.origin()).
		SetInt("SYMBOLS_PER_BEAT", c.Width/8).SetInt("BITS_PER_SYMBOL", 8).SetInt("FIFO_DEPTH", c.Depth).
		SetInt("WR_SYNC_DEPTH", c.SyncStages).SetInt("RD_SYNC_DEPTH", c.SyncStages).Set("ENABLE_EXPLICIT_MAXCHANNEL", "false")
	for _, unused := range []string{"CHANNEL_WIDTH", "ERROR_WIDTH", "USE_PACKETS", "USE_IN_FILL_LEVEL", "USE_OUT_FILL_LEVEL", "EXPLICIT_MAXCHANNEL"} {
		fifo.SetInt(unused, 0)
	}
	d.origins[fifo.Name+"/FIFO_DEPTH"], d.origins[fifo.Name+"/SYMBOLS_PER_BEAT"] = c.node.Get("fifo").Get("depth").At(), c.node.Get("width").At()
	in, out := d.domains[c.Clock], &d.kernel
	if !c.KernelReads {
		in, out = out, in
	}
	d.drive(fifo.Port("in_clk"), fifo.Port("in_clk_reset"), in)
	d.drive(fifo.Port("out_clk"), fifo.Port("out_clk_reset"), out)

	// An estimate: two beats of registers, and each pointer with its Gray code and synchroniser.
	registers := 2*c.Width + 2*int64(bits.Len64(uint64(c.Depth)))*(c.SyncStages+2)
	d.used.FFs += registers
	d.used.ALMs += registers / 2
	d.used.RAMs += d.shell.ram.BlocksFor(c.Depth, c.Width)
	return stageOf(fifo)
}

func (d *design) addKernelStage(c *Channel, name, kind string) stage {
	return stageOf(d.addOwn(c.ID+"_"+name, kind, c.origin(), &d.kernel).SetInt("WIDTH", c.Width))
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// symbolBits is the symbol size of a block's stream next to one of ours, as Qsys joins only equal sizes.
func (c *Channel) symbolBits(upstream bool) int64 {
	switch {
	case len(c.Blocks) == 0:
		return 8
	case upstream:
		return int64(c.Blocks[0].In.SymbolBits.Value)
	}
	return int64(c.Blocks[len(c.Blocks)-1].Out.SymbolBits.Value)
}

func (d *design) addConverter(c *Channel, name, kind string) *qsys.PlanModule {
	m := d.addOwn(c.ID+"_"+name, kind, c.origin(), d.domains[c.Clock]).
		SetInt("LANES", int64(len(c.Lanes))).SetInt("BITS", c.Lanes[0].Bits()).SetInt("SLOT", 8*c.SlotBytes()).
		SetInt("PIN_SIGNED", flag(c.Lanes[0].Coding == TwosComplement)).SetInt("SIGNED", flag(c.Coding == TwosComplement)).
		SetInt("SYMBOL_BITS", c.symbolBits(c.KernelReads))
	d.origins[m.Name] = c.ends().At()
	return m
}

func (d *design) addADC(c *Channel) stage {
	samples := d.pins.connect(c)
	if c.Lanes[0].Kind == LTC2308 {
		timing, _ := c.serialTiming() // loading has checked it
		serial := d.addOwn(c.ID+"_serial", templates.KindLTC2308, c.origin(), d.domains[c.Clock]).
			SetInt("LANES", int64(len(c.Lanes))).SetInt("INPUTS", c.serialInputs()).SetInt("WAIT", timing.wait).SetInt("CYCLES", timing.cycles)
		d.io.Connect(qsys.TypeConduit, samples, serial.Port("serial"))
		samples = serial.Port("samples")
	}
	adc := d.addConverter(c, "adc", templates.KindADC).SetInt("RAMP", flag(c.Ramp))
	if c.Ramp {
		d.origins[adc.Name+"/RAMP"] = c.node.Get("pattern").At()
	}
	d.io.Connect(qsys.TypeConduit, samples, adc.Port("samples"))
	return stageOf(adc)
}

func (d *design) addDAC(c *Channel) stage {
	edges := c.Prefill * c.Ratio()
	for _, b := range c.Blocks {
		edges = units.MulDiv(edges, b.Timing.Out, b.Timing.In)
	}
	if edges >= 1<<31 {
		d.findings.Errorf(diag.Limit, c.node.Get("prefill").At(), "the prefill lasts more than the limit of 2^31 sample clocks").WithFix("lower it")
	}
	dac := d.addConverter(c, "dac", templates.KindDAC).SetInt("PREFILL", edges)
	d.io.Connect(qsys.TypeConduit, dac.Port("samples"), d.pins.connect(c))
	d.status.watch(c, dac)
	return stageOf(dac)
}

func (d *design) addGear(c *Channel, name, kind string) *qsys.PlanModule {
	m := d.addOwn(c.ID+"_"+name, kind, c.origin(), d.domains[c.Clock]).
		SetInt("WIDTH", c.sampleWidth()).SetInt("RATIO", c.Ratio()).SetInt("SYMBOL_BITS", c.symbolBits(!c.KernelReads))
	d.origins[m.Name] = c.node.Get("width").At()
	return m
}

// addPacker adds a packer even for one sample a beat, as it is also where losses are seen.
func (d *design) addPacker(c *Channel) stage {
	packer := d.addGear(c, "packer", templates.KindPacker)
	d.status.watch(c, packer)
	return stageOf(packer)
}

func (d *design) addUnpacker(c *Channel) []stage {
	if c.Ratio() == 1 && c.symbolBits(true) == 8 {
		return nil
	}
	return []stage{stageOf(d.addGear(c, "unpacker", templates.KindUnpacker))}
}

func (c *Channel) blockName(i int) string { return fmt.Sprintf("%s_block%d", c.ID, i+1) }

func (d *design) addBlocks(c *Channel) []stage {
	var stages []stage
	for i, b := range c.Blocks {
		d.claim(c.blockName(i), c.origin())
		m := d.io.Add(c.blockName(i), b.Component.Kind, cmp.Or(b.Component.Version, "1.0"))
		m.Settings, d.origins[m.Name] = b.Settings, b.node.At()
		for _, e := range b.node.Get("parameters").Entries() {
			d.origins[m.Name+"/"+e.Key] = e.Value.At()
		}
		for _, port := range b.Component.Interfaces {
			if port.Type == qsys.TypeClock && !port.Start {
				d.io.Connect(port.Type, d.domains[c.Clock].clock, m.Port(port.Name))
			} else if port.Type == qsys.TypeReset && !port.Start {
				d.io.Connect(port.Type, d.domains[c.Clock].reset, m.Port(port.Name))
			}
		}
		stages = append(stages, stage{m.Port(b.In.Name), m.Port(b.Out.Name)})
	}
	return stages
}

// dir is where a variant keeps the block's files.
func (b *Block) dir() string { return path.Join("ip", b.Component.Kind) }

// copyBlocks adds the files of the user's components, so that the variant is whole.
func (d *design) copyBlocks(files map[string][]byte) {
	for _, c := range d.Channels {
		for _, b := range c.Blocks {
			for _, name := range append([]string{b.File.Base()}, b.Component.Files...) {
				text, failure := b.File.Dir().Join(name).Bytes()
				target := path.Join(b.dir(), name)
				if other, copied := files[target]; failure == nil && copied && !bytes.Equal(other, text) {
					failure = diag.Errorf(diag.Reference, b.node.At(), "another component is also named `%s`", b.Component.Kind).WithFix("give each component its own NAME")
				}
				if files[target] = text; failure != nil {
					d.findings.Add(failure)
				}
			}
		}
	}
}
