package sim

import "github.com/bspgen/bspgen/internal/units"

// series is the beats first, first+stride and so on, which the kernel moves on the edges of pace.
type series struct {
	pace          line
	first, stride int64
	n             int64
}

// extreme is the latest that the kernel is in any round of s, as a remainder to add to the
// first round's position on the far clock, in 1/kernelHz of a far edge. With sign -1 it is the
// earliest, as an amount to take away.
func (p *pacedPort) extreme(s series, sign int64) int64 {
	return maxOverLine(s.n-1, -sign*p.every*s.stride*p.kernelHz, sign*p.farHz, s.pace.rise, s.pace.rest, s.pace.run)
}

// onFarClock is floor((t*farHz + rest) / kernelHz).
func (p *pacedPort) onFarClock(t, rest int64) int64 {
	edge, own := mulDivRest(t, p.farHz, p.kernelHz)
	return edge + floorDiv(own+rest, p.kernelHz)
}

// neededBy is the offset that a series calls for, given its extreme.
func (p *pacedPort) neededBy(s series, latest int64) int64 {
	return p.onFarClock(s.pace.base+1, latest) + p.toFar - p.every*(s.first+p.lead)
}

// peakOf is the highest fill in a series under the newest offset, given its extreme: the latest
// for an In port, and the earliest for an Out port.
func (p *pacedPort) peakOf(s series, extreme int64) int64 {
	if p.in {
		return floorDiv(p.onFarClock(s.pace.base, extreme-1)-p.offset(), p.every) - s.first + 1
	}
	return s.first - floorDiv(p.onFarClock(s.pace.base, -extreme)-p.offset(), p.every)
}

// tracks reports whether the series keeps step with the far end, so that its extremes are known
// to lie within one kernel edge.
func (p *pacedPort) tracks(s series) bool {
	return s.pace.run == p.farHz && s.pace.rise == p.every*s.stride*p.kernelHz
}

// slipsIn reports whether the offset would grow during the series.
func (p *pacedPort) slipsIn(s series) bool {
	if p.tracks(s) && p.neededBy(s, s.pace.rest) <= p.offset() {
		return false
	}
	return p.neededBy(s, p.extreme(s, 1)) > p.offset()
}

// settled reports whether the newest offset gives the right fill from kernel edge t on.
func (p *pacedPort) settled(t int64) bool {
	return p.peak == p.capacity || p.reached(p.slips[len(p.slips)-1], p.peakEdge(t))
}

// raisePeak takes in the fills of a series, for which the port must be settled.
func (p *pacedPort) raisePeak(s series) {
	sign, bound := int64(1), s.pace.rest
	if !p.in {
		sign, bound = -1, s.pace.run-1-s.pace.rest
	}
	if p.peak < p.capacity && (!p.tracks(s) || p.peakOf(s, bound) > p.peak) {
		p.peak = max(p.peak, p.peakOf(s, p.extreme(s, sign)))
	}
}

// outpaces reports whether the series moves beats faster than the far end does.
func (p *pacedPort) outpaces(s series) bool {
	return compareSlopes(s.pace, line{rise: p.every * s.stride * p.kernelHz, run: p.farHz}) < 0
}

// absorb moves the next n beats past the kernel's side, on the edges of pace. Where no closed form
// can be proved for them all, it halves the series until one can.
func (p *pacedPort) absorb(pace line, n int64) {
	if n <= 2 {
		for i := range n {
			p.pass(pace.at(i))
		}
		return
	}
	if !p.meter.spend(4) {
		return
	}
	s := series{pace: pace, first: p.moved + 1, stride: 1, n: n}
	last := pace.at(n - 1)
	slips := p.slipsIn(s)
	switch {
	case !slips && p.settled(pace.base):
		p.raisePeak(s)
		p.moved, p.last = p.moved+n, last
	case !slips && !p.in && p.farMoved(p.farEdge(pace.base)) == p.slips[len(p.slips)-1].from-1 && !p.settled(last):
		// The sink has yet to start again, so the fill only rises.
		p.moved, p.last = p.moved+n, last
		p.peak = max(p.peak, p.fillAt(p.moved, last))
	case slips && p.absorbSlipping(s):
	default:
		p.absorb(pace, n/2)
		p.absorb(pace.from(n/2), n-n/2)
	}
}

// absorbSlipping handles a kernel that is slower than the far end and slips again and again.
// It works only if it can show that the slips bring no new peak.
func (p *pacedPort) absorbSlipping(s series) bool {
	// The far end has not reached the slips of the last few beats, so those are taken one by one.
	tail := units.MulDivUp(p.toFar+p.every+2, p.kernelHz, p.farHz)/(s.pace.rise/s.pace.run) + 2
	if p.firstLate == 0 || p.outpaces(s) || !p.peakHolds(s.pace) {
		return false
	}
	// So are the first few, whose fills depend on beats from before the series.
	head := p.capacity - p.peak
	if !p.in {
		head = p.backlogRounds(s)
	}
	if s.n-tail <= head {
		return false
	}
	for i := range head {
		p.pass(s.pace.at(i))
	}
	middle := series{pace: s.pace.from(head), first: p.moved + 1, stride: 1, n: s.n - head - tail}
	offset := p.raised(p.offset(), p.neededBy(middle, p.extreme(middle, 1)))
	if offset > p.offset() {
		p.slips = append(p.slips[:0], slip{p.moved + middle.n + p.lead, offset})
	}
	p.moved += middle.n
	for i := s.n - tail; i < s.n; i++ {
		p.slipFor(s.pace.at(i))
	}
	p.meter.spend(head + tail)
	return true
}

// backlogRounds is for how many rounds of s the beats that an Out port holds already may bring a new peak.
func (p *pacedPort) backlogRounds(s series) int64 {
	// The newest offset overstates the fill until the beats before it have gone.
	for _, rounds := range [...]int64{0, p.peak} {
		if rounds < s.n {
			rest := series{pace: s.pace.from(rounds), first: s.first + rounds, stride: 1, n: s.n - rounds}
			if p.peakOf(rest, p.extreme(rest, -1)) <= p.peak {
				return rounds
			}
		}
	}
	return s.n
}

// peakHolds reports whether slips at the given pace keep the fill within the peak, whatever the
// phase of the clocks.
func (p *pacedPort) peakHolds(pace line) bool {
	if p.peak == p.capacity {
		return true
	}
	if p.in {
		// The slots of the last reads are not free again yet, and those keep the FIFO from filling.
		edges := units.MulDivUp(p.capacity-p.peak, pace.rise, pace.run)
		return units.MulDivUp(edges-1, p.farHz, p.kernelHz)+1 <= p.toFar
	}
	// A beat written m rounds ago, and all that queued behind it but the last peak, must be gone.
	const tries = 64
	for m := p.peak; m < p.peak+tries; m++ {
		edges := units.MulDiv(m, pace.rise, pace.run)
		needed := p.toFar + p.quantum - 1 + p.every*(m-p.peak)
		if edges < 2 || p.farEdge(edges-1) < needed {
			return false
		}
		if p.farEdge(edges-2) > needed {
			return true // with an edge of each clock to spare, it holds for all later m
		}
	}
	return false
}
