package quartus

import (
	"fmt"
	"strings"
	"testing"
)

var modules = map[string]string{
	"module other(x); endmodule module top(a, /* b, */ c); input a; output [3:0] c; function f; input [7:0] a; endfunction endmodule":   "a c[3:0]",
	"module top #(parameter W = 4, V = W*2) (input wire [V-1:0] a, b, (* keep *) output reg c = 0, inout [0:1] d); endmodule":           "a[7:0] b[7:0] c d[1:0] in-header",
	"`define A\nmodule top(input a\n`ifdef A\n, b\n`ifdef B\n, c\n`endif\n`else\n, d\n`endif\n`ifndef GIVEN\n, e\n`endif\n); endmodule": "a b in-header",
	"`include \"x.vh\"\nmodule top(input a\n`ifdef A\n, b\n`endif\n); endmodule":                                                        "a in-header doubtful",
	"module top(a); input [N:0] a; always @(*) begin x = \");\"; end sys #(1) u0 (.p({a, b[1]}), .q()); old u1 (a); endmodule":          "a[?] u0:map[p:[a b] q:[]] u1:map[]",
}

func TestModuleOutline(t *testing.T) {
	for text, want := range modules {
		m, failure := ParseModule("top.v", text, "top", []string{"GIVEN"})
		if failure != nil {
			t.Fatalf("%s: %s", text, failure.Message)
		}
		var got []string
		for _, port := range m.Ports {
			switch {
			case port.Sized:
				port.Name += fmt.Sprintf("[%d:%d]", port.High, port.Low)
			case port.Vector:
				port.Name += "[?]"
			}
			got = append(got, port.Name)
		}
		for _, instance := range m.Instances {
			got = append(got, fmt.Sprintf("%s:%v", instance.Name, instance.Wires))
		}
		if m.DeclaresInHeader {
			got = append(got, "in-header")
		}
		if m.Doubtful {
			got = append(got, "doubtful")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}

func FuzzParseModule(f *testing.F) {
	for text := range modules {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, _ := ParseModule("top.v", text, "top", nil); m != nil && m.Header.Open > 0 && text[m.Header.Open-1] != '(' {
			t.Errorf("the header does not open at %d", m.Header.Open)
		}
	})
}
