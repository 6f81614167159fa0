package netlist

import (
	"slices"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/qsys"
)

// offers are the clocks and the sources of reset that a connection in one system can start from.
type offers struct {
	clocks map[*Clock]bool
	roots  map[*Root]bool
}

func (s *scope) offered() *offers {
	if s.offers != nil {
		return s.offers
	}
	s.offers = &offers{clocks: map[*Clock]bool{}, roots: map[*Root]bool{}}
	add := func(i *Interface) {
		switch {
		case i == nil || !i.Start:
		case i.Type == qsys.TypeClock:
			s.offers.clocks[i.Clock] = true
		case i.Type == qsys.TypeReset && i.Reset != nil:
			for _, root := range i.Reset.Roots {
				s.offers.roots[root] = true
			}
		}
	}
	for _, m := range s.members {
		if m.child == nil {
			for _, i := range m.instance.Interfaces {
				add(i)
			}
			continue
		}
		for _, e := range m.child.exports {
			add(m.child.peek(e.Internal.Name))
		}
	}
	return s.offers
}

// BlameClock returns the connection to change so that the interface is on the wanted clock: going
// upstream, the first one in a system that has that clock to offer.
func (i *Interface) BlameClock(wanted *Clock) diag.Pos {
	at := i.Owner.At
	for input, n := i.ClockInput(), 0; input != nil && n < maxWires; n++ {
		if len(input.Links) > 0 {
			if at = input.Links[0].At; input.Links[0].scope.offered().clocks[wanted] {
				break
			}
		}
		input = append(input.upstream(), nil)[0]
	}
	return at
}

// BlameReset returns the connection to change so that a source of reset reaches the interface.
func (i *Interface) BlameReset(wanted *Root) diag.Pos {
	at := i.Owner.At
	for input, n := i.ResetInput(), 0; input != nil && n < maxWires; n++ {
		if input.Start && len(input.Follows) > 1 {
			// A controller is where resets are merged, so the fault is among its inputs.
			input = spareInput(input.upstream())
			if input == nil {
				return at
			}
			at = input.Owner.At
		}
		if len(input.Links) > 0 {
			link := input.Links[len(input.Links)-1]
			at = link.At
			if link.scope.offered().roots[wanted] && (len(link.Other.Follows) < 2 || spareInput(link.Other.upstream()) == nil) {
				break
			}
		}
		input = append(input.upstream(), nil)[0]
	}
	return at
}

// spareInput returns an input of a reset controller that is open or adds nothing to the others.
// Of two that are alike it picks the later.
func spareInput(inputs []*Interface) *Interface {
	for _, input := range slices.Backward(inputs) {
		if input.Reset == nil || slices.ContainsFunc(inputs, func(other *Interface) bool {
			return other != input && other.Reset != nil && len(input.Reset.Without(other.Reset)) == 0
		}) {
			return input
		}
	}
	return nil
}

// ResetLinks returns the connections by which reset reaches the interface, nearest first.
func (i *Interface) ResetLinks() []Link {
	const most = 12
	var links []Link
	queue := []*Interface{i.ResetInput()}
	for n := 0; n < len(queue) && n < maxWires && queue[n] != nil && len(links) < most; n++ {
		links, queue = append(links, queue[n].Links...), append(queue, queue[n].upstream()...)
	}
	return links[:min(len(links), most)]
}
