package sim

import "github.com/bspgen/bspgen/internal/units"

// maxPacedEdges is the longest time between turns that a pacedPort's arithmetic allows.
const maxPacedEdges = 1 << 24

// pacedPort is a port with one dual-clock FIFO, in closed form.
//
// The far end moves beat n on its edge every*n + offset. The offset grows only when the kernel is
// late, by exactly the time lost: a source then finds the FIFO full, or a sink finds it empty.
// Two rules tie the sides together, each a clock crossing of fixed length:
//
//	the kernel moves beat n no sooner than a crossing after the far end moves beat n-lag
//	the far end moves beat n+lead no sooner than a crossing after the kernel moves beat n
//
// For an In port lag is 0 and lead is the FIFO's capacity; for an Out port it is the other way
// round. The vendor's FIFO has one rule more, a slot's own round trip, but that never binds in a
// FIFO that outlasts the round trip (see pacing). For the same reason the newest offset may stand
// for the older ones in the first rule.
type pacedPort struct {
	in, canWait, unpacks bool
	farHz, kernelHz      int64 // in lowest terms
	every, delay         int64
	capacity, lag, lead  int64
	toKernel, toFar      int64 // edges that a crossing adds on arrival
	quantum              int64 // the offset grows in multiples of this

	moved, drained int64 // beats that passed the kernel's side, and those of them discarded
	last           int64 // the edge of the last of them
	draining       bool
	// slips lists the offsets that the far end has yet to reach, after the one in force. It is
	// empty for a sink that has had no beat.
	slips     []slip
	origin    int64 // the first offset
	firstLate int64 // the first beat that slipped, or 0
	// tentative is set if the port is exact only until it slips. It then ends the run.
	tentative bool
	// firstLeave is the far edge on which an Out port's first beat leaves the FIFO's memory.
	firstLeave int64
	peak       int64
	meter      *meter
}

// slip is an offset and the first beat that has it.
type slip struct{ from, offset int64 }

// exactness is how far a pacedPort can stand for a port.
type exactness uint8

const (
	never exactness = iota
	// untilSlip is for a FIFO that outlasts a slot's round trip at the far end's pace, but not at
	// the kernel's. Beside a slow clock, even a FIFO of some hundred beats is such.
	untilSlip
	always
)

func pacing(spec *Port, clock units.Frequency) exactness {
	end := spec.End
	if len(spec.FIFOs) != 1 || spec.FIFOs[0].Single || end.Beats != 1 || end.Limit != Forever || end.Edges > maxPacedEdges {
		return never
	}
	p := newPacedPort(spec, clock, nil)
	if spec.Drain && p.every*p.kernelHz < p.farHz {
		return never // draining could not keep up
	}
	farEdges := p.toFar + 1
	if p.unpacks {
		farEdges -= p.every - 1
	}
	roundTrip := p.toKernel + 2 + units.MulDivUp(farEdges, p.kernelHz, p.farHz)
	switch depth := spec.FIFOs[0].Depth; {
	case units.MulDiv(depth-1, p.every*p.kernelHz, p.farHz) < roundTrip:
		return never
	case depth >= roundTrip:
		return always
	case p.in || p.quantum == 1:
		return untilSlip
	}
	return never
}

func newPacedPort(spec *Port, clock units.Frequency, m *meter) *pacedPort {
	f, end := spec.FIFOs[0], spec.End
	if f.Clock == 0 {
		f.Clock = clock
	}
	common := units.GCD(int64(f.Clock), int64(clock))
	p := &pacedPort{
		in: spec.Direction == In, canWait: end.CanWait, unpacks: end.Unpacks, draining: spec.Drain,
		farHz: int64(f.Clock) / common, kernelHz: int64(clock) / common,
		every: end.Edges, quantum: end.Edges, delay: end.Delay, capacity: f.Depth + 1, meter: m,
	}
	forward, back := int64(f.WriteSync)+3, int64(f.ReadSync)+2
	if p.in {
		p.lead, p.toKernel, p.toFar = p.capacity, forward, back
		p.origin, p.slips = p.delay, []slip{{1, p.delay}}
		return p
	}
	p.lag, p.toKernel, p.toFar = p.capacity, back, forward
	if p.unpacks {
		p.toFar += p.every - 1
		p.quantum = 1
	}
	return p
}

func (p *pacedPort) offset() int64 { return p.slips[len(p.slips)-1].offset }

// farEdge is the far clock's last edge at or before kernel edge t.
func (p *pacedPort) farEdge(t int64) int64 {
	edge, _ := mulDivRest(t, p.farHz, p.kernelHz)
	return edge
}

// arrivals is the line of the earliest edges for the beats first, first+stride and so on.
func (p *pacedPort) arrivals(first, stride int64) line {
	base, rest := mulDivRest(p.every*(first-p.lag)+p.offset()+1, p.kernelHz, p.farHz)
	if p.farHz == 1 {
		return steady(base+p.toKernel, p.every*stride*p.kernelHz)
	}
	return line{base: base + p.toKernel, rise: p.every * stride * p.kernelHz, run: p.farHz, rest: rest}
}

func (p *pacedPort) ready(now int64) int64 {
	p.drain(now - 1)
	switch {
	case p.moved >= p.lag:
		return max(now, p.last+1, p.arrivals(p.moved+1, 1).base)
	case p.moved == p.lag-1: // the one beat that waits for a slot's own round trip
		freed, _ := mulDivRest(p.firstLeave+1, p.kernelHz, p.farHz)
		return max(now, p.last+1, freed+p.toKernel)
	}
	return max(now, p.last+1)
}

// drain discards the beats that arrive up to the given edge.
func (p *pacedPort) drain(edge int64) {
	for first := p.moved; p.draining; {
		if p.moved-first > p.farHz { // every phase of the clocks has come, so the rest brings no new peak
			last := (units.MulDivUp(edge-p.toKernel+1, p.farHz, p.kernelHz) - 2 - p.offset()) / p.every
			p.moved, p.drained = last, last
			return
		}
		pace := p.arrivals(p.moved+1, 1)
		n := pace.roundsBy(edge, max(1, min(pace.reach(), maxSpan/p.every)))
		if n == 0 || !p.meter.spend(1) {
			return
		}
		p.absorb(pace, n)
		p.drained += n
	}
}

func (p *pacedPort) move(now int64) {
	p.draining = false
	p.pass(now)
}

// pass moves one beat past the kernel's side.
func (p *pacedPort) pass(now int64) {
	p.slipFor(now)
	if p.peak < p.capacity {
		p.peak = max(p.peak, p.fillAt(p.moved, now))
	}
}

// slipFor moves one beat past the kernel's side, and leaves the peak alone.
func (p *pacedPort) slipFor(now int64) {
	p.moved++
	p.last = now
	needed := p.farEdge(now+1) + p.toFar - p.every*(p.moved+p.lead)
	if len(p.slips) == 0 {
		if p.origin = needed + p.delay; !p.unpacks {
			p.origin = p.raised(p.delay, needed)
		}
		p.slips, p.firstLeave = append(p.slips, slip{1, p.origin}), needed+p.quantum-1
		return
	}
	if needed <= p.offset() {
		return
	}
	if p.firstLate == 0 {
		p.firstLate = p.moved + p.lead
	}
	if p.tentative {
		p.meter.stop()
	}
	p.forget(p.farEdge(now) - 1)
	p.slips = append(p.slips, slip{p.moved + p.lead, p.raised(p.offset(), needed)})
}

// raised is the least offset, from the given one on, that is at least needed.
func (p *pacedPort) raised(offset, needed int64) int64 {
	return offset + floorDiv(max(0, needed-offset)+p.quantum-1, p.quantum)*p.quantum
}

// reached reports whether the far end has moved the slip's first beat by the given edge.
func (p *pacedPort) reached(s slip, farEdge int64) bool { return p.every*s.from+s.offset <= farEdge }

// forget drops the offsets that are out of date at the given far edge.
func (p *pacedPort) forget(farEdge int64) {
	old := 0
	for old+1 < len(p.slips) && p.reached(p.slips[old+1], farEdge) {
		old++
	}
	p.slips = p.slips[:copy(p.slips, p.slips[old:])]
}

// farMoved is how many beats the far end has moved by the given edge of its clock.
func (p *pacedPort) farMoved(farEdge int64) int64 {
	most := p.moved + p.lead
	for i := len(p.slips) - 1; i >= 0; i-- {
		if p.reached(p.slips[i], farEdge) {
			return min(most, floorDiv(farEdge-p.slips[i].offset, p.every))
		}
		most = p.slips[i].from - 1
	}
	return most
}

// peakEdge is the far edge that counts towards the fill around kernel edge t. An In port is
// fullest just before a read, and an Out port just after a write.
func (p *pacedPort) peakEdge(t int64) int64 {
	edge, rest := mulDivRest(t, p.farHz, p.kernelHz)
	return edge - flag(p.in && rest == 0)
}

// fillAt is the highest fill around edge t, on which the kernel moved the given beat.
func (p *pacedPort) fillAt(beat, t int64) int64 {
	far := p.farMoved(p.peakEdge(t))
	if p.in {
		return far - beat + 1
	}
	return beat - far
}

func (p *pacedPort) faulted() bool { return p.firstLate != 0 && !p.canWait }

func (p *pacedPort) count(now int64) ChannelResult {
	p.drain(now)
	edge := p.farEdge(now)
	far := p.farMoved(edge)
	r := ChannelResult{Beats: p.moved - p.drained, Fill: max(far-p.moved, p.moved-far)}
	r.PeakFill = max(p.peak, r.Fill)
	if p.canWait || len(p.slips) == 0 || edge <= p.origin {
		return r
	}
	late := p.firstLate
	if late == 0 {
		late = p.moved + p.lead + 1
	}
	faults, first := (edge-p.origin)/p.every-far, p.every*late+p.origin
	if p.unpacks {
		faults, first = edge-p.origin-p.every*far-p.unpackedOf(far+1, edge), first-p.every+1
	}
	if faults > 0 {
		r.FirstFault = first
	}
	if p.in {
		r.Lost = faults
	} else {
		r.Starved = faults
	}
	return r
}

// unpackedOf is how many edges, up to the given one, the sink has spent on a beat it has not yet taken.
func (p *pacedPort) unpackedOf(beat, farEdge int64) int64 {
	if beat > p.moved {
		return 0
	}
	i := len(p.slips) - 1
	for p.slips[i].from > beat {
		i--
	}
	return max(0, farEdge-p.every*(beat-1)-p.slips[i].offset)
}

func (p *pacedPort) restartPeak(fill int64) { p.peak = fill }

func (p *pacedPort) period() int64 { return p.kernelHz }

func (p *pacedPort) shape(shape []int64, now int64) []int64 {
	p.drain(now)
	edge := p.farEdge(now)
	p.forget(edge)
	for _, s := range p.slips {
		ahead := s.from - p.moved
		if p.reached(s, edge) {
			ahead = Forever
		}
		shape = append(shape, ahead, p.every*p.moved+s.offset-edge)
	}
	return append(shape, min(p.moved, p.lag), flag(p.draining))
}

func (p *pacedPort) counters(visit func(*int64)) {
	visit(&p.moved)
	for i := range p.slips {
		visit(&p.slips[i].offset)
		if i > 0 { // the first is in force already, and stays so
			visit(&p.slips[i].from)
		}
	}
}

func (p *pacedPort) supply() int64 { return Forever }
