package validate

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

// cure tries changes until the channel is sound, and gives the finding the cause and the fix that they show.
func (c *check) cure(f *diag.Finding, m *model, channel int, owner *modelKernel, worst *run) {
	ch := m.channels[channel]
	if len(ch.port.fifos) == 0 {
		f.WithFix("put a FIFO on the channel")
		return
	}
	exact := c.search(m, only(channel)).shortened()
	s := exact.safely()
	now, pause := deepest(ch.port.fifos).Depth, c.board.Channels[channel].Pause
	if !c.outrunsKernel(ch, m.idle) && s.with(depthOf(channel, 1<<maxDepthBits)).lasts() {
		f.Fix = c.depthAdvice(s.leastDepth(channel, bits.Len64(uint64(now))), ch.width)
		switch {
		case pause == nil || *pause == 0:
		case !explainsFault(owner, *pause):
			f.WithDetail("%s", m.otherPauses(owner, worst))
		case relaunched(owner.Kernel) && exact.with(gapOf(units.Duration(*pause))).lasts():
			f.Fix += fmt.Sprintf(", or keep the pause under %s", pause)
		}
		return
	}
	if prefill := s.leastPrefill(channel); prefill > 0 {
		f.WithFix("prefill %d", prefill)
		if depth := s.with(prefillOf(channel, prefill)).leastDepth(channel, bits.Len64(uint64(now))-1); depth > now {
			f.Fix += " and " + c.depthAdvice(depth, ch.width)
		}
		f.Fix += ", so that the DAC starts with beats in hand"
		return
	}
	f.Fix = exact.with(depthOf(channel, 1<<maxDepthBits)).whyTooSlow(channel, owner, worst)
}

// explainsFault reports whether the kernel's stated pauses are longer than its FIFO covers.
func explainsFault(k *modelKernel, covered report.Seconds) bool {
	if relaunched(k.Kernel) {
		return k.Gap+k.Stall.For > units.Duration(covered)
	}
	return k.Stall.For > units.Duration(covered)
}

// partners lists the other kernels that channels or a queue join to k.
func (m *model) partners(k *modelKernel, system *sim.System) []*modelKernel {
	var others []*modelKernel
	for _, network := range sim.Networks(system) {
		if slices.ContainsFunc(network, func(i int) bool { return m.kernels[i] == k }) {
			for _, i := range network {
				others = append(others, m.kernels[i])
			}
		}
	}
	return slices.DeleteFunc(others, func(other *modelKernel) bool { return other == k })
}

func kernelNames(kernels []*modelKernel) string {
	var names []string
	for _, k := range kernels {
		names = append(names, "`"+k.Name+"`")
	}
	return strings.Join(slices.Compact(names), ", ")
}

// otherPauses words what can hold a kernel up, beside its gap and stalls.
func (m *model) otherPauses(k *modelKernel, r *run) string {
	text := fmt.Sprintf("`%s` falls behind within a launch: on its other channels, or in a loop that does not serve this one", k.Name)
	if others := m.partners(k, r.system); len(others) > 0 {
		text += "; it also waits for " + kernelNames(others)
	}
	return text
}

// whyTooSlow words what keeps a kernel's average rate below its far end's. The search has a deep FIFO.
func (s search) whyTooSlow(channel int, owner *modelKernel, worst *run) string {
	m, clock := s.model, worst.system.Clock
	ch, others := m.channels[channel], m.partners(owner, worst.system)
	if s.outrunsKernel(ch, m.idle) {
		return tooSlow + "; widen the channel, as a kernel moves at most one beat a cycle"
	}
	if owner.Queue != "" && s.with(ownQueues).lasts() {
		sharers := slices.DeleteFunc(slices.Clone(others), func(k *modelKernel) bool { return k.Queue != owner.Queue })
		return fmt.Sprintf("give `%s` a queue of its own; it cannot run while %s has `%s`", owner.Name, kernelNames(sharers), owner.Queue)
	}
	for _, k := range append(others, owner) {
		for _, use := range k.Channels {
			if other := m.channels[use.Channel]; other.port != nil && other != ch && s.with(alwaysReady(use.Channel)).lasts() {
				return fmt.Sprintf("`%s` holds the kernel up, with %s beats a second against %s here; match the rates or, if they suit, mend or deepen that channel",
					other.name, units.Count(int64(other.port.beatRate(clock))), units.Count(int64(ch.port.beatRate(clock))))
			}
		}
	}
	if s.with(gapOf(0)).lasts() {
		return tooSlow + "; a launch does not make up for the gap before it, so use longer blocks, a wider channel or a shorter `gap`"
	}
	where := "`" + owner.Name + "`"
	if len(others) > 0 {
		where += ", " + kernelNames(others)
	}
	return fmt.Sprintf("%s; widen the channel, or look in %s for a high `ii`, stalls, and loops that take cycles without serving it", tooSlow, where)
}

// alwaysReady makes a board channel one that never holds its kernel up.
func alwaysReady(channel int) change {
	return func(system *sim.System) {
		port := system.Channels[channel].Port
		*port = sim.Port{
			Direction: port.Direction, End: sim.End{Edges: 1, Beats: 1, CanWait: true, Limit: sim.Forever},
			FIFOs: []sim.FIFO{{Depth: 64, WriteSync: 2, ReadSync: 2}},
		}
	}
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
