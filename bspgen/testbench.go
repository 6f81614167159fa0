package bspgen

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/templates"
	"github.com/bspgen/bspgen/validate"
	"github.com/bspgen/bspgen/validate/netlist"
	"github.com/bspgen/bspgen/validate/report"
	"github.com/bspgen/bspgen/validate/sim"
)

// Testbench is a self-checking Verilog bench for one run of a board.
type Testbench struct {
	Report *report.Board // the findings that kept it from being made, if any
	Files  Files         // nil if it could not be made
	Clock  units.Frequency
}

// PlanUpdate compares the bench with a folder, and changes nothing.
func (t *Testbench) PlanUpdate(dir string) *Update { return planUpdate(dir, t.Files) }

// NewTestbench makes the bench of a board file at one kernel clock, or at the slowest if that is 0.
// The only error is the context's.
func NewTestbench(ctx context.Context, file source.Path, clock units.Frequency, options Options) (*Testbench, error) {
	v, findings, err := generateFile(ctx, file, options)
	if v == nil {
		return &Testbench{Report: failed(file, findings)}, err
	}
	scenario, findings, err := validate.NewScenario(ctx, v.target(options), clock)
	if v.relocate(findings, nil); scenario == nil || err != nil {
		return &Testbench{Report: failed(file, findings)}, err
	}
	b := &bench{Scenario: scenario, Name: v.design.Name, variant: v, files: Files{}, clockIndex: map[*netlist.Clock]int{}}
	if failure := b.build(); failure != nil {
		return &Testbench{Report: failed(file, diag.List{failure})}, nil
	}
	result := report.NewBoard(b.Name, file.String()).Conclude()
	return &Testbench{Report: result, Files: b.files, Clock: scenario.System.Clock}, withManifest(b.files, nil)
}

// bench writes the Verilog of a scenario.
type bench struct {
	*validate.Scenario
	variant    *Variant
	files      Files
	clockIndex map[*netlist.Clock]int

	// What the templates need.
	Name                string
	Clocks              []benchClock // the kernel's first
	Wires, Body, Prints []string
	conditions          []string // that hold at the end if the bench agrees
}

type benchClock struct {
	Name string
	Rate units.Frequency
}

const kernelClock = "clocks[0]"

func (b *bench) build() *diag.Finding {
	b.Clocks = []benchClock{{"the kernel clock", b.System.Clock}}
	owners := map[int]int{}
	for k, kernel := range b.System.Kernels {
		for _, use := range kernel.Channels {
			owners[use.Channel] = k
		}
	}
	own := map[string]*Channel{}
	for _, c := range b.variant.design.Channels {
		own[c.ID] = c
	}
	for i, ch := range b.Design.Channels {
		if _, used := owners[i]; used && own[ch.ID] == nil {
			return diag.Errorf(diag.Output, b.variant.design.node.Get("base").At(), "a test bench holds only what bspgen generates, and `%s` is a channel of the base", ch.ID).
				WithFix("give --workload a file that leaves it out")
		}
	}
	if failure := b.addSubsystem(); failure != nil {
		return failure
	}
	b.addKernels()
	for i, ch := range b.Design.Channels {
		if c := own[ch.ID]; c != nil {
			open := "1'b0"
			if k, used := owners[i]; used {
				open = fmt.Sprintf("running && !finished%d", k)
				if cutOff := b.Result.Kernels[k].CutOff; cutOff > 0 {
					open += fmt.Sprintf(" && edges < 64'd%d", cutOff)
				}
			} else {
				b.line("assign %s = 1'b0;", kernelWire(ch, "offer"))
			}
			b.addChannel(i, c, open)
		}
	}
	b.tieIdleInputs()
	b.line("assign agrees = %s;", strings.Join(b.conditions, "\n      && "))
	b.files["bench.v"], b.files["bench_board.v"] = newFile(templates.Render("bench.v", b)), newFile(templates.Render("bench_board.v", b))
	b.files[readmeFile] = newFile(templates.Render("bench_README.md", b))
	return nil
}

func (b *bench) line(format string, args ...any) {
	b.Body = append(b.Body, fmt.Sprintf(format, args...))
}

// wire declares a wire and returns its name.
func (b *bench) wire(width int64, format string, args ...any) string {
	name := fmt.Sprintf(format, args...)
	if width == 1 {
		b.Wires = append(b.Wires, fmt.Sprintf("wire %s;", name))
	} else {
		b.Wires = append(b.Wires, fmt.Sprintf("wire [%d:0] %s;", width-1, name))
	}
	return name
}

// bindings are the parameters or the ports of an instance, by name.
type bindings[T any] map[string]T

func (m bindings[T]) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(m)) {
		value := fmt.Sprint(m[name])
		if n, isNumber := any(m[name]).(int64); isNumber && n >= 1<<31 {
			value = "64'd" + value
		}
		parts = append(parts, fmt.Sprintf(".%s(%s)", name, value))
	}
	return strings.Join(parts, ", ")
}

type (
	numbers = bindings[int64]
	wires   = bindings[string]
)

func (b *bench) instance(module string, parameters fmt.Stringer, ports wires) {
	if text := parameters.String(); text != "" {
		module += " #(" + text + ")"
	}
	b.line("%s u%d (%s);", module, len(b.Body), ports)
}

// model instantiates one of the bench's own modules.
func (b *bench) model(module string, parameters numbers, ports wires) {
	b.files[module+".v"] = newFile(templates.HDL(module))
	b.instance(module, parameters, ports)
}

// tally counts the edges of a clock on which a condition holds, and returns the count's wire.
func (b *bench) tally(clock, when string) string {
	count := b.wire(32, "tally%d", len(b.Body))
	b.model("bench_tally", nil, wires{"clk": clock, "reset": "reset", "when": when, "count": count})
	return count
}

func (b *bench) clock(c *netlist.Clock) string {
	if c == nil || c == b.Design.KernelClock || c.Rate == 0 {
		return kernelClock
	}
	if _, known := b.clockIndex[c]; !known {
		b.clockIndex[c], b.Clocks = len(b.Clocks), append(b.Clocks, benchClock{c.Name, c.Rate})
	}
	return fmt.Sprintf("clocks[%d]", b.clockIndex[c])
}

// addKernels adds the traffic patterns and their queues, and says when the run is over.
func (b *bench) addKernels() {
	var queues [][]int
	queueOf := map[string]int{}
	var finished []string
	for k, kernel := range b.System.Kernels {
		q, shared := queueOf[kernel.Queue]
		if !shared || kernel.Queue == "" {
			q, queueOf[kernel.Queue], queues = len(queues), len(queues), append(queues, nil)
		}
		queues[q] = append(queues[q], k)
		b.line("")
		b.line("// The kernel %s", kernel.Name)
		b.addKernel(k, kernel, len(queues[q]) == 1)
		finished = append(finished, fmt.Sprint("finished", k))
	}
	for _, queue := range queues {
		ports := wires{}
		for _, port := range []string{"handoff", "more", "start"} {
			var names []string
			for _, k := range queue {
				names = append(names, fmt.Sprint(port, k))
			}
			ports[port] = concatenation(names)
		}
		b.model("bench_queue", numbers{"KERNELS": int64(len(queue))}, ports)
	}
	last := b.Result.End
	b.line("")
	if b.Result.Outcome == sim.Finished {
		b.line("// The kernels should finish on edge %d, and are given twice that.", last)
		b.conditions, last = append(b.conditions, strings.Join(finished, " && ")), 2*last
	} else {
		b.line("// The kernels never finish, so the run stops where bspgen's does.")
	}
	b.Wires = append(b.Wires, "reg [63:0] edges;", fmt.Sprintf("wire running = edges != 64'd%d;", last))
	b.line("always @(posedge %s or posedge reset) if (reset) edges <= 0; else if (running) edges <= edges + 1;", kernelClock)
	b.line("assign done = !running || %s;", strings.Join(finished, " && "))
}

func (b *bench) addKernel(k int, kernel sim.Kernel, first bool) {
	program := kernel.New()
	program.Start()
	burst, _, _ := program.Next(sim.Reply{}) // a traffic pattern is one burst, and cannot fail
	calls := burst.Body[:len(burst.Body)-1]
	var able, offer []string
	for _, call := range calls {
		able, offer = append(able, kernelWire(b.Design.Channels[call.Channel], "able")), append(offer, kernelWire(b.Design.Channels[call.Channel], "offer"))
	}
	stallFor, stallEvery := kernel.Stall.Cycles(b.System.Clock)
	ports := wires{"clk": kernelClock, "reset": "reset", "able": concatenation(able), "offer": concatenation(offer)}
	for _, port := range []string{"start", "handoff", "more", "finished"} {
		ports[port] = b.wire(1, "%s%d", port, k)
	}
	b.model("bench_kernel", numbers{
		"CALLS": int64(len(calls)), "BLOCK": burst.Times, "LAUNCHES": kernel.Launches, "II": burst.Body[len(calls)].Cycles,
		"GAP": kernel.Gap.Cycles(b.System.Clock), "STALL_FOR": stallFor, "STALL_EVERY": max(stallEvery, 1), "FIRST": flag(first),
	}, ports)
}

// kernelWire names the wire of the kernel's `offer`, of the board's `able`, or of the `data`.
func kernelWire(ch *netlist.Channel, signal string) string {
	if signal != "data" {
		signal = map[bool]string{true: "ready", false: "valid"}[ch.KernelReads == (signal == "offer")]
	}
	return net(ch.Path[0].Near, signal)
}

// copyHDL adds the Verilog among the variant's files in a folder, and returns it all as one text.
func (b *bench) copyHDL(dir string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(b.variant.Files)) {
		if ext := path.Ext(name); strings.HasPrefix(name, dir) && (ext == ".v" || ext == ".sv" || ext == ".vh") && path.Base(name) != templates.KindLock+".v" {
			flat := path.Base(name)
			if ext == ".sv" {
				flat = strings.TrimSuffix(flat, ext) + ".v"
			}
			b.files[flat], text = b.variant.Files[name], text+string(b.variant.Files[name].Data)
		}
	}
	return text
}

func isWiring(i *netlist.Interface) bool {
	return i.Type == qsys.TypeStream || i.Type == qsys.TypeConduit
}
