package validate

import (
	"fmt"

	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

const (
	// traceEdges is how many edges of the slowest clock a trace shows on each side of its middle.
	traceEdges = 100
	// maxTraceCycles bounds that in kernel cycles.
	maxTraceCycles = 20_000
	// traceWork is how much more work than a run's the way to a trace may take, as it skips less.
	traceWork = 20
)

// trace records the edges around the earliest fault of any run, or else around a hang or the start.
func (c *check) trace(m *model, runs []*run) *report.Trace {
	var chosen *run
	middle, about := int64(0), "the start"
	for _, r := range runs {
		if r.result == nil {
			continue
		}
		if chosen == nil {
			if chosen = r; r.hung() {
				middle, about = r.result.Hang.Edge, "the hang"
			}
		}
		for i, got := range r.result.Channels {
			if got.FirstFault == 0 {
				continue
			}
			edge, clock := m.faultTime(r, i)
			if edge = units.MulDivUp(edge, int64(r.system.Clock), int64(clock)); middle == 0 || r.system.Clock.Seconds(edge) < chosen.system.Clock.Seconds(middle) {
				chosen, middle, about = r, edge, "the first fault of "+m.channels[i].name
			}
		}
	}
	if chosen == nil || len(m.byID) == 0 {
		return nil
	}
	clock, reach := chosen.system.Clock, int64(traceEdges)
	t := &report.Trace{About: fmt.Sprintf("%s, at %s, with a kernel clock of %s", about, clock.Time(middle), clock)}
	for _, ch := range m.channels[:len(m.byID)] {
		reach = max(reach, min(units.MulDivUp(traceEdges, int64(clock), int64(ch.port.farClock(clock))), maxTraceCycles))
		t.Channels = append(t.Channels, report.TracedChannel{ID: ch.name, Handshakes: handshakes(ch.port)})
	}
	probe := &sim.Probe{From: max(1, middle-reach)}
	if seconds := probe.From / int64(clock); seconds > int64(units.MaxDuration/units.Second)/2 {
		t.Seconds = seconds - 1
	}
	probe.Edge = func(e sim.ProbedEdge) {
		h := &t.Channels[e.Channel].Handshakes[e.Handshake]
		h.Period = e.Clock.Period(1)
		h.Edges = append(h.Edges, report.TracedEdge{Time: e.Clock.Period(e.Edge - t.Seconds*int64(e.Clock)), Valid: e.Valid, Ready: e.Ready, Fill: e.Fill})
	}
	if c.try(chosen.system, sim.Options{Until: middle + reach, Probe: probe, Budget: units.MulDiv(c.MaxWork, traceWork, 1)}).undecided {
		return nil
	}
	return t
}

func handshakes(p *boardPort) []report.TracedHandshake {
	all := make([]report.TracedHandshake, len(p.fifos)+1)
	for i := range all {
		all[i].Name = fmt.Sprint("between", i)
	}
	all[0].Name, all[len(all)-1].Name = "in", "out"
	return all
}
