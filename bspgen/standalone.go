package bspgen

import (
	"fmt"
	"slices"

	"github.com/bspgen/bspgen/internal/boardspec"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate/netlist"
)

func (c *Carrier) shell() shell {
	return shell{family: c.Family, device: c.facts.Device, reference: c.Oscillator.Frequency, ram: c.facts.RAM.Kind}
}

// standalone generates a variant with no base, in which the vendor's shell is only named.
func (b *Board) standalone() (*Variant, diag.List) {
	d := newDesign(b, b.Carrier.shell())
	v := newVariant(d)
	spec := b.Carrier.spec
	spec.Name, spec.Channels = b.Name, d.entries
	spec.Used.ALMs += d.used.ALMs
	spec.Used.FFs += d.used.FFs
	spec.Used.RAMs += d.used.RAMs
	v.add(boardspec.FileName, spec.XML())
	steps := []string{"This folder lacks the vendor's shell. Set `base:` in the board file to your vendor's BSP variant and generate again, which does all of the steps below that can be done for you."}
	ports := d.ports
	switch {
	case spec.QsysFile == systemFile:
		v.add(systemFile, d.topSystem().XML())
		steps = append(steps,
			"Or copy `bspgen_io.qsys` and `ip/` into a copy of that variant, and give its `system.qsys` the instance, connections and exports of `bspgen_io` that `system.qsys` has here.",
			"Add the ports below to its `top.v`, and connect them to `the_system`.")
	case !d.empty():
		steps, ports = append(steps, handWiringSteps...), d.allPorts()
	}
	v.add(readmeFile, d.readme(append(steps, projectSteps...), ports))
	return v, d.findings
}

// Steps for the README of a variant that cannot be compiled as it stands.
var (
	handWiringSteps = []string{
		"Build the subsystem with `qsys-script --script=bspgen_io.tcl --quartus-project=<project>`, with `ip/` on the search path.",
		"Instantiate `bspgen_io` in the BSP's HDL beside `kernel_system`, and wire the ports below. On Arria 10 they also pass through `freeze_wrapper.v`, and the base revision must be rebuilt.",
	}
	projectSteps = []string{
		"Add `source bspgen_pins.qsf` to the project's `.qsf`, and `bspgen_io.sdc` as its last `SDC_FILE`.",
		"Copy the `<channels>` of `board_spec.xml` into the vendor's file, after any that it has, and raise its `used_resources`.",
	}
)

// topSystem is system.qsys with the vendor's two modules and the subsystem.
func (d *design) topSystem() *qsys.Plan {
	top := &qsys.Plan{Name: "system", Device: d.shell.device, Family: d.shell.family, Version: ipVersion}
	vendor := top.Add(d.Carrier.spec.Shell, d.Carrier.shellKind, "1.0")
	oscillator := top.Add("ext_clk_50", "clock_source", ipVersion).SetInt("clockFrequency", int64(d.shell.reference)).
		Set("clockFrequencyKnown", "true").SetInt("inputClockFrequency", 0).Set("resetSynchronousEdges", "NONE")
	top.Exports = []qsys.PlanExport{
		{Name: "clk_50", Internal: oscillator.Port("clk_in"), Type: qsys.TypeClock},
		{Name: "reset_50", Internal: oscillator.Port("clk_in_reset"), Type: qsys.TypeReset},
	}
	top.Connect(qsys.TypeClock, oscillator.Port("clk"), vendor.Port("config_clk"))
	top.Connect(qsys.TypeClock, oscillator.Port("clk"), vendor.Port("kernel_pll_refclk"))
	top.Connect(qsys.TypeReset, oscillator.Port("clk_reset"), vendor.Port("global_reset"))
	d.attach(top, vendor.Port("kernel_clk"), vendor.Port("kernel_reset"), oscillator.Port("clk"), oscillator.Port("clk_reset"))
	return top
}

// attach adds the subsystem to a top system, given the interfaces that drive it.
func (d *design) attach(top *qsys.Plan, kernelClock, kernelReset, boardClock, boardReset string) {
	if d.empty() {
		return
	}
	io := top.Add(netlist.Subsystem, netlist.Subsystem, "1.0")
	top.Connect(qsys.TypeClock, kernelClock, io.Port(kernelClockInput))
	top.Connect(qsys.TypeReset, kernelReset, io.Port(kernelResetInput))
	top.Connect(qsys.TypeReset, boardReset, io.Port(boardResetInput))
	if d.hasPLL {
		top.Connect(qsys.TypeClock, boardClock, io.Port(boardClockInput))
	}
	top.Exports = append(top.Exports, d.exports...)
}

// allPorts lists every port of the subsystem, for a BSP in which it is wired by hand.
func (d *design) allPorts() []topPort {
	input := func(name, purpose string) topPort {
		return topPort{Name: name, Direction: qsys.Input, Width: 1, Purpose: purpose}
	}
	ports := []topPort{
		input(kernelClockInput+"_clk", "the kernel's clock"), input(kernelResetInput+"_reset_n", "the kernel's reset, active low"),
		input(boardResetInput+"_reset_n", "the board's reset, active low"),
	}
	if d.hasPLL {
		ports = append(ports, input(boardClockInput+"_clk", fmt.Sprintf("the oscillator of %s", d.shell.reference)))
	}
	for _, c := range d.Channels {
		stream := templates.Sink(c.ID, "")
		if c.KernelReads {
			stream = templates.Source(c.ID, "")
		}
		for _, port := range stream.Ports {
			width := int64(1)
			if port.Role == "data" {
				width = c.Width
			}
			ports = append(ports, topPort{Name: port.Name, Direction: port.Direction, Width: width, Purpose: fmt.Sprintf("`%s` of `kernel_system`", port.Name)})
		}
	}
	return append(ports, d.ports...)
}

// readme writes the variant's README. The steps are Markdown.
func (d *design) readme(steps []string, ports []topPort) []byte {
	var setup []string
	for _, slot := range d.Slots {
		for _, connector := range slot.Connectors {
			setup = append(setup, fmt.Sprintf("The %s goes on %s.", slot.Card.Name, connector.Name))
			if jumper := connector.Jumper[d.Voltages[connector]]; jumper != "" {
				setup = append(setup, fmt.Sprintf("Put the carrier's %s, for %s I/O on %s.", jumper, d.Voltages[connector], connector.Name))
			}
			for _, supply := range slot.Card.Supplies {
				if jumper := connector.Supplies[supply]; jumper != "" {
					setup = append(setup, fmt.Sprintf("Put the carrier's %s, as the card needs %s.", jumper, supply))
				}
			}
		}
		setup = slices.Concat(setup, slot.Card.Setup)
	}
	return templates.Render("README.md", struct {
		*Board
		Setup, Steps []string
		Ports        []topPort
	}{d.Board, setup, steps, ports})
}
