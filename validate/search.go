package validate

import (
	"slices"
	"sort"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

// maxDepthBits gives the deepest FIFO that a search tries, which is beyond any device's RAM.
const maxDepthBits = 26

// change alters a system for a trial.
type change func(*sim.System)

// search tries changes to the model at every kernel clock.
type search struct {
	*check
	model  *model
	always []change
	// margin makes a trial pass only if it also does with every synchroniser a stage longer.
	margin bool
}

func (c *check) search(m *model, always ...change) search {
	return search{check: c, model: m, always: always}
}

func (s search) safely() search {
	s.margin = true
	return s
}

// searchRounds is the most rounds of the host's loop that a shortened search runs.
const searchRounds = 1000

// shortened is s over the start of a long workload. What fails there fails in the whole.
func (s search) shortened() search {
	return s.with(func(system *sim.System) { forRounds(min(rounds(system), searchRounds))(system) })
}

// lastPassing finds the greatest n below most for which a trial passes, with and without the
// margin. It returns nil if even 0 fails, or none does. The answer is found on a short run, and then
// confirmed on the whole.
func (s search) lastPassing(most int64, trial func(s search, n int64) bool) *report.Bound[int64] {
	downFrom := func(n int64, s search) int64 {
		if n < 0 {
			return n
		}
		if back := least(n, func(back int64) bool { return trial(s, n-back) }); back >= 0 {
			return n - back
		}
		return -1
	}
	exact := downFrom(least(most, func(n int64) bool { return !trial(s.shortened(), n) })-1, s)
	safe := downFrom(downFrom(exact, s.safely().shortened()), s.safely())
	if safe < 0 {
		return nil
	}
	return &report.Bound[int64]{Exact: exact, Safe: safe}
}

// all reports whether ok holds for the system at every kernel clock.
func (s search) all(ok func(*sim.System) bool) bool {
	return !slices.ContainsFunc(s.clocks, func(clock units.Frequency) bool {
		system := s.system(clock)
		return s.margin && !ok(changed(system, withMargin)) || !ok(system)
	})
}

func (s search) with(more ...change) search {
	s.always = slices.Concat(s.always, more)
	return s
}

func (s search) system(clock units.Frequency) *sim.System {
	system := s.model.system(clock)
	for _, apply := range s.always {
		apply(system)
	}
	return system
}

// sound reports whether the workload runs with no fault and no hang.
func (s search) sound() bool {
	return s.all(func(system *sim.System) bool { return s.decide(s.model, system).sound() })
}

// lasts reports whether it is sound and would stay so over more launches.
func (s search) lasts() bool {
	return s.all(func(system *sim.System) bool {
		r := s.decide(s.model, system)
		return r.sound() && s.fifoBacklog(s.model, r, false) == nil
	})
}

// leastDepth is the least power of two, from 2^fromBits on, with which a board channel is sound, or 0.
func (s search) leastDepth(channel, fromBits int) int64 {
	if !s.with(depthOf(channel, 1<<maxDepthBits)).sound() {
		return 0
	}
	for bits := fromBits; bits < maxDepthBits; bits++ {
		if s.with(depthOf(channel, 1<<bits)).sound() {
			return 1 << bits
		}
	}
	return 1 << maxDepthBits
}

// least is the least n from 0 to most for which ok holds, or -1. It tries small values first.
func least(most int64, ok func(n int64) bool) int64 {
	low, high := int64(0), int64(0)
	for !ok(high) {
		if high == most {
			return -1
		}
		low, high = high+1, min(2*high+1, most)
	}
	return low + int64(sort.Search(int(high-low), func(n int) bool { return ok(low + int64(n)) }))
}

// depthOf sets the depth of a kernel channel, or of a board channel's deepest FIFO.
func depthOf(channel int, depth int64) change {
	return func(system *sim.System) {
		ch := &system.Channels[channel]
		if ch.Depth = depth; ch.Port != nil && len(ch.Port.FIFOs) > 0 {
			deepest(ch.Port.FIFOs).Depth = depth
		}
	}
}

func deepest(fifos []sim.FIFO) *sim.FIFO {
	best := &fifos[0]
	for i := range fifos {
		if fifos[i].Depth > best.Depth {
			best = &fifos[i]
		}
	}
	return best
}

// only leaves out the networks that do not use a channel, and lets every other far end wait. That
// changes no kernel's timing, so a fault can then only be this channel's.
func only(channel int) change {
	return func(system *sim.System) {
		for i, ch := range system.Channels {
			if ch.Port != nil && i != channel {
				ch.Port.End.CanWait = true
			}
		}
		networkOf(channel)(system)
	}
}

// networkOf leaves out the networks that do not use a channel.
func networkOf(channel int) change {
	return func(system *sim.System) {
		for _, network := range sim.Networks(system) {
			if !slices.ContainsFunc(network, func(k int) bool { return uses(system.Kernels[k], channel) }) {
				for _, k := range network {
					system.Kernels[k].Launches, system.Kernels[k].Endless = 0, false
				}
			}
		}
	}
}

func uses(k sim.Kernel, channel int) bool {
	return slices.ContainsFunc(k.Channels, func(use sim.Use) bool { return use.Channel == channel })
}

func relaunched(k sim.Kernel) bool { return !k.Autorun && k.Launches > 1 }

// rounds is how many times the host's loop runs: the greatest common divisor of the finite launch
// counts of relaunched kernels, or 0 if there are none.
func rounds(system *sim.System) (n int64) {
	for _, k := range system.Kernels {
		if relaunched(k) && k.Launches != sim.Forever {
			n = units.GCD(n, k.Launches)
		}
	}
	return n
}

// forRounds makes the host's loop run so many times, keeping the ratios of the launch counts.
func forRounds(n int64) change {
	return func(system *sim.System) {
		were := rounds(system)
		for i := range system.Kernels {
			if k := &system.Kernels[i]; relaunched(*k) && k.Launches != sim.Forever {
				k.Launches = units.MulDiv(k.Launches/were, n, 1)
			}
		}
	}
}

func changed(system *sim.System, changes ...change) *sim.System {
	system = clone(system)
	for _, apply := range changes {
		apply(system)
	}
	return system
}
