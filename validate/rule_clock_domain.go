//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"fmt"
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkClockDomains finds a stream that changes clock on a bare connection, that reaches the
// kernel on another clock, or that has no clock.
func checkClockDomains(s *structure) {
	s.eachBoundChannel(func(c *netlist.Channel, _ *netlist.Interface) {
		// A run is a stretch of the path that must have one clock. A stage with two starts another.
		var run []*netlist.Interface
		wanted := s.KernelClock
		for _, hop := range c.Path {
			run = append(run, hop.Near)
			if hop.Far != nil && hop.Far.ClockInput() != hop.Near.ClockInput() {
				s.checkClockRun(c, run, wanted)
				s.checkReference(c, hop.Far.Clock)
				run, wanted = []*netlist.Interface{hop.Far}, nil
			}
		}
		for _, conduit := range converterConduits(c) {
			if conduit.Peer != nil {
				run = append(run, conduit.Peer)
			}
		}
		s.checkClockRun(c, run, wanted)
		s.checkExternalEnd(c)
	})
	s.eachStream(func(source, sink *netlist.Interface) {
		if source.Clock == nil || sink.Clock == nil || source.Clock == sink.Clock || s.channelOf[source] != nil && s.channelOf[sink] != nil {
			return
		}
		wrong, right := sink, source
		if isOddOneOut(source) || source.Owner.IsDualClockFIFO() && !isOddOneOut(sink) {
			wrong, right = source, sink
		}
		s.wrongClock(wrong, right.Clock, "the stream from `%s` to `%s` changes clock, from %s to %s", source, sink, clockName(source.Clock), clockName(sink.Clock)).
			WithRelated(right.BlameClock(right.Clock), "the other end's clock").WithRelated(sink.Links[0].Here, "the stream")
	})
	s.eachInterface(func(i *netlist.Interface) {
		if input := i.ClockInput(); input != nil && i.Stream != nil && i.Clock == nil {
			if open := input.Undriven(); open != nil {
				s.Errorf(diag.ClockDomain, open.Owner.At, "nothing drives `%s`, which is the clock of a stream", open).
					WithFix("connect it to a clock output, or export it from the top system")
			}
		}
	})
}

// checkExternalEnd finds a generated channel whose exported end has left the clock that the user's
// logic is given. Each clock has its own reset, which shows the one that was meant.
func (s *structure) checkExternalEnd(c *netlist.Channel) {
	end := c.Path[len(c.Path)-1].Far
	if end == nil || end.Export == "" || end.Clock == nil || end.ResetInput() == nil || !netlist.IsGenerated(c.Entry.Name.Value) {
		return
	}
	for _, link := range end.ResetInput().Links {
		if meant := link.Other.Clock; meant != nil && meant != end.Clock && meant != s.KernelClock {
			s.wrongClock(end, meant, "on the channel `%s`, `%s` is on %s, but its reset and your logic are on %s", c.ID, end, clockName(end.Clock), clockName(meant)).
				WithRelated(link.At, "its reset")
		}
	}
}

// checkReference finds a channel's clock that a PLL makes from another clock than it was set up for.
func (s *structure) checkReference(c *netlist.Channel, clock *netlist.Clock) {
	if clock == nil || clock == s.KernelClock || clock.Root == nil || !clock.Root.Described {
		return
	}
	pll := clock.Root.Owner
	input, stated := pll.Interface("refclk"), pll.Parameters["gui_reference_clock_frequency"]
	reference, err := units.ParseFrequency(stated.Value + " MHz")
	switch {
	case input == nil:
	case input.Clock == nil:
		if open := input.Undriven(); open != nil {
			s.Errorf(diag.ClockDomain, open.Owner.At, "nothing drives `%s`, from which the clock of `%s` is made", open, c.ID).
				WithFix("connect it to the board's oscillator")
		}
	case input.Clock == s.KernelClock:
		s.Errorf(diag.ClockDomain, input.BlameReference(), "`%s` makes a channel's clock from the kernel's, which changes with every compile", pll.Path).
			WithFix("drive `%s` from the board's oscillator", input)
	case err == nil && input.Clock.Rate > 0 && input.Clock.Rate != reference:
		s.Errorf(diag.ClockRange, stated.At, "`%s` is set for a reference of %s, but is given %s", pll.Path, reference, input.Clock.Rate).
			WithRelated(input.BlameReference(), "its reference comes from here").WithFix("set its reference to %s", input.Clock.Rate)
	}
}

// isOddOneOut reports whether the stage that holds i also disagrees with its other neighbour.
func isOddOneOut(i *netlist.Interface) bool {
	far := i.Beyond()
	return far != nil && far.Clock == i.Clock && far.Peer != nil && far.Peer.Clock == i.Peer.Clock
}

// checkClockRun blames the stages that are not on the kernel's clock or, if that is nil, on that of most.
func (s *structure) checkClockRun(c *netlist.Channel, run []*netlist.Interface, kernel *netlist.Clock) {
	run = slices.DeleteFunc(run, func(i *netlist.Interface) bool {
		if i.Stream != nil && i.ClockName.Name == "" {
			s.NotChecked = append(s.NotChecked, fmt.Sprintf("the clock of `%s` on the channel `%s`, as it has no associatedClock", i, c.ID))
		}
		return i.Clock == nil
	})
	if len(run) == 0 {
		return
	}
	wanted, whose := kernel, "the kernel is"
	if kernel == nil {
		// If two tie, the converter's end is right, unless it has strayed onto the kernel's clock.
		if run[len(run)-1].Clock != s.KernelClock {
			slices.Reverse(run)
		}
		wanted, whose = commonest(run, func(i *netlist.Interface) *netlist.Clock { return i.Clock }), "the stages joined to it are"
	}
	right := slices.IndexFunc(run, func(i *netlist.Interface) bool { return i.Clock == wanted })
	for _, i := range run {
		if i.Clock == wanted {
			continue
		}
		f := s.wrongClock(i, wanted, "on the channel `%s`, `%s` is on %s, but %s on %s", c.ID, i, clockName(i.Clock), whose, clockName(wanted))
		if right >= 0 {
			f.WithRelated(run[right].BlameClock(wanted), "`%s` gets its clock here", run[right])
		}
		if kernel != nil {
			f.WithRelated(s.Spec.Clock.At, "the kernel's clock")
			if right < 0 && s.entryLevel() == diag.Warning {
				f.Severity = diag.Warning
			}
		}
	}
}

func (s *structure) wrongClock(i *netlist.Interface, wanted *netlist.Clock, format string, args ...any) *diag.Finding {
	f := s.Errorf(diag.ClockDomain, i.BlameClock(wanted), format, args...).
		WithFix("drive `%s` from `%s`, or put a dual-clock FIFO between the two clocks", i.ClockInput(), wanted.Name)
	if s.mayPassOn(i.Clock, wanted) || s.mayPassOn(wanted, i.Clock) {
		f.Severity = diag.Warning
		f.WithDetail("an unresolved component stands between the two clocks, and may only pass one on")
	}
	return f
}

// mayPassOn reports whether out comes from an unresolved instance that takes in. The kernel's
// clock always comes from a PLL.
func (s *structure) mayPassOn(out, in *netlist.Clock) bool {
	return out != s.KernelClock && out.Root != nil && !out.Root.Described && out.Root.Owner != s.Shell &&
		slices.ContainsFunc(out.Root.Owner.Interfaces, func(i *netlist.Interface) bool {
			return i.Type == qsys.TypeClock && !i.Start && i.Clock == in
		})
}

func clockName(c *netlist.Clock) string {
	if c.Rate == 0 {
		return "`" + c.Name + "`"
	}
	return fmt.Sprintf("`%s` (%s)", c.Name, c.Rate)
}
