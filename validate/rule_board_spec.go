//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkVariantName holds the board's name against its folder's. The format's other rules need only
// board_spec.xml, and are applied as it is read.
func checkVariantName(s *structure) {
	if _, onDisk := s.Dir.OnDisk(); s.Spec == nil || !onDisk || s.Spec.Name.Value == "" || s.Spec.Name.Value == s.Dir.Base() {
		return
	}
	for _, compiled := range []string{"system.tcl", "kernel_system.tcl", "kernel_system.v", "kernel_system.qsys"} {
		if s.Dir.Join(compiled).IsFile() {
			return // the compiler names its copy after the kernel
		}
	}
	// Outside a package the SDK does not look for the folder, and generated output may be put anywhere.
	level := diag.Warning
	if s.Env == nil && s.Dir.Join(netlist.Subsystem+".qsys").IsFile() {
		level = diag.Note
	}
	s.Addf(level, diag.BoardSpec, s.Spec.Name.At, "the board is named `%s`, but its folder `%s`", s.Spec.Name.Value, s.Dir.Base()).
		WithFix("give the folder and the board one name before you install the variant")
}
