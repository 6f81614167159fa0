package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/kernel"
)

// A global atomic is a read and a write, each of 100 to 200 cycles.
const leastAtomicCycles, mostAtomicCycles = 200, 400

// checkSpinLocks finds work-items of one group that wait for each other in a loop.
func (c *check) checkSpinLocks(s *sources) {
	for _, k := range s.Kernels {
		many, items := !isTask(k), int64(0)
		for _, running := range s.running {
			if running.start.Copy.Kernel == k {
				many, items = workItems(running.start.Local) > 1, workItems(running.start.Global)
			}
		}
		for _, spin := range k.Spins {
			// With no launch to go by, a kernel that only polls a flag may be a task that waits for the host.
			if many && (items > 0 || k.UsesIDs || spin.Atomics > 0) {
				c.reportSpin(k, spin, items)
			}
		}
	}
}

func (c *check) reportSpin(k *kernel.Kernel, spin kernel.Spin, items int64) {
	memory := "memory"
	if spin.Memory != "" {
		memory = "`" + spin.Memory + "`"
	}
	f := c.findings.Warnf(diag.SpinLock, spin.Loop, "the work-items of `%s` spin on %s, and may never finish", k.Name, memory).
		WithDetail("those of one group make no independent progress, so the one that is waited for can be stuck behind the ones that wait").
		WithDetail("the emulator runs work-items one after another, and never shows this").
		WithFix("do the update in one atomic call such as atomic_add, or write a single work-item kernel, which needs no lock")
	if atomics := int64(spin.Atomics); spin.Global && atomics > 0 {
		f.WithDetail("even with no waiting, each work-item makes %s at %d to %d cycles each", units.Plural(atomics, "global atomic call"), leastAtomicCycles, mostAtomicCycles)
		if items > 0 {
			f.WithDetail("for %s that is %s to %s cycles, so a slow kernel can pass for a hung one", units.Plural(items, "work-item"),
				units.Count(units.MulDiv(items, atomics*leastAtomicCycles, 1)), units.Count(units.MulDiv(items, atomics*mostAtomicCycles, 1)))
		}
	}
	c.checkPrintf(k)
}
