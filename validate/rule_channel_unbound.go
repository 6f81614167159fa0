//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkChannelEnds finds a channel whose stream breaks off, and a stream that waits for a channel
// that board_spec.xml lacks. An entry that names no open stream is found as the design is loaded.
func checkChannelEnds(s *structure) {
	allBound := s.Spec != nil && !slices.ContainsFunc(s.Channels, func(c *netlist.Channel) bool { return len(c.Path) == 0 })
	for _, c := range s.Channels {
		if len(c.Path) == 0 {
			continue
		}
		for _, conduit := range converterConduits(c) {
			if isOpen(conduit) {
				s.Errorf(diag.ChannelUnbound, conduit.Owner.At, "on the channel `%s`, `%s` is connected to nothing", c.ID, conduit).
					WithFix("restore its connection, or generate the folder again")
			}
		}
		switch last := c.Path[len(c.Path)-1]; {
		case last.Far != nil && isOpen(last.Far):
			s.Errorf(diag.ChannelUnbound, last.Instance.At, "the channel `%s` breaks off at `%s`, which is connected to nothing", c.ID, last.Far).
				WithRelated(c.At, "the channel").WithFix("connect it to the converter's interface, or export it from the top system")
			allBound = false
		case !last.Instance.Resolved:
			s.NotChecked = append(s.NotChecked, "the channel `"+c.ID+"` from `"+last.Instance.Path+"` on, as that is unresolved")
		}
	}
	if !allBound {
		return // the open ends are effects of what has been reported
	}
	s.eachInterface(func(i *netlist.Interface) {
		if i.Stream != nil && isOpen(i) && s.channelOf[i] == nil && i.Clock != nil && i.Clock == s.KernelClock && i.Stream.HasValid {
			s.Warnf(diag.ChannelUnbound, i.Owner.At, "`%s` is left open on the kernel clock, but no channel in board_spec.xml names it", i).
				WithRelated(s.At, "the board's spec").WithFix("add an entry under <channels>, or delete the stream")
		}
	})
}

func isOpen(i *netlist.Interface) bool { return i.Peer == nil && i.Export == "" && !i.Broken }
