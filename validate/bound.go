package validate

import (
	"slices"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

// decide finds out whether a system is sound, by the cheapest means that works. It stops at the
// first fault, so its counts are not those of the whole run.
func (c *check) decide(m *model, system *sim.System) *run {
	options := sim.Options{StopAtFault: true, Budget: min(trialWork, c.MaxWork)}
	r := c.try(system, options)
	if r.undecided && r.failure == nil {
		if c.bounded(m, system) {
			return &run{system: system, proof: "the fills stay bounded, as a slightly worse system loses nothing"}
		}
		if options.Budget = c.budgetFor(system); isEndless(system) {
			options.Budget = c.MaxWork / 10
		}
		r = c.try(system, options)
	}
	if r.result != nil && r.result.Outcome == sim.Repeats && !r.faulty() {
		r.proof = "the state provably repeats"
	}
	return r
}

// Margins that make the rounded system worse than the real one at every phase of the clocks.
const (
	gapMargin     = 2 // kernel cycles
	prefillMargin = 8 // sample clock edges
)

// bounded shows that a system whose clocks never come back into phase is sound. It runs a worse
// system whose clocks do: converters no slower, the kernel no faster, every crossing a stage longer.
// With blocking calls, delaying one event never makes another earlier, so every call of the real
// system comes no later than in the worse one.
func (c *check) bounded(m *model, system *sim.System) bool {
	if m.anyReactive() {
		return false
	}
	for _, grid := range []units.Frequency{units.MHz, 100 * units.KHz, 10 * units.KHz} {
		if worse := roundAgainst(system, grid); worse != nil && c.try(worse, sim.Options{StopAtFault: true, Budget: min(trialWork, c.MaxWork)}).sound() {
			return true
		}
	}
	return false
}

// roundAgainst returns the worse system with its clocks on a grid, or nil if there is none. The far
// clocks of one network are all sped up by one factor, so their ratios stay.
func roundAgainst(system *sim.System, grid units.Frequency) *sim.System {
	worse := clone(system)
	if worse.Clock = system.Clock / grid * grid; worse.Clock == 0 {
		return nil
	}
	withMargin(worse)
	for _, network := range sim.Networks(worse) {
		ports := map[*sim.Port]bool{}
		var common int64
		for _, k := range network {
			kernel := &worse.Kernels[k]
			kernel.Gap += worse.Clock.Period(gapMargin)
			for _, use := range kernel.Channels {
				if port := worse.Channels[use.Channel].Port; port != nil {
					ports[port] = true
					for _, f := range port.FIFOs {
						common = units.GCD(common, int64(f.Clock))
					}
				}
			}
		}
		for port := range ports {
			if port.End.Unpacks {
				port.End.Delay = max(0, port.End.Delay-prefillMargin)
			}
			for i := range port.FIFOs {
				f := &port.FIFOs[i]
				if f.Clock != 0 {
					f.Clock = units.Frequency(units.MulDiv(int64(f.Clock)/common, units.MulDivUp(common, 1, int64(grid))*int64(grid), 1))
				}
				if f.Clock > units.MaxFrequency {
					return nil
				}
			}
		}
	}
	return worse
}

// clone copies a system so that it can be changed.
func clone(system *sim.System) *sim.System {
	copied := &sim.System{Clock: system.Clock, Channels: slices.Clone(system.Channels), Kernels: slices.Clone(system.Kernels)}
	for i, ch := range copied.Channels {
		if ch.Port != nil {
			port := *ch.Port
			port.FIFOs = slices.Clone(port.FIFOs)
			copied.Channels[i].Port = &port
		}
	}
	return copied
}

// withMargin lengthens every synchroniser by a stage, as a real one may resolve an edge late.
func withMargin(system *sim.System) {
	for _, ch := range system.Channels {
		if ch.Port != nil {
			for i := range ch.Port.FIFOs {
				f := &ch.Port.FIFOs[i]
				f.WriteSync, f.ReadSync = min(f.WriteSync+1, sim.MaxSync), min(f.ReadSync+1, sim.MaxSync)
			}
		}
	}
}
