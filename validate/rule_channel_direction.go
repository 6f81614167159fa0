//nolint:errcheck // A finding is kept by the list that makes it; its builder methods cannot fail.
package validate

import (
	"github.com/bspgen/bspgen/internal/boardspec"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
	"github.com/bspgen/bspgen/validate/netlist"
)

// checkDirections finds a channel whose type is not that of its stream, and a stream whose ports
// face the wrong way. A connection made backwards is found as the design is loaded.
func checkDirections(s *structure) {
	s.eachBoundChannel(func(c *netlist.Channel, end *netlist.Interface) {
		right, wrong := boardspec.StreamSink, boardspec.StreamSource
		if end.Stream.Source {
			right, wrong = wrong, right
		}
		if c.Entry.Type.Value == wrong {
			s.Addf(s.entryLevel(), diag.ChannelDirection, c.Entry.Type.At, "the channel `%s` is a %s, but `%s` is a %s",
				c.ID, wrong, end, netlist.Role(end.Stream.Source)).
				WithDetail("the type is the board's role: the kernel reads a streamsource and writes a streamsink").
				WithRelated(end.At, "the stream").WithFix(`write type="%s", or name the other stream`, right)
		}
	})
	s.eachInterface(func(i *netlist.Interface) {
		if i.Stream == nil {
			return
		}
		for _, port := range i.Ports {
			want := qsys.Input
			if i.Stream.Source != (port.Role == "ready") {
				want = qsys.Output
			}
			if port.Direction != want && (port.Role == "data" || port.Role == "valid" || port.Role == "ready") {
				s.Errorf(diag.ChannelDirection, port.At, "the `%s` port of the %s `%s` in %s must be an %s",
					port.Role, netlist.Role(i.Stream.Source), i.Name, i.Owner.Kind, want).
					WithRelated(i.At, "the interface").WithFix("turn the port round, or the interface")
				return
			}
		}
	})
}
