package validate

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

// cureRounds is the most rounds of the host's loop over which a cure is tried.
const cureRounds = 1000

// cure looks for a depth, or a prefill and a depth, with which the channel is sound, and words it.
func (c *check) cure(m *model, channel int, owner *modelKernel) string {
	ch := m.channels[channel]
	if len(ch.port.fifos) == 0 {
		return "put a FIFO on the channel"
	}
	exact := c.search(m, only(channel), func(system *sim.System) { forRounds(min(rounds(system), cureRounds))(system) })
	s := exact.safely()
	now := deepest(ch.port.fifos).Depth
	var advice []string
	if s.with(depthOf(channel, 1<<maxDepthBits)).lasts() {
		if !c.outrunsKernel(ch, m.idle) {
			advice = append(advice, c.depthAdvice(s.leastDepth(channel, bits.Len64(uint64(now))), ch.width))
		}
	} else if prefill := s.leastPrefill(channel); prefill > 0 {
		text := fmt.Sprintf("prefill %d", prefill)
		if depth := s.with(prefillOf(channel, prefill)).leastDepth(channel, bits.Len64(uint64(now))-1); depth > now {
			text += " and " + c.depthAdvice(depth, ch.width)
		}
		return text + ", so that the DAC starts with beats in hand"
	}
	if pause := c.board.Channels[channel].Pause; len(advice) > 0 && pause != nil && *pause > 0 && relaunched(owner.Kernel) && owner.Gap > units.Duration(*pause) &&
		exact.with(gapOf(units.Duration(*pause))).lasts() {
		advice = append(advice, fmt.Sprintf("keep the pause under %s", pause))
	}
	if len(advice) == 0 && !c.outrunsKernel(ch, m.idle) && s.with(deepen(m.boardChannels())).lasts() {
		return "deepen the kernel's other FIFOs, which hold it up; `bspgen size` gives the depths"
	}
	if len(advice) == 0 {
		return tooSlow + "; widen the channel, use longer blocks, or shorten `gap`, `stall` or `ii`"
	}
	return strings.Join(advice, ", or ")
}

func (c *check) depthAdvice(depth int64, width int) string {
	if c.Facts.KnowsCarrier() && c.Facts.RAM.Kind.BlocksFor(depth, int64(width)) > c.Facts.RAM.Blocks-c.Facts.RAM.Shell {
		return fmt.Sprintf("depth %d, which is more RAM than the device has", depth)
	}
	return fmt.Sprintf("depth %d", depth)
}

// leastPrefill is a round number of beats with which a DAC behind a deep FIFO is never starved, or 0.
// Starting later by the time for which it was starved is enough, unless that time keeps growing.
func (s search) leastPrefill(channel int) int64 {
	const step = 64
	port := s.model.channels[channel].port
	if !port.converter || port.direction != sim.Out {
		return 0
	}
	deep := s.with(depthOf(channel, 1<<maxDepthBits))
	starved := func(system *sim.System, n int64) int64 {
		options := sim.Options{Budget: s.MaxWork / 20}
		if isEndless(system) {
			options.Until = n * shownTime.Cycles(system.Clock)
		}
		if r := s.try(changed(system, forRounds(n*rounds(system))), options); r.result != nil && !r.hung() {
			return r.result.Channels[channel].Starved
		}
		return sim.Forever
	}
	var most int64
	if !deep.all(func(system *sim.System) bool {
		once, twice := starved(system, 1), starved(system, 2)
		most = max(most, once, twice)
		return most != sim.Forever && twice-once <= fillNoise*port.end.Edges/port.end.Beats
	}) {
		return 0
	}
	prefill := (units.MulDiv(port.end.Delay+most, port.end.Beats, port.end.Edges) + fillNoise + step) / step * step
	if !deep.with(prefillOf(channel, prefill)).sound() {
		return 0
	}
	return prefill
}

func prefillOf(channel int, beats int64) change {
	return func(system *sim.System) {
		end := &system.Channels[channel].Port.End
		end.Delay = units.MulDiv(beats, end.Edges, end.Beats)
	}
}

// gapOf sets the gap of every relaunched kernel.
func gapOf(gap units.Duration) change {
	return func(system *sim.System) {
		for i, k := range system.Kernels {
			if relaunched(k) {
				system.Kernels[i].Gap = gap
			}
		}
	}
}
