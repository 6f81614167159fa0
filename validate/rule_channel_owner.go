package validate

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel"
	"github.com/bspgen/bspgen/validate/sim"
)

// owner is the first call on one end of a channel.
type owner struct {
	*kernel.Copy
	call kernel.Call
}

// eachCall visits the calls of every kernel in the sources, launched or not, that are on a channel of the model.
func (s *sources) eachCall(visit func(owner, sim.Use)) {
	for _, k := range s.Kernels {
		for _, unit := range k.Copies {
			for _, call := range unit.Calls {
				if index := s.wiring.Index[call.Channel]; index >= 0 {
					visit(owner{unit, call}, sim.Use{Channel: index, Writes: !call.Kind.Reads()})
				}
			}
		}
	}
}

// ends returns who has each end of each channel.
func (s *sources) ends() map[sim.Use]owner {
	ends := map[sim.Use]owner{}
	s.eachCall(func(o owner, use sim.Use) {
		if ends[use].Copy == nil {
			ends[use] = o
		}
	})
	return ends
}

// checkChannelOwners finds a channel with two readers or two writers.
func (c *check) checkChannelOwners(m *model) {
	ends, reported := m.sources.ends(), map[diag.Pos]bool{}
	m.sources.eachCall(func(o owner, use sim.Use) {
		first, k, name := ends[use], o.Kernel, m.channels[use.Channel].name
		switch {
		case reported[o.call.Pos] || reported[k.Pos]:
		case first.Copy != o.Copy:
			reported[o.call.Pos] = true
			f := c.findings.Errorf(diag.ChannelOwner, o.call.Pos, "`%s` %s `%s`, and so does `%s`, but only one kernel may", o.Name, verb(!use.Writes), name, first.Name).
				WithRelated(first.call.Pos, "the call in `%s`", first.Name).WithFix("give each kernel a channel of its own")
			if first.Kernel == k {
				f.WithFix("declare an array of channels, and index it with get_compute_id")
			}
			if o.call.Indexed || first.call.Indexed {
				f.WithDetail("a call whose index is not constant counts for every element of the array")
			}
		case !k.Autorun.Given() && k.ComputeUnits.Dims() != [3]int64{1, 1, 1}:
			reported[k.Pos] = true
			c.findings.Errorf(diag.ChannelOwner, k.ComputeUnits.Pos, "every compute unit of `%s` %s `%s`, but only one kernel may", k.Name, verb(!use.Writes), name).
				WithRelated(o.call.Pos, "the call").WithFix("remove num_compute_units, or make the kernel autorun with a channel for each copy")
		}
	})
}
