package validate

import (
	"maps"
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

const (
	maxDropTrials   = 32      // channels that are tried for dropped beats
	firstDropWindow = 1 << 16 // kernel clock edges
	dropFix         = "use a blocking write, or try again until the write succeeds"
)

// checkDroppedWrites finds beats that a non-blocking write drops. No FIFO counts them as lost.
func (c *check) checkDroppedWrites(m *model, runs []*run) {
	tried := map[int]bool{}
	for _, k := range m.sources.running {
		blind := k.program.BlindWrites()
		for _, channel := range slices.Sorted(maps.Keys(blind)) {
			if tried[channel] {
				continue
			}
			if tried[channel] = true; len(tried) > maxDropTrials {
				c.notChecked("whether non-blocking writes drop beats on more than the first %d channels", maxDropTrials)
				return
			}
			c.checkDrops(m, runs, k, channel, blind[channel])
		}
	}
}

func (c *check) checkDrops(m *model, runs []*run, k *sourceKernel, channel int, at diag.Pos) {
	ch := m.channels[channel]
	for _, r := range runs {
		dropped, until, decided := c.firstDrops(r, channel)
		if !decided {
			c.notChecked("whether the non-blocking write at %s drops beats after the first %s", at, r.system.Clock.Time(until))
		}
		if dropped <= 0 {
			continue
		}
		// A kernel with another output may well mean this one as a lossy tap.
		tap := k.usesMemory || slices.ContainsFunc(k.Channels, func(use sim.Use) bool { return use.Writes && use.Channel != channel })
		add := c.findings.Notef
		if ch.port != nil && ch.port.converter || k.start.Critical && !tap {
			add = c.findings.Warnf
		}
		add(diag.FIFOOverflow, at, "`%s` drops at least %s here, as `%s` is full and the write is not tried again", k.Name, units.Plural(dropped, "beat"), ch.name).
			WithDetail("this is in the first %s, at a kernel clock of %s", r.system.Clock.Time(until), r.system.Clock).
			WithFix("%s, unless the beats are meant to be dropped", dropFix)
		return
	}
}

// firstDrops searches ever longer parts of a run, and returns the last edge that it could check.
func (c *check) firstDrops(r *run, channel int) (beats, checked int64, decided bool) {
	end := shownTime.Cycles(r.system.Clock)
	if r.result != nil {
		if end = r.result.End + 1; neverFull(r.system.Channels[channel], r.result.Channels[channel].PeakFill) {
			return 0, end, true
		}
	}
	for beats <= 0 && checked < end {
		until := min(end, max(firstDropWindow, units.MulDiv(checked, 16, 1)))
		if beats, decided = c.dropped(r, channel, until); !decided {
			return 0, checked, false
		}
		checked = until
	}
	return beats, checked, true
}

// dropped is how many more beats are written to a channel, up to an edge, if it has room for them.
func (c *check) dropped(r *run, channel int, until int64) (beats int64, decided bool) {
	written := func(changes ...change) int64 {
		system := changed(r.system, append(changes, networkOf(channel))...)
		result := c.try(system, sim.Options{Until: until, Budget: min(3*trialWork, c.MaxWork)}).result
		switch {
		case result == nil:
			return -1
		case system.Channels[channel].Port != nil:
			return result.Channels[channel].Beats
		}
		return result.Channels[channel].Beats + result.Channels[channel].Fill
	}
	now := written()
	if now < 0 {
		return 0, false
	}
	all := written(depthOf(channel, 1<<maxDepthBits))
	return all - now, all >= 0
}

// neverFull reports whether a channel had room for every write. The writer of a dual-clock FIFO
// learns of reads late, and so may see more than the true fill.
func neverFull(ch sim.Channel, peak int64) bool {
	if ch.Port == nil {
		return peak < ch.Depth
	}
	const unseen = 2 * sim.MaxSync
	return len(ch.Port.FIFOs) > 0 && !slices.ContainsFunc(ch.Port.FIFOs, func(f sim.FIFO) bool { return peak+unseen >= f.Depth })
}
