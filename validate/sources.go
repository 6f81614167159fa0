package validate

import "github.com/bspgen/bspgen/internal/diag"

// addSources reads the workload's OpenCL files, applies the kernel rules and adds the kernels and
// their channels to the model.
func (c *check) addSources(*model) {
	c.findings.Errorf(diag.Inconclusive, c.Workload.Get("sources").At(), "kernels cannot be read from source yet").
		WithFix("describe them as traffic patterns")
}

// afterSoundRuns applies the kernel rules that compare a changed system with one that runs well.
func (c *check) afterSoundRuns(*model, []*run) {}
