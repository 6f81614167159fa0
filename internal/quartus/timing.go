package quartus

import (
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/tcl"
)

// Timing is what a project's .sdc files say about clocks, and about the paths that go untimed.
type Timing struct {
	Clocks []NamedClock
	Cuts   []Cut
	// Unread holds the places of cuts that a failed command may have kept from being run.
	Unread []diag.Pos
}

// NamedClock is a clock that a constraint creates on ports or pins.
type NamedClock struct {
	Name    string
	Targets []string
}

// Cut is a set_clock_groups, which has Groups, or a set_false_path.
type Cut struct {
	At       diag.Pos
	Groups   [][]Pattern
	From, To []Pattern   // nil for anywhere
	Through  [][]Pattern // a path must pass a node of each
}

// Pattern selects clocks or nodes by name.
type Pattern struct {
	Text string
	Kind PatternKind
}

// PatternKind is what a pattern selects.
type PatternKind string

// The kinds of pattern. A bare name may be any of them.
const (
	BarePattern  PatternKind = ""
	ClockPattern PatternKind = "clock"
	NodePattern  PatternKind = "node"
	PortPattern  PatternKind = "port"
)

// A collection is a list of patterns, each with its kind and this mark in front.
const kindMark = "\x00"

// ReadTiming runs .sdc files, for their clocks and cuts only.
func ReadTiming(files []source.Path) (*Timing, diag.List) {
	t := &Timing{}
	var findings diag.List
	for _, file := range files {
		text, failure := file.Text()
		var script *tcl.Script
		if failure == nil {
			script, failure = tcl.Parse(file.String(), text)
		}
		if failure != nil {
			findings.Add(failure)
			continue
		}
		ran := map[int]bool{}
		failures := tcl.New(file, func(c *tcl.Call) (string, error) {
			ran[c.Pos().Line] = true
			return t.command(c)
		}).RunEach(script)
		for _, failure := range failures {
			if failure.IsFault() {
				findings.Add(failure.Finding())
			}
		}
		for i, line := range strings.Split(text, "\n") {
			code, _, _ := strings.Cut(line, "#")
			if len(failures) > 0 && !ran[i+1] && (strings.Contains(code, "set_false_path") || strings.Contains(code, "set_clock_groups")) {
				t.Unread = append(t.Unread, diag.Pos{File: file.String(), Line: i + 1, Column: 1})
			}
		}
	}
	return t, findings
}

func (t *Timing) command(c *tcl.Call) (string, error) {
	if index, ok := bitIndex(c); ok {
		return index, nil
	}
	switch c.Name {
	case "get_clocks":
		return collection(ClockPattern, c.Args), nil
	case "all_clocks":
		return collection(ClockPattern, []string{"*"}), nil
	case "get_ports":
		return collection(PortPattern, c.Args), nil
	case "all_inputs", "all_outputs":
		return collection(PortPattern, []string{"*"}), nil
	case "get_registers", "get_keepers", "get_pins", "get_cells", "get_nodes", "get_nets":
		return collection(NodePattern, c.Args), nil
	case "foreach_in_collection":
		return "", tcl.ErrNoCommand
	case "create_clock", "create_generated_clock":
		options, words := arguments(c.Args, func(name string) bool { return name == "-add" || name == "-invert" })
		clock := NamedClock{Name: first(options["-name"])}
		for _, target := range patterns(words) {
			clock.Targets = append(clock.Targets, target.Text)
		}
		if clock.Name == "" {
			clock.Name = first(clock.Targets)
		}
		t.Clocks = append(t.Clocks, clock)
	case "set_clock_groups", "set_false_path":
		if c.Known() != nil {
			t.Unread = append(t.Unread, c.Pos())
		} else {
			t.addCut(c)
		}
	}
	c.Mark(tcl.Unknown)
	return "", nil
}

func (t *Timing) addCut(c *tcl.Call) {
	// The timing analyser takes any start of an option's name that is not ambiguous.
	valued := []string{"-group", "-from", "-to", "-through", "-comment", "-rise_from", "-fall_from", "-rise_to", "-fall_to"}
	args := slices.Clone(c.Args)
	for i, arg := range args {
		if full := slices.DeleteFunc(slices.Clone(valued), func(name string) bool { return !strings.HasPrefix(name, arg) }); len(full) == 1 {
			args[i] = full[0]
		}
	}
	options, _ := arguments(args, func(name string) bool { return !slices.Contains(valued, name) })
	cut := Cut{At: c.Pos()}
	for _, group := range options["-group"] {
		cut.Groups = append(cut.Groups, patterns([]string{group}))
	}
	cut.From = patterns(slices.Concat(options["-from"], options["-rise_from"], options["-fall_from"]))
	cut.To = patterns(slices.Concat(options["-to"], options["-rise_to"], options["-fall_to"]))
	for _, through := range options["-through"] {
		cut.Through = append(cut.Through, patterns([]string{through}))
	}
	if cut.Groups != nil || cut.From != nil || cut.To != nil || cut.Through != nil {
		t.Cuts = append(t.Cuts, cut)
	}
}

func collection(kind PatternKind, args []string) string {
	_, words := arguments(args, func(string) bool { return true })
	var items []string
	for _, p := range patterns(words) {
		items = append(items, string(kind)+kindMark+p.Text)
	}
	return tcl.JoinList(items)
}

func patterns(lists []string) []Pattern {
	var all []Pattern
	for _, list := range lists {
		items, _ := tcl.SplitList(list)
		for _, item := range items {
			if kind, text, marked := strings.Cut(item, kindMark); marked {
				all = append(all, Pattern{Text: text, Kind: PatternKind(kind)})
			} else {
				all = append(all, Pattern{Text: item})
			}
		}
	}
	return all
}
