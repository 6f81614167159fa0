package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/pll"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkClockRanges finds a rate that a PLL, a converter or a FIFO's RAM cannot run at. It leaves
// each PLL's clocks at the rates obtained.
func (c *check) checkClockRanges() {
	var plls []*netlist.Instance
	for _, ch := range c.design.Channels {
		for _, hop := range ch.Path {
			if far := hop.Far; far != nil && far.Clock != nil && far.Clock.Root != nil && isPLL(far.Clock.Root.Owner) && !slices.Contains(plls, far.Clock.Root.Owner) {
				plls = append(plls, far.Clock.Root.Owner)
			}
		}
	}
	unreachable := map[*netlist.Clock]bool{}
	for _, in := range plls {
		c.checkPLL(in, unreachable)
	}
	for _, ch := range c.design.Channels {
		if len(ch.Path) == 0 {
			continue
		}
		end := ch.Path[len(ch.Path)-1].Near.Clock
		for _, converter := range c.Facts.Converters[ch.ID] {
			switch {
			case end == nil || unreachable[end]:
			case end.Rate == 0:
				c.notChecked("the rate of the %s on `%s`, which the files do not state", converter.Name, ch.ID)
			case !converter.Rate.Holds(end.Rate):
				c.findings.Errorf(diag.ClockRange, end.RateAt, "the %s on `%s` cannot run from a clock of %s", converter.Name, ch.ID, end.Rate).
					WithFix("give it a clock of %s", converter.Rate)
			}
		}
		for _, hop := range ch.Path {
			if limit := c.Facts.RAM.MaxRate; limit > 0 && hop.Instance.IsDualClockFIFO() && hop.Far != nil && hop.Far.Clock != nil && hop.Far.Clock.Rate > limit && !unreachable[hop.Far.Clock] {
				c.findings.Errorf(diag.ClockRange, hop.Far.Clock.RateAt, "the FIFO of `%s` would run at %s, but the device's %s blocks stop at %s", ch.ID, hop.Far.Clock.Rate, c.Facts.RAM.Kind, limit).
					WithFix("use wider beats on a slower clock")
			}
		}
	}
}

func (c *check) checkKernelClock(r units.FrequencyRange, at diag.Pos) {
	if c.Facts != nil && c.Facts.RAM.MaxRate > 0 && r.Max > c.Facts.RAM.MaxRate && len(c.design.Channels) > 0 {
		c.findings.Errorf(diag.ClockRange, at, "the kernel's side of each FIFO would run at %s, but the device's %s blocks stop at %s", r.Max, c.Facts.RAM.Kind, c.Facts.RAM.MaxRate).
			WithFix("use a kernel clock that this device can reach, such as %s", c.Facts.KernelClock)
	}
}

func isPLL(in *netlist.Instance) bool {
	return slices.Contains([]string{"altera_pll", "altera_iopll", "altpll"}, in.Kind)
}

func (c *check) checkPLL(in *netlist.Instance, unreachable map[*netlist.Clock]bool) {
	stated, err := units.ParseFrequency(in.Parameters["gui_reference_clock_frequency"].Value + " MHz")
	reference := stated
	if input := in.Interface("refclk"); input != nil && input.Clock != nil {
		reference = cmp.Or(input.Clock.Rate, stated)
	}
	byHand, _ := in.Int("gui_en_adv_params")
	if err == nil && reference != stated {
		c.findings.Errorf(diag.ClockRange, in.Parameters["gui_reference_clock_frequency"].At, "`%s` is set for a reference of %s, but is given %s", in.Path, stated, reference).
			WithFix("set its reference to %s", reference)
		return
	}
	if c.Facts.PLL == nil || err != nil || byHand != 0 || strings.HasPrefix(in.Parameters["gui_pll_mode"].Value, "Fractional") {
		c.notChecked("whether `%s` can make its rates exactly", in.Path)
		return
	}
	var clocks []*netlist.Clock
	var wanted []units.Frequency
	for _, i := range in.Interfaces {
		if i.Type == qsys.TypeClock && i.Start && i.Clock != nil && i.Clock.Rate > 0 && i.Clock.Rate <= units.MaxFrequency {
			clocks, wanted = append(clocks, i.Clock), append(wanted, i.Clock.Rate)
		}
	}
	setting := c.Facts.PLL.Solve(reference, wanted...)
	for i, clock := range clocks {
		got := setting.Rates[i]
		switch {
		case float64(max(got-clock.Rate, clock.Rate-got)) > pll.Tolerance*float64(clock.Rate):
			unreachable[clock] = true
			c.findings.Errorf(diag.ClockRange, clock.RateAt, "the PLL cannot make %s from %s", clock.Rate, reference).
				WithFix("use a rate of %s, or bring the clock in with `source: external`", c.Facts.PLL.Range())
		case got != clock.Rate:
			c.findings.Notef(diag.ClockRange, clock.RateAt, "the PLL makes %s, the nearest that it can to %s; the simulation uses that rate", got, clock.Rate)
			clock.Rate = got
		}
	}
}
