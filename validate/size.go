package validate

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

// The steps of the searches for a pause and for a clock.
const (
	pauseStep = 10 * units.Nanosecond
	clockStep = 10 * units.KHz
	// fastestClock is where the search for a kernel clock starts.
	fastestClock = units.GHz
)

// waitingDepth is the least depth given to a FIFO whose far end can wait: it runs at full rate
// between equal clocks.
const waitingDepth = 16

const tooSlow = "no depth can work, as the kernel's average rate is too low"

// SafeDepths returns, for those of the given board channels that have one, the least depth that is
// sound with the margin. The only error is the context's.
func SafeDepths(ctx context.Context, target Target, ids []string) (map[string]int64, error) {
	c, m := prepare(ctx, target)
	depths := map[string]int64{}
	if m == nil {
		return depths, ctx.Err()
	}
	var channels []int
	for _, id := range ids {
		channels = append(channels, m.byID[id])
	}
	owners := m.owners()
	// Each is sized with those after it deep and those before it final, so the last run confirms them all.
	s := c.search(m, deepen(channels)).safely()
	for _, i := range channels {
		depth := int64(waitingDepth)
		if owners[i] != nil {
			depth = s.with(networkOf(i), waitAt(channels, i)).leastDepth(i, 4)
		} else if m.channels[i].urgent() {
			depth = 0
		}
		if depth > 0 {
			depths[m.channels[i].name], s = depth, s.with(depthOf(i, depth))
		}
	}
	return depths, ctx.Err()
}

func deepen(channels []int) change {
	return func(system *sim.System) {
		for _, i := range channels {
			depthOf(i, 1<<maxDepthBits)(system)
		}
	}
}

// waitAt lets the far ends wait, but for those of the given channels up to last.
func waitAt(channels []int, last int) change {
	return func(system *sim.System) {
		for i, ch := range system.Channels {
			if ch.Port != nil && (i > last || !slices.Contains(channels, i)) {
				ch.Port.End.CanWait = true
			}
		}
	}
}

// Size finds the least depths, the longest pauses and the lowest kernel clock, over the whole range
// of kernel clocks. The only error is the context's.
func Size(ctx context.Context, target Target) (*report.Sizes, error) {
	c, m := prepare(ctx, target)
	sizes := &report.Sizes{
		FIFOs: []report.FIFOSize{}, Channels: []report.ChannelSize{}, PauseStep: report.Seconds(pauseStep), ClockStep: clockStep,
		Margin: "one more stage in every synchroniser, as a real one may resolve an edge late",
	}
	if m != nil {
		c.size(m, sizes)
	}
	sizes.Board = c.conclude()
	return sizes, ctx.Err()
}

func (c *check) size(m *model, sizes *report.Sizes) {
	var links []int
	for i, ch := range m.channels {
		if ch.port == nil {
			links = append(links, i)
		}
	}
	// A hang that no depth cures, or a value that is missing, leaves nothing to size.
	if r := c.decide(m, changed(m.system(c.clocks[0]), waitAt(nil, 0), deepen(links))); r.hung() {
		c.explainHang(m, r)
		return
	} else if r.undecided {
		c.findings.Add(c.whyUndecided(m, r))
		return
	}
	if m.sources != nil {
		if c.checkSlowLoops(m.sources); slices.ContainsFunc(c.findings, spoilsRuns) {
			return
		}
	}
	owners := m.owners()
	s := c.search(m)
	for i, ch := range m.channels {
		if ch.port != nil && owners[i] != nil && len(ch.port.fifos) > 0 {
			sizes.FIFOs = append(sizes.FIFOs, s.sizeFIFO(i, links))
		}
	}
	// Each channel is sized with those before it at their least, so the depths work together.
	together := s.with(deepen(links))
	if !together.sound() {
		together = together.with(waitAt(nil, 0))
	}
	for _, i := range links {
		ch := m.channels[i]
		size := report.ChannelSize{Name: ch.name, Depth: ch.depth}
		depth := least(1<<maxDepthBits, func(n int64) bool { return together.with(networkOf(i), depthOf(i, n)).sound() })
		if depth < 0 {
			size.Why = "no depth was found to work"
		} else {
			size.Least, size.RAMBlocks, together = &depth, c.ramBlocks(depth, ch.width), together.with(depthOf(i, depth))
		}
		sizes.Channels = append(sizes.Channels, size)
	}
	if slices.ContainsFunc(m.channels, (*modelChannel).urgent) {
		if sizes.Clock = s.lowestClock(); sizes.Clock == nil {
			sizes.ClockWhy = fmt.Sprintf("no kernel clock up to %s works at the present depths", fastestClock)
		}
	}
}

func (c *check) ramBlocks(depth int64, width int) int64 {
	if !c.Facts.KnowsCarrier() {
		return 0
	}
	return c.Facts.RAM.Kind.BlocksFor(depth, int64(width))
}

// convert turns a bound in steps into one in a unit. Nil stays nil.
func convert[T any](steps *report.Bound[int64], value func(int64) T) *report.Bound[T] {
	if steps == nil {
		return nil
	}
	return &report.Bound[T]{Exact: value(steps.Exact), Safe: value(steps.Safe)}
}

func (s search) sizeFIFO(channel int, links []int) report.FIFOSize {
	ch := s.model.channels[channel]
	size := report.FIFOSize{ID: ch.name, Depth: deepest(ch.port.fifos).Depth}
	s = s.with(only(channel))
	if !s.with(waitAt(nil, 0)).sound() {
		s = s.with(deepen(links)) // the kernels hang at their own depths
	}
	if ch.urgent() {
		size.Pause = s.longestGap(channel)
	}
	lasts := func() bool { return s.safely().with(depthOf(channel, 1<<maxDepthBits)).lasts() }
	if !lasts() { // the kernel's other FIFOs may be what holds it up
		s = s.with(deepen(s.model.boardChannels()))
	}
	if !lasts() || s.outrunsKernel(ch, s.model.idle) {
		if size.Prefill = s.safely().leastPrefill(channel); size.Prefill == 0 {
			size.Why = tooSlow
			return size
		}
		s = s.with(prefillOf(channel, size.Prefill))
	}
	exact := s.leastDepth(channel, 1)
	if safe := s.safely().leastDepth(channel, max(1, bits.Len64(uint64(exact))-1)); safe > 0 {
		size.Least, size.RAMBlocks = &report.Bound[int64]{Exact: exact, Safe: safe}, s.ramBlocks(safe, ch.width)
	} else {
		size.Why = "no depth could be confirmed within the limit on work"
	}
	return size
}

// longestGap is the longest gap between launches with which a channel lasts. If no kernel is
// relaunched, it is the longest single pause that the FIFO covers.
func (s search) longestGap(channel int) *report.Bound[report.Seconds] {
	gap := func(steps int64) report.Seconds { return report.Seconds(units.Duration(steps) * pauseStep) }
	if slices.ContainsFunc(s.system(s.clocks[0]).Kernels, relaunched) {
		return convert(s.lastPassing(int64(1000*units.Second/pauseStep), func(s search, steps int64) bool {
			return s.with(gapOf(units.Duration(gap(steps)))).lasts()
		}), gap)
	}
	return convert(s.lastPassing(int64(1000*units.Second/pauseStep), func(s search, steps int64) bool {
		return !slices.ContainsFunc(s.clocks, func(clock units.Frequency) bool {
			system := idealKernel(s.model.channels[channel].port, clock, units.Duration(gap(steps)).Cycles(clock))
			if s.margin {
				withMargin(system)
			}
			return !s.decide(s.model, system).sound()
		})
	}), gap)
}

// lowestClock is the lowest kernel clock at which the workload lasts.
func (s search) lowestClock() *report.Bound[units.Frequency] {
	clock := func(steps int64) units.Frequency { return fastestClock - units.Frequency(steps)*clockStep }
	return convert(s.lastPassing(int64(fastestClock/clockStep), func(s search, steps int64) bool {
		at := *s.check
		at.clocks, s.check = []units.Frequency{clock(steps)}, &at
		return clock(steps) > 0 && !slices.ContainsFunc(s.model.channels, func(ch *modelChannel) bool { return at.outrunsKernel(ch, s.model.idle) }) && s.lasts()
	}), clock)
}
