package validate

import (
	"context"

	"github.com/bspgen/bspgen/validate/netlist"
	"github.com/bspgen/bspgen/validate/report"
)

// Survey is Run without the workload's own runs: it applies the static rules and finds the pause
// that each FIFO covers. The design is nil if it cannot be read. The only error is the context's.
func Survey(ctx context.Context, target Target) (*netlist.Design, *report.Board, error) {
	c, m := prepare(ctx, target)
	if m != nil {
		c.measurePauses(m)
	}
	return c.design, c.conclude(), ctx.Err()
}
