package validate

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel"
	"github.com/bspgen/bspgen/validate/sim"
)

const (
	maxSwaps = 96      // runs with two calls swapped
	swapWork = 200_000 // the budget of each; such a hang comes early
)

// checkChannelOrder swaps pairs of calls as the compiler may, and warns if the system then hangs.
func (c *check) checkChannelOrder(m *model, sound *sim.System) {
	s, ends := m.sources, m.sources.ends()
	type candidate struct {
		kernel int
		pair   kernel.Pair
	}
	var candidates []candidate
	for i, k := range s.running {
		for _, pair := range k.program.Pairs() {
			if s.closesCycle(ends, k.start.Copy, pair) {
				candidates = append(candidates, candidate{i, pair})
			}
		}
	}
	// Neighbours on shallow channels are the likeliest to hang.
	risk := func(p kernel.Pair) int64 {
		depth := min(s.Channels[p.First.Channel].Depth, s.Channels[p.Second.Channel].Depth)
		if p.First.Kind != p.Second.Kind {
			depth = 0
		}
		return min(depth, 1<<20)<<8 + int64(p.Distance)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return int(risk(a.pair) - risk(b.pair)) })
	reported, swaps := map[*kernel.Kernel]bool{}, 0
	for _, try := range candidates {
		unit := s.running[try.kernel].start.Copy
		if reported[unit.Kernel] {
			continue
		}
		if swaps++; swaps > maxSwaps {
			c.notChecked("channel-order for more than the %d likeliest pairs of unfenced calls", maxSwaps)
			return
		}
		if c.hangsSwapped(m, sound, try.kernel, try.pair) {
			reported[unit.Kernel] = true
			c.reportOrder(s, unit, try.pair).WithDetail("a run with the two calls swapped hangs")
		}
	}
}

// closesCycle reports whether the far ends of a pair's channels are joined other than through the
// kernel itself. If they are not, the order of the calls cannot hang it.
func (s *sources) closesCycle(ends map[sim.Use]owner, unit *kernel.Copy, pair kernel.Pair) bool {
	from, to := s.peer(ends, pair.First), s.peer(ends, pair.Second)
	if from == nil || to == nil {
		return false
	}
	seen := map[*kernel.Copy]bool{nil: true, unit: true, from: true}
	for work := []*kernel.Copy{from}; len(work) > 0 && from != unit; work = work[1:] {
		for _, call := range work[0].Calls {
			if next := s.peer(ends, call); !seen[next] {
				seen[next], work = true, append(work, next)
			}
		}
	}
	return seen[to]
}

// peer returns the kernel at the other end of a call's channel, or nil.
func (s *sources) peer(ends map[sim.Use]owner, call kernel.Call) *kernel.Copy {
	return ends[sim.Use{Channel: s.wiring.Index[call.Channel], Writes: call.Kind.Reads()}].Copy
}

func (c *check) hangsSwapped(m *model, sound *sim.System, swapped int, pair kernel.Pair) bool {
	launches := m.sources.launches()
	launches[swapped].Swap = &pair
	programs, failure := m.sources.Link(launches, m.sources.wiring)
	if failure != nil {
		return false
	}
	system := clone(sound)
	for k, turns := range m.sources.turns(programs) {
		system.Kernels[slices.Index(m.kernels, k)].New = turns.New
	}
	return c.try(system, sim.Options{Budget: swapWork}).hung()
}

// checkPlainChannelOrder is for sources that are not run. It finds the one case that needs no run:
// two unbuffered channels between the same two kernels.
func (c *check) checkPlainChannelOrder(m *model) {
	s, ends := m.sources, m.sources.ends()
	for _, k := range s.Kernels {
		unit := k.Copies[0]
		for _, pair := range unit.Pairs() {
			peer := s.peer(ends, pair.First)
			if peer != nil && peer == s.peer(ends, pair.Second) && s.Channels[pair.First.Channel].Depth == 0 && s.Channels[pair.Second.Channel].Depth == 0 {
				c.reportOrder(s, unit, pair).WithDetail("both channels are unbuffered and lead to `%s`, which can match only one order", peer.Name)
				break
			}
		}
	}
}

func (c *check) reportOrder(s *sources, unit *kernel.Copy, pair kernel.Pair) *diag.Finding {
	first, second := s.Channels[pair.First.Channel].Name, s.Channels[pair.Second.Channel].Name
	f := c.findings.Warnf(diag.ChannelOrder, pair.Second.Pos, "`%s` hangs if the compiler puts this call on `%s` before the one on `%s`, as it may", unit.Name, second, first).
		WithRelated(pair.First.Pos, "the call on `%s`", first).WithDetail("neither a fence nor a value orders the two calls").
		WithFix("put mem_fence(CLK_CHANNEL_MEM_FENCE) between the calls")
	if pair.First.Kind == pair.Second.Kind {
		f.Fix += ", or give both channels a depth"
	}
	c.checkPrintf(unit.Kernel)
	return f
}
