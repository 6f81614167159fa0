//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"math/bits"

	"github.com/bspgen/bspgen/internal/diag"
)

// checkFIFODepths finds a FIFO in memory whose depth is not a power of two, or whose synchroniser is too short.
func checkFIFODepths(s *structure) {
	for _, in := range s.Instances {
		inMemory, _ := in.Int("USE_MEMORY_BLOCKS")
		if !in.IsDualClockFIFO() && (!in.IsSingleClockFIFO() || inMemory == 0) {
			continue
		}
		for _, name := range []string{"WR_SYNC_DEPTH", "RD_SYNC_DEPTH"} {
			if stages, _ := in.Int(name); stages == 1 && in.IsDualClockFIFO() {
				s.Warnf(diag.ClockDomain, in.Parameters[name].At, "`%s` passes a pointer between its clocks through one register, which does not guard against metastability", in.Path).
					WithFix("set %s to 3, or at least 2", name)
			}
		}
		switch depth, known := in.Int("FIFO_DEPTH"); {
		case !known:
			s.NotChecked = append(s.NotChecked, "the depth of `"+in.Path+"`, whose .ip file is missing")
		case depth < 2 || bits.OnesCount64(uint64(depth)) != 1:
			s.Errorf(diag.FIFODepth, in.Parameters["FIFO_DEPTH"].At, "the depth of `%s` is %d, but must be a power of two and at least 2", in.Path, depth).
				WithDetail("Quartus rounds such a depth up or refuses it, and from Pro 21.3 on the FIFO corrupts data").
				WithFix("use %d", uint64(1)<<bits.Len64(uint64(max(depth, 2)-1)))
		}
	}
}
