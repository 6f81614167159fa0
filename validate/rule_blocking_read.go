package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel"
	"github.com/bspgen/bspgen/validate/sim"
)

// checkBlockingCalls finds a kernel that serves a converter and can be held up by the user's own logic.
func (c *check) checkBlockingCalls(m *model) {
	served := map[*kernel.Copy]*modelChannel{}
	m.sources.eachCall(func(o owner, use sim.Use) {
		if ch := m.channels[use.Channel]; ch.urgent() && (served[o.Copy] == nil || ch.port.converter) {
			served[o.Copy] = ch
		}
	})
	reported := map[int]bool{}
	m.sources.eachCall(func(o owner, use sim.Use) {
		ch, urgent := m.channels[use.Channel], served[o.Copy]
		if urgent == nil || ch.port == nil || ch.port.converter || o.call.Kind.Tries() || reported[use.Channel] || isAlwaysReady(c.design.Channels[use.Channel]) {
			return
		}
		// A hand-written BSP does not say which ends are converters, but its workload says which can wait.
		if !urgent.port.converter && ch.urgent() {
			return
		}
		reported[use.Channel] = true
		name := m.sources.Channels[o.call.Channel].Name
		f := c.findings.Warnf(diag.BlockingRead, o.call.Pos, "`%s` blocks on the external end `%s`, but it also serves `%s`, which cannot wait", o.Name, ch.name, urgent.name).
			WithDetail("whenever the logic behind `%s` is late or stops, so does the kernel", ch.name).
			WithFix("use read_channel_nb_intel(%s, &valid), and keep the last value when none has come", name)
		if use.Writes {
			f.WithFix("use write_channel_nb_intel(%s, value), and drop or keep the value when it fails", name)
		}
	})
}
