package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel"
)

// checkPrintf notes a printf in a kernel that has a finding about a hang.
func (c *check) checkPrintf(k *kernel.Kernel) {
	if len(k.Printfs) > 0 {
		c.findings.Notef(diag.PrintfHang, k.Printfs[0], "if `%s` hangs, this printf shows nothing, as output arrives only when the kernel ends", k.Name).
			WithFix("do not take its silence to mean that the line was not reached; cure the hang first")
	}
}
