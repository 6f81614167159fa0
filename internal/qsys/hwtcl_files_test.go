package qsys

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/bspgen/bspgen/internal/source"
)

func TestDescribeFile(t *testing.T) {
	const head = "source lib/name.tcl\nset_module_property VERSION 2.0\nadd_parameter W INTEGER 8\n"
	for _, script := range []string{
		`add_fileset s QUARTUS_SYNTH "" ""; set_fileset_property s TOP_LEVEL fir_top; add_fileset_file a.v VERILOG PATH ./hdl/a.v
		 add_fileset t SIM_VERILOG "" ""; set_fileset_property t TOP_LEVEL bench; add_fileset_file b.v VERILOG PATH b.v`,
		`add_fileset s QUARTUS_SYNTH files; set_fileset_property s TOP_LEVEL fir_top; add_fileset t SIM_VERILOG ""
		 proc files name {add_fileset_file a.v VERILOG PATH hdl/a.v}`,
		`set_module_property TOP_LEVEL_HDL_MODULE fir_top; add_file hdl/a.v {SYNTHESIS SIMULATION}; add_file b.v SIMULATION`,
	} {
		files := fstest.MapFS{"x_hw.tcl": {Data: []byte(head + script)}, "lib/name.tcl": {Data: []byte("set_module_property NAME fir")}}
		c, findings := DescribeFile(source.In(files, "ip").Join("x_hw.tcl"), nil)
		got := fmt.Sprintln(c.Kind, c.Version, c.TopLevel, c.Declared, c.Files, c.Unresolved, len(findings))
		if want := "fir 2.0 fir_top [W] [hdl/a.v lib/name.tcl]  0\n"; got != want {
			t.Errorf("%s\n got %swant %s", script, got, want)
		}
	}
}
