//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkChannelEnds finds a channel whose stream is taken at the kernel's end or breaks off at the
// other, and a FIFO that waits for a channel that board_spec.xml lacks.
func checkChannelEnds(s *structure) {
	allBound := s.Spec != nil && !slices.ContainsFunc(s.Channels, func(c *netlist.Channel) bool { return len(c.Path) == 0 })
	for _, c := range s.Channels {
		if len(c.Path) == 0 {
			continue
		}
		near, last, at := c.Path[0].Near, c.Path[len(c.Path)-1], c.Entry.Port().At
		switch {
		case near.Peer != nil:
			s.Errorf(diag.ChannelUnbound, at, "the channel `%s` names `%s`, which is already connected to `%s`", c.ID, near, near.Peer).
				WithRelated(near.Links[0].Here, "the connection").WithFix("name the open end of the stream; the compiler connects the kernel to it")
			allBound = false
		case near.Export != "" && !s.Spec.WiredByHand():
			s.Errorf(diag.ChannelUnbound, at, "the channel `%s` names `%s`, which the top system exports as `%s`", c.ID, near, near.Export).
				WithFix("name the end that faces the kernel, and leave that end open")
			allBound = false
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
