package validate

import (
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/schema"
	"github.com/bspgen/bspgen/validate/sim"
)

// Workload is the `workload` section of a file. It stays in the form of schema nodes, since every
// value in it may be the place of a finding.
type Workload struct {
	*schema.Node
	Dir source.Path // the folder against which its paths are resolved
}

// LoadWorkload reads a file that has a `workload` key. A board file will do.
func LoadWorkload(file source.Path) (*Workload, diag.List) {
	root, findings := schema.Load(file, schema.Workload)
	if root == nil {
		return nil, findings
	}
	workload, more := NewWorkload(root.Get("workload"), file.Dir())
	return workload, append(findings, more...)
}

// NewWorkload checks what can be checked of a workload without a board. It returns nil for an
// absent node.
func NewWorkload(n *schema.Node, dir source.Path) (*Workload, diag.List) {
	if n == nil {
		return nil, nil
	}
	w := &Workload{Node: n, Dir: dir}
	var findings diag.List
	for _, k := range w.Kernels() {
		w.checkKernel(k, &findings)
	}
	return w, findings
}

// Kernels lists the entries of `kernels`. It works on a nil workload, as Stream does.
func (w *Workload) Kernels() []Launch {
	if w == nil {
		return nil
	}
	var launches []Launch
	for _, n := range w.Get("kernels").Items() {
		launches = append(launches, Launch{n})
	}
	return launches
}

// Stream returns the entry of `streams` for a channel, or nil.
func (w *Workload) Stream(id string) *schema.Node {
	if w == nil {
		return nil
	}
	return w.Get("streams").Get(id)
}

// HasSources reports whether the workload names OpenCL files.
func (w *Workload) HasSources() bool { return w != nil && len(w.Get("sources").Items()) > 0 }

func (w *Workload) checkKernel(k Launch, findings *diag.List) {
	stall := k.Get("stall")
	if every := stall.Get("every"); every.OK() && stall.Get("for").OK() && stall.Get("for").Duration() >= every.Duration() {
		findings.Errorf(diag.Schema, stall.At(), "a stall of %s in every %s leaves the kernel no time to work", stall.Get("for").Duration(), every.Duration()).
			WithFix("make `every` longer than `for`")
	}
	switch {
	case !k.Sound():
	case k.IsPattern() && k.Get("block") == nil:
		findings.Errorf(diag.Schema, k.At(), "the traffic pattern `%s` needs the key `block`", k.Name()).
			WithFix("add `block`: the beats that it moves on each channel in a launch")
	case k.IsPattern():
		ids := slices.Concat(k.Get("reads").Items(), k.Get("writes").Items())
		seen := map[string]bool{}
		for _, id := range ids {
			if seen[id.Text()] {
				findings.Errorf(diag.Schema, id.At(), "`%s` names `%s` twice", k.Name(), id.Text()).WithFix("list each channel once")
			}
			seen[id.Text()] = true
		}
		if len(ids) == 0 {
			findings.Errorf(diag.Schema, k.At(), "the traffic pattern `%s` names no channel", k.Name()).WithFix("list one under `reads` or `writes`")
		}
		for _, e := range k.Entries() {
			if !slices.Contains([]string{"name", "reads", "writes", "block", "queue", "ii", "launches", "gap", "stall"}, e.Key) {
				findings.Errorf(diag.Schema, e.At, "`%s` is for a kernel in `sources`, but `%s` is a traffic pattern", e.Key, k.Name()).
					WithFix("remove `%s`, or `reads`, `writes` and `block`", e.Key)
			}
		}
	case k.Get("block") != nil:
		findings.Errorf(diag.Schema, k.Get("block").At(), "`%s` has a `block`, but neither `reads` nor `writes`", k.Name()).
			WithFix("name the channels of the traffic pattern, or remove `block` for a kernel in `sources`")
	case !w.HasSources() && w.Sound():
		findings.Errorf(diag.Reference, k.Get("name").At(), "the kernel `%s` has no source code and is no traffic pattern", k.Name()).
			WithFix("list its file under `sources`, or give it `reads` or `writes` and a `block`")
	}
}

// CheckChannels reports the workload's references to channels that the board does not have.
// The map says of each channel id whether the kernel reads it.
func (w *Workload) CheckChannels(ids []string, kernelReads map[string]bool) diag.List {
	if w == nil {
		return nil
	}
	var findings diag.List
	known := func(id string, at diag.Pos) bool {
		_, found := kernelReads[id]
		if !found {
			findings.Errorf(diag.Reference, at, "the board has no channel `%s`", id).Fix = diag.Suggest(id, ids)
		}
		return found
	}
	for _, e := range w.Get("streams").Entries() {
		known(e.Key, e.At)
	}
	for _, k := range w.Kernels() {
		for key, other := range map[string]string{"reads": "writes", "writes": "reads"} {
			for _, id := range k.Get(key).Items() {
				if id.OK() && known(id.Text(), id.At()) && kernelReads[id.Text()] != (key == "reads") {
					findings.Errorf(diag.ChannelDirection, id.At(), "`%s` %s `%s`, but that channel runs the other way", k.Name(), key, id.Text()).
						WithFix("list it under `%s`", other)
				}
			}
		}
	}
	return findings
}

// Launch is an entry of a workload's `kernels`.
type Launch struct{ *schema.Node }

// Name is the kernel's name.
func (k Launch) Name() string { return k.Get("name").Text() }

// IsPattern reports whether the entry is a traffic pattern, and not a kernel with source code.
func (k Launch) IsPattern() bool { return k.Get("reads") != nil || k.Get("writes") != nil }

// II is the number of cycles that a loop iteration takes.
func (k Launch) II() int64 { return k.Get("ii").IntOr(1) }

// Host returns the kernel as the host launches it, with no program yet. A gap range is taken at
// its longest.
func (k Launch) Host() sim.Kernel {
	_, gap := k.Get("gap").Ends()
	host := sim.Kernel{
		Name: k.Name(), Launches: k.Get("launches").IntOr(1), Queue: k.Get("queue").Text(), Gap: gap.Duration(),
		Stall: sim.Stall{For: k.Get("stall").Get("for").Duration(), Every: k.Get("stall").Get("every").Duration()},
	}
	if strings.EqualFold(k.Get("launches").Text(), "forever") {
		host.Launches = sim.Forever
	}
	return host
}
