package validate

import (
	"maps"
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

// maxDropTrials is how many channels are tried for dropped beats.
const maxDropTrials = 32

const dropFix = "use a blocking write, or try again until the write succeeds"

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
		dropped, decided := c.dropped(r, channel)
		if !decided {
			c.notChecked("whether the non-blocking write at %s drops beats", at)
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
			WithDetail("this is in the first %s, at a kernel clock of %s", r.system.Clock.Time(shownEdges(r)), r.system.Clock).
			WithFix("%s, unless the beats are meant to be dropped", dropFix)
		return
	}
}

// shownEdges is how much of a run is searched for dropped beats.
func shownEdges(r *run) int64 {
	if r.result == nil {
		return shownTime.Cycles(r.system.Clock)
	}
	return r.result.End + 1
}

// dropped is how many more beats are written to a channel if it has room for them.
func (c *check) dropped(r *run, channel int) (beats int64, decided bool) {
	if r.result != nil && neverFull(r.system.Channels[channel], r.result.Channels[channel].PeakFill) {
		return 0, true
	}
	written := func(changes ...change) int64 {
		system := changed(r.system, append(changes, networkOf(channel))...)
		result := c.try(system, sim.Options{Until: shownEdges(r), Budget: min(3*trialWork, c.MaxWork)}).result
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
