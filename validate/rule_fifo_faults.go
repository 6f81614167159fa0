package validate

import (
	"fmt"
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

// checkFIFOFaults reports each board channel that loses or misses beats, at its worst kernel clock.
func (c *check) checkFIFOFaults(m *model, runs []*run) {
	owners := m.owners()
	behindHang := behindHangs(runs)
	for i, ch := range m.channels {
		if !ch.urgent() || owners[i] == nil || behindHang[i] {
			continue
		}
		var worst *run
		var most int64
		for _, r := range runs {
			if r.result != nil && r.result.Channels[i].Lost+r.result.Channels[i].Starved > most {
				worst, most = r, r.result.Channels[i].Lost+r.result.Channels[i].Starved
			}
		}
		if worst == nil {
			c.checkUnreachedFaults(m, i, owners[i], runs[0])
			continue
		}
		edge, clock := m.faultTime(worst, i)
		f := c.faultOn(ch, "`%s` loses %s, the first at %s", ch.name, units.Plural(most, "beat"), clock.Time(edge))
		if ch.port.direction == sim.Out {
			f.Message = fmt.Sprintf("`%s` is starved for %s, the first at %s", ch.name, units.Plural(most, "sample"), clock.Time(edge))
		}
		f.WithDetail("%s", c.describePause(m, i, owners[i]))
		if len(runs) > 1 {
			f.WithDetail("this is at a kernel clock of %s", worst.system.Clock)
		}
		c.cure(f, m, i, owners[i], worst)
	}
}

// behindHangs marks the channels of the networks that hang. Their FIFOs fill as part of the hang.
func behindHangs(runs []*run) map[int]bool {
	behind := map[int]bool{}
	for _, r := range runs {
		if !r.hung() {
			continue
		}
		for _, network := range sim.Networks(r.system) {
			if slices.ContainsFunc(r.result.Hang.Stuck, func(s sim.Stuck) bool { return slices.Contains(network, s.Kernel) }) {
				for _, k := range network {
					for _, use := range r.system.Kernels[k].Channels {
						behind[use.Channel] = true
					}
				}
			}
		}
	}
	return behind
}

func (c *check) faultOn(ch *modelChannel, format string, args ...any) *diag.Finding {
	if ch.port.direction == sim.Out {
		return c.findings.Errorf(diag.FIFOUnderflow, ch.at, format, args...)
	}
	return c.findings.Errorf(diag.FIFOOverflow, ch.at, format, args...)
}

// outrunsKernel reports whether a channel moves more than a beat for each kernel cycle, where the
// length of the workload cannot excuse that. Draining cannot keep such a converter's FIFO empty, so
// it is full and has holes before the first launch.
func (c *check) outrunsKernel(ch *modelChannel, idle bool) bool {
	return ch.urgent() && (ch.port.drain || idle) && ch.port.beatRate(c.clocks[0]) > float64(c.clocks[0])
}

// checkUnreachedFaults finds the faults that the hardware has although the run was too short to meet them.
func (c *check) checkUnreachedFaults(m *model, channel int, owner *modelKernel, first *run) {
	ch, pause := m.channels[channel], c.board.Channels[channel].Pause
	slowest := c.clocks[0]
	switch {
	case ch.port.converter && first.sound() && first.result != nil && first.result.Channels[channel].Beats == 0:
		c.findings.Notef(diag.ChannelUnused, owner.at, "`%s` moves no beat on `%s` in this workload, so nothing is known of its flow", owner.Name, ch.name).
			WithFix("check the kernel's `args`")
	case c.outrunsKernel(ch, m.idle):
		c.faultOn(ch, "`%s` needs %s beats a second, more than a kernel clock of %s can move", ch.name, units.Count(int64(ch.port.beatRate(slowest))), slowest).
			WithFix("double the `width`, so that a beat holds twice the samples")
	case ch.port.drain && c.try(idealKernel(ch.port, slowest, 0), sim.Options{StopAtFault: true, Budget: trialWork}).faulty():
		c.faultOn(ch, "the FIFO of `%s` is too shallow to run at full rate, so even a short block can have holes", ch.name).WithFix("use a depth of 32 or more")
	case pause != nil && owner.Stall.For > units.Duration(*pause) && owner.Launches == 1:
		c.faultOn(ch, "a memory stall of %s in `%s` is longer than the %s that the FIFO of `%s` covers", owner.Stall.For, owner.Name, pause, ch.name).
			WithDetail("the launch that was run ends before its first stall, but a real stall can come at any time").
			WithFix("make the FIFO deeper")
	}
}

func (c *check) describePause(m *model, channel int, owner *modelKernel) string {
	ch, pause := m.channels[channel], c.board.Channels[channel].Pause
	rate := units.Frequency(ch.port.beatRate(c.clocks[0]))
	var text string
	switch {
	case pause == nil:
		text = fmt.Sprintf("beats come at %s", rate)
	case *pause == 0 && rate > c.clocks[0]:
		text = fmt.Sprintf("beats come at %s, and a kernel moves at most one in each cycle of %s", rate, c.clocks[0])
	case *pause == 0:
		text = fmt.Sprintf("the FIFO covers no pause at %s: a slot takes too long to come back through the synchronisers", rate)
	case ch.port.direction == sim.Out:
		text = fmt.Sprintf("the FIFO, once full, covers a pause of %s at %s", pause, rate)
	default:
		text = fmt.Sprintf("the FIFO covers a pause of %s at %s", pause, rate)
	}
	if pause != nil && !explainsFault(owner, *pause) {
		return text
	}
	if owner.Launches > 1 && owner.Gap > 0 {
		text += fmt.Sprintf("; `%s` pauses for %s between launches", owner.Name, owner.Gap)
	}
	if owner.Stall.For > 0 {
		text += fmt.Sprintf("; `%s` stalls for %s", owner.Name, owner.Stall.For)
	}
	return text
}
