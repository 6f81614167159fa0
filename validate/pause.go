package validate

import (
	"sort"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

// measurePauses finds the longest pause that each FIFO covers at any of the kernel clocks.
func (c *check) measurePauses(m *model) {
	for i, ch := range m.channels {
		if ch.urgent() && ch.port.unknown == nil {
			if pause, known := c.coveredPause(ch.port); known {
				c.board.Channels[i].Pause = new(report.Seconds(pause))
			}
		}
	}
}

func (c *check) coveredPause(p *boardPort) (units.Duration, bool) {
	least := units.MaxDuration
	for _, clock := range c.clocks {
		pause, known := c.longestPause(p, clock)
		if least = min(least, pause); !known {
			return 0, false
		}
	}
	return least, true
}

// idealKernel is a port alone, with a kernel that moves a block at full speed, pauses and moves another.
// A block is long enough for the kernel to fill an Out port, and for an In port to show its losses.
func idealKernel(p *boardPort, clock units.Frequency, pause int64) *sim.System {
	port := p.at(clock)
	port.End.Limit = sim.Forever
	op := sim.Op{Kind: sim.Read}
	before, after := int64(64), 2*p.capacity()+64
	if p.direction == sim.Out {
		op.Kind = sim.Write
		if gain := 1 - p.beatRate(clock)/float64(clock); gain > 0 {
			before += int64(min(float64(2*p.capacity())/gain, 1<<32))
		}
	}
	body := []sim.Op{op, {Kind: sim.Wait, Cycles: 1}}
	program := sim.Script(sim.Burst{Body: body, Times: before}, sim.Burst{Body: body[1:], Times: pause}, sim.Burst{Body: body, Times: after})
	return &sim.System{
		Clock: clock, Channels: []sim.Channel{{Port: port}},
		Kernels: []sim.Kernel{{New: program, Channels: []sim.Use{{Writes: p.direction == sim.Out}}, Launches: 1}},
	}
}

// longestPause searches for the longest pause with no fault. It takes off a beat and a kernel
// cycle, since the one phase of the clocks that was run may be the kindest.
func (c *check) longestPause(p *boardPort, clock units.Frequency) (pause units.Duration, known bool) {
	beat := int64(float64(clock)/p.beatRate(clock)) + 1
	most := min(units.MulDiv(p.capacity()+2, beat, 1)+int64(float64(p.end.Delay)*float64(clock)/float64(p.farClock(clock))), units.MaxDuration.Cycles(clock))
	known = true
	failing := sort.Search(int(most), func(cycles int) bool {
		if !known {
			return true
		}
		r := c.try(idealKernel(p, clock, int64(cycles)), sim.Options{StopAtFault: true, Budget: trialWork})
		known = !r.undecided
		return !r.sound()
	})
	return clock.Period(max(0, int64(failing)-1-beat-1)).Truncate(3), known
}
