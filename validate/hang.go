package validate

import (
	"fmt"
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/kernel"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

// maxStuckShown is how many kernels of one hang are listed.
const maxStuckShown = 16

// hang is the stuck kernels of one network.
type hang struct {
	*model
	*run
	network []int
	stuck   []sim.Stuck
	// chain leads from a launched kernel to the root: a kernel that waits for none that is stuck,
	// or the last of a cycle, which starts at the index cycle. That is -1 if there is no cycle.
	chain []sim.Stuck
	cycle int
}

// explainHang reports who waits for whom in a run that hung.
func (c *check) explainHang(m *model, r *run) {
	for _, network := range sim.Networks(r.system) {
		h := &hang{model: m, run: r, network: network}
		for _, stuck := range r.result.Hang.Stuck {
			if slices.Contains(network, stuck.Kernel) {
				h.stuck = append(h.stuck, stuck)
			}
		}
		if len(h.stuck) > 0 {
			h.trace()
			c.reportHang(h)
		}
	}
}

// trace follows the waits from the kernel that best shows the hang: one that the host is waiting for.
func (h *hang) trace() {
	rank := func(s sim.Stuck) int {
		k := h.kernels[s.Kernel]
		return slices.Index([]bool{!k.Autorun && !k.Endless && s.Kind != sim.Queued, !k.Autorun && s.Kind != sim.Queued, true}, true)
	}
	h.chain = []sim.Stuck{slices.MinFunc(h.stuck, func(a, b sim.Stuck) int { return rank(a) - rank(b) })}
	for {
		awaited := h.awaited(h.chain[len(h.chain)-1])
		isAwaited := func(s sim.Stuck) bool { return s.Kernel == awaited }
		next := slices.IndexFunc(h.stuck, isAwaited)
		if h.cycle = slices.IndexFunc(h.chain, isAwaited); h.cycle >= 0 || next < 0 {
			return
		}
		h.chain = append(h.chain, h.stuck[next])
	}
}

// awaited returns the kernel that s waits for, or -1.
func (h *hang) awaited(s sim.Stuck) int {
	switch s.Kind {
	case sim.Queued:
		return s.Behind
	case sim.Spinning:
		return -1
	default:
		far := sim.Use{Channel: s.Op.Channel, Writes: s.Op.Kind.Reads()}
		return slices.IndexFunc(h.kernels, func(k *modelKernel) bool { return slices.Contains(k.Channels, far) })
	}
}

// at is the line on which a kernel is stuck.
func (h *hang) at(s sim.Stuck) diag.Pos {
	switch k := h.sourceOf(s.Kernel); {
	case k == nil || s.Kind == sim.Queued:
		return h.kernels[s.Kernel].at
	case s.Kind == sim.Spinning:
		return k.program.EndlessLoop()
	default:
		var turns kernel.Turns
		for _, entry := range h.sources.running {
			if entry.modelKernel == k.modelKernel {
				turns = append(turns, entry.program)
			}
		}
		return turns.Pos(s.Op.Site)
	}
}

// wait words what a kernel is stuck in.
func (h *hang) wait(s sim.Stuck) string {
	switch s.Kind {
	case sim.Queued:
		return fmt.Sprintf("waits for `%s` to leave the queue `%s`", h.kernels[s.Behind].Name, h.kernels[s.Kernel].Queue)
	case sim.Spinning:
		return "is in a loop that never ends"
	default:
	}
	ch := h.channels[s.Op.Channel]
	action := map[sim.OpKind]string{sim.Read: "waits to read", sim.Write: "waits to write", sim.TryRead: "keeps trying to read", sim.TryWrite: "keeps trying to write"}[s.Op.Kind]
	room := ch.depth
	if ch.port != nil {
		room = ch.port.capacity()
	}
	// The call cannot complete, which gives the fill in the end.
	var fill int64
	if !s.Op.Kind.Reads() {
		fill = room
	}
	if room == 0 {
		return fmt.Sprintf("%s `%s` (unbuffered)", action, ch.name)
	}
	return fmt.Sprintf("%s `%s` (%s of %s)", action, ch.name, units.Count(fill), units.Plural(room, "beat"))
}

func (c *check) reportHang(h *hang) {
	first := h.chain[0]
	f := c.findings.Errorf(diag.Deadlock, h.at(first), "`%s` hangs on launch %s, at %s: it %s",
		h.kernels[first.Kernel].Name, units.Count(first.Launch), h.run.system.Clock.Time(h.result.Hang.Edge), h.wait(first))
	others := slices.Clone(h.chain[1:])
	for _, s := range h.stuck {
		if !slices.Contains(h.chain, s) {
			others = append(others, s)
		}
	}
	for _, s := range others[:min(len(others), maxStuckShown)] {
		if k := h.kernels[s.Kernel]; k.Autorun {
			f.WithRelated(h.at(s), "the autorun kernel `%s` %s", k.Name, h.wait(s))
		} else {
			f.WithRelated(h.at(s), "`%s`, on launch %s, %s", k.Name, units.Count(s.Launch), h.wait(s))
		}
	}
	if h.cycle >= 0 {
		h.explainCycle(f)
	} else {
		c.explainRoot(h, f)
	}
	h.explainEffects(f)
	if len(others) > maxStuckShown {
		f.WithDetail("%d more kernels are stuck", len(others)-maxStuckShown)
	}
	c.cureHang(h, f)
	if len(c.clocks) > 1 {
		f.WithDetail("this is at a kernel clock of %s", h.run.system.Clock)
	}
	for _, s := range h.stuck {
		c.board.Waits = append(c.board.Waits, h.edge(s))
		if k := h.sourceOf(s.Kernel); k != nil {
			c.checkPrintf(k.start.Copy.Kernel)
		}
	}
}

// edge is a stuck kernel's part of the wait-for graph.
func (h *hang) edge(s sim.Stuck) report.Wait {
	w := report.Wait{Kernel: h.kernels[s.Kernel].Name, For: h.kernels[s.Kernel].Name, Pos: h.at(s)}
	if s.Kind == sim.Blocked || s.Kind == sim.Polling {
		w.Channel = h.channels[s.Op.Channel].name
		w.For = "the far end of " + w.Channel
	}
	if awaited := h.awaited(s); awaited >= 0 {
		w.For = h.kernels[awaited].Name
	}
	return w
}
