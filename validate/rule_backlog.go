package validate

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

const (
	// lookAheadWork is the budget for running a sound workload on past its last launch.
	lookAheadWork = 100_000
	// lookAheadRounds is the number of rounds over which a trend is measured, if they are cheap.
	lookAheadRounds = 1000
	// endlessRounds is more rounds than any run reaches.
	endlessRounds = 1 << 40
	// fillNoise is by how many beats a steady fill can differ with the phase of the clocks.
	fillNoise = 3
)

// backlog is a fault that more launches would bring.
type backlog struct {
	channel int
	round   int64 // of the host's loop, on which it comes
	exact   bool  // the round was reached in a run, and not projected
}

// checkBacklog warns of a fill that grows from launch to launch, though the workload ends in time.
func (c *check) checkBacklog(m *model, runs []*run) {
	reported := map[int]bool{}
	owners := m.owners()
	for _, r := range runs {
		if r.result == nil || r.proof != "" {
			continue
		}
		for _, network := range sim.Networks(r.system) {
			alone := &run{result: r.result, system: changed(r.system, func(system *sim.System) {
				kernels := system.Kernels
				system.Kernels = nil
				for _, k := range network {
					system.Kernels = append(system.Kernels, kernels[k])
				}
			})}
			b := c.fifoBacklog(m, alone, true)
			if b == nil {
				b = c.channelBacklog(m, alone)
			}
			if b != nil && !reported[b.channel] {
				reported[b.channel] = true
				c.reportBacklog(m.channels[b.channel], owners[b.channel], b, alone.system)
			}
		}
	}
}

func (c *check) reportBacklog(ch *modelChannel, owner *modelKernel, b *backlog, system *sim.System) {
	launch := units.Count(units.MulDiv(b.round, max(owner.Launches/rounds(system), 1), 1))
	if !b.exact {
		launch = "about " + launch
	}
	var f *diag.Finding
	switch {
	case ch.port == nil:
		f = c.findings.Warnf(diag.Backlog, ch.at, "beats pile up in `%s` from launch to launch, and a run of %s launches would fail", ch.name, launch).
			WithFix("make each launch read as many beats as it is sent")
	case ch.port.direction == sim.In:
		f = c.findings.Warnf(diag.Backlog, ch.at, "the FIFO of `%s` fills from launch to launch, and would lose beats on launch %s", ch.name, launch)
	default:
		f = c.findings.Warnf(diag.Backlog, ch.at, "the FIFO of `%s` drains from launch to launch, and would run dry on launch %s", ch.name, launch)
	}
	f.WithDetail("the workload ends before that; this is at a kernel clock of %s", system.Clock)
	if f.Fix == "" {
		f.WithFix("the kernel must make up for each pause within a launch: use longer blocks or a wider channel, or shorten `gap`")
	}
}

// fifoBacklog looks for a board FIFO that more launches would fault. The run is a sound one. With
// confirm, a projected fault is run to if the budget allows.
func (c *check) fifoBacklog(m *model, r *run, confirm bool) *backlog {
	were := rounds(r.system)
	if were < 2 || r.result == nil || !slices.ContainsFunc(m.channels, (*modelChannel).urgent) {
		return nil
	}
	ahead := c.try(changed(r.system, forRounds(endlessRounds)), sim.Options{StopAtFault: true, Budget: lookAheadWork})
	if !ahead.undecided {
		return c.firstFault(m, ahead, were, endlessRounds)
	}
	// The state does not repeat soon, so compare the room that is left after few and after many rounds.
	many, late := were, r
	if affordable := affordableRounds(ahead, confirm); were < affordable || r.result.Outcome != sim.Finished {
		many = max(affordable, 2)
		if late = c.try(changed(r.system, forRounds(many)), sim.Options{StopAtFault: true, Budget: trialWork}); late.faulty() {
			return c.firstFault(m, late, were, many)
		}
	}
	if !late.sound() { // launches cost too much, or the kernels are not meant to run longer
		many, late = were, r
	}
	few := min(many/2, lookAheadRounds/2)
	early := c.try(changed(r.system, forRounds(few)), sim.Options{Budget: trialWork})
	if !early.sound() {
		return nil
	}
	var first *backlog
	for i, ch := range m.channels {
		if !ch.urgent() || early.result.Channels[i].Beats == 0 {
			continue
		}
		left := room(late, i)
		if lost := room(early, i) - left; lost > fillNoise {
			if round := many + units.MulDiv(left, many-few, lost); first == nil || round < first.round {
				first = &backlog{channel: i, round: round}
			}
		}
	}
	if first == nil || !confirm {
		return first
	}
	horizon := units.MulDiv(first.round, 2, 1)
	if check := c.try(changed(r.system, forRounds(horizon)), sim.Options{StopAtFault: true, Budget: c.MaxWork / 20}); !check.undecided {
		return c.firstFault(m, check, were, horizon)
	}
	return first
}

// affordableRounds is over how many rounds a trend can be measured, given a look-ahead that ran out
// of budget. A search, which asks many times, gets fewer.
func affordableRounds(ahead *run, thorough bool) int64 {
	times, n := int64(2), int64(lookAheadRounds)
	if thorough {
		times = trialWork / lookAheadWork / 2
	}
	for i, k := range ahead.reached {
		if kernel := ahead.system.Kernels[i]; relaunched(kernel) {
			n = min(n, units.MulDiv(k.Launches+1, times, max(kernel.Launches/endlessRounds, 1)))
		}
	}
	return n
}

// room is how many beats a board channel stayed away from a fault.
func room(r *run, channel int) int64 {
	port, got := r.system.Channels[channel].Port, r.result.Channels[channel]
	if port.Direction == sim.Out {
		return got.Fill
	}
	var capacity int64
	for _, f := range port.FIFOs {
		capacity += f.Depth + 1
	}
	return capacity - got.PeakFill
}

// firstFault returns the first fault of a run that was lengthened from were to now rounds, or nil.
func (c *check) firstFault(m *model, r *run, were, now int64) *backlog {
	if r.hung() || !r.faulty() {
		return nil
	}
	first, edge := &backlog{exact: true}, sim.Forever
	for i, got := range r.result.Channels {
		if got.FirstFault > 0 {
			far, clock := m.faultTime(r, i)
			if at := units.MulDivUp(far, int64(r.system.Clock), int64(clock)); at < edge {
				first.channel, edge = i, at
			}
		}
	}
	upTo := c.try(r.system, sim.Options{Until: edge, Budget: c.MaxWork})
	if upTo.result == nil {
		return nil
	}
	for i, k := range r.system.Kernels {
		if uses(k, first.channel) && !relaunched(k) {
			return nil // its kernel is not the one to be launched more often
		}
		if uses(k, first.channel) {
			first.round = upTo.result.Kernels[i].Launches/max(k.Launches/now, 1) + 1
		}
	}
	first.round = max(first.round, were+1)
	return first
}

// channelBacklog looks for a channel between kernels in which every round leaves more beats.
func (c *check) channelBacklog(m *model, r *run) *backlog {
	were := rounds(r.system)
	leftOver := func(i int) bool { return m.channels[i].port == nil && r.result.Channels[i].Fill > 0 }
	var suspects []int
	for _, k := range r.system.Kernels {
		for _, use := range k.Channels {
			if leftOver(use.Channel) && use.Writes && relaunched(k) {
				suspects = append(suspects, use.Channel)
			}
		}
	}
	if were < 2 || len(suspects) == 0 {
		return nil
	}
	after := func(n int64) *run { return c.try(changed(r.system, forRounds(n)), sim.Options{Budget: c.MaxWork / 20}) }
	half := after(were / 2)
	for _, i := range suspects {
		if !half.sound() {
			break
		}
		fill := r.result.Channels[i].Fill
		if growth := fill - half.result.Channels[i].Fill; growth > 0 {
			projected := units.MulDiv(m.channels[i].depth-fill, were-were/2, growth) + 2
			if more := least(2*projected, func(n int64) bool { run := after(were + n); return run.hung() || run.faulty() }); more > 0 {
				return &backlog{channel: i, round: were + more, exact: true}
			}
		}
	}
	return nil
}
