package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/sim"
)

// explainHang reports who waits for whom in a run that hung.
func (c *check) explainHang(m *model, r *run) {
	hang := r.result.Hang
	first := m.kernels[hang.Stuck[0].Kernel]
	f := c.findings.Errorf(diag.Deadlock, first.at, "`%s` hangs on launch %d, at %s", first.Name, hang.Stuck[0].Launch, r.system.Clock.Time(hang.Edge))
	for _, stuck := range hang.Stuck {
		if k := m.kernels[stuck.Kernel]; stuck.Kind == sim.Queued {
			f.WithRelated(k.at, "`%s` waits for `%s` to leave the queue", k.Name, m.kernels[stuck.Behind].Name)
		} else {
			f.WithRelated(k.at, "`%s` waits on `%s`", k.Name, m.channels[stuck.Op.Channel].name)
		}
	}
}
