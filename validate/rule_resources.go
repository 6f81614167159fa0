package validate

import (
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkResources finds a design that needs more RAM blocks or PLLs than the device has.
func (c *check) checkResources() {
	ram := c.Facts.RAM
	if part := c.design.Device; part != "" && c.design.Project != nil && !strings.HasPrefix(strings.ToUpper(part), strings.ToUpper(c.Facts.Device)) {
		c.findings.Errorf(diag.Reference, c.design.DeviceAt, "the project is for the device %s, but the %s has a %s", part, c.Facts.Carrier, c.Facts.Device).
			WithFix("use the carrier that this BSP was made for")
	}
	blocks, largest := ram.Shell, int64(0)
	var largestAt diag.Pos
	var plls []*netlist.Instance
	for _, in := range c.design.Instances {
		if isPLL(in) {
			plls = append(plls, in)
		}
		if in.IsFIFO() {
			depth, _ := in.Int("FIFO_DEPTH")
			n := ram.Kind.BlocksFor(min(max(depth, 0), maxRatio), int64(min(in.Interface("in").Stream.Width, 1<<20)))
			if blocks += n; n > largest {
				largest, largestAt = n, in.Parameters["FIFO_DEPTH"].At
			}
		}
	}
	if blocks > ram.Blocks {
		c.findings.Errorf(diag.Resources, largestAt, "the board needs %s %s blocks, but the device has %s", units.Count(blocks), ram.Kind, units.Count(ram.Blocks)).
			WithDetail("this FIFO takes %s and the vendor's shell %s, and the kernels need some too", units.Count(largest), units.Count(ram.Shell)).
			WithFix("use a shallower FIFO; `bspgen size` gives the least depth that works")
	} else if spec := c.design.Spec; spec != nil && spec.Used.RAMs.Value > ram.Blocks {
		c.findings.Errorf(diag.Resources, spec.Used.RAMs.At, "the board is said to use %s %s blocks, but the device has %s", units.Count(spec.Used.RAMs.Value), ram.Kind, units.Count(ram.Blocks)).
			WithFix("correct the figure, or check that this is the right carrier")
	}
	switch free := c.Facts.PLLs - c.Facts.ShellPLLs; {
	case c.Facts.PLLs == 0 && len(plls) > 0:
		c.notChecked("the number of PLLs, which is not known for this device")
	case len(plls) > 0 && int64(len(plls)) > free:
		c.findings.Errorf(diag.Resources, plls[max(free, 0)].At, "the board needs %s and the vendor's shell %d, but the device has %d", units.Plural(int64(len(plls)), "PLL"), c.Facts.ShellPLLs, c.Facts.PLLs).
			WithFix("choose rates that divide one common frequency, so that they share a PLL")
	}
}
