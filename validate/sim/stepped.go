package sim

import (
	"math/bits"

	"github.com/bspgen/bspgen/internal/units"
)

// handshake is a place where beats pass from one part of a port to the next, on one clock.
type handshake struct {
	clock units.Frequency
	next  int64 // the next edge to run
	// What happens in the instant being run.
	edge, valid, ready bool
}

// compareEdges orders edge a of clock fa and edge b of clock fb in time.
func compareEdges(a int64, fa units.Frequency, b int64, fb units.Frequency) int {
	aHi, aLo := bits.Mul64(uint64(a), uint64(fb))
	bHi, bLo := bits.Mul64(uint64(b), uint64(fa))
	switch {
	case aHi < bHi || aHi == bHi && aLo < bLo:
		return -1
	case aHi == bHi && aLo == bLo:
		return 0
	}
	return 1
}

// steppedPort runs a port's registers edge by edge. It is the reference for pacedPort, and serves
// the fast engine where a port is too shallow or too irregular for that.
type steppedPort struct {
	fifos []fifo
	// hands[i] leads into fifos[i], and the last one out of the last FIFO.
	hands        []handshake
	kernel, far  *handshake
	end          farEnd
	draining     bool
	beats        int64
	fill, peak   int64
	skips        bool // edges that change nothing are not visited
	plain        bool // it has one dual-clock FIFO, an end that never stops and no probe
	meter        *meter
	probe        *Probe
	probeChannel int
}

func newSteppedPort(spec *Port, clock units.Frequency, m *meter) *steppedPort {
	p := &steppedPort{end: newFarEnd(spec), draining: spec.Drain, meter: m}
	p.hands = make([]handshake, len(spec.FIFOs)+1)
	for i := range p.hands {
		p.hands[i] = handshake{clock: clock, next: 1}
	}
	p.kernel, p.far = &p.hands[len(spec.FIFOs)], &p.hands[0]
	farSide := 0
	if spec.Direction == Out {
		p.kernel, p.far, farSide = p.far, p.kernel, 1
	}
	for i, f := range spec.FIFOs {
		p.fifos = append(p.fifos, newFIFO(f))
		if f.Clock != 0 {
			p.hands[i+farSide].clock = f.Clock
		}
	}
	return p
}

// able reports whether the FIFOs on both sides of handshake i would let a beat through.
func (p *steppedPort) able(i int) bool {
	return (i == 0 || p.fifos[i-1].valid) && (i == len(p.fifos) || p.fifos[i].ready())
}

// kernelAble reports whether the kernel could move a beat on its next edge.
func (p *steppedPort) kernelAble() bool {
	switch {
	case len(p.fifos) == 0:
		end := p.end
		return end.edge(p.kernel.next, true)
	case p.end.source:
		return p.fifos[len(p.fifos)-1].valid
	}
	return p.fifos[0].ready()
}

// earliest marks the handshakes that have an edge in the next instant, and returns one of them.
func (p *steppedPort) earliest() *handshake {
	first := &p.hands[0]
	first.edge = true
	for i := 1; i < len(p.hands); i++ {
		h := &p.hands[i]
		order := compareEdges(h.next, h.clock, first.next, first.clock)
		if h.edge = order <= 0; order < 0 {
			for j := range i {
				p.hands[j].edge = false
			}
			first = h
		}
	}
	return first
}

// instant runs the edges that earliest marked. The kernel offers its half of a handshake or not.
func (p *steppedPort) instant(offers bool) {
	last := len(p.fifos)
	for i := range p.hands {
		h := &p.hands[i]
		if !h.edge {
			continue
		}
		h.valid, h.ready = offers, offers || p.draining
		if i > 0 {
			h.valid = p.fifos[i-1].valid
		}
		if i < last {
			h.ready = p.fifos[i].ready()
		}
	}
	if h := p.far; h.edge && p.end.source {
		h.valid = p.end.edge(h.next, h.ready)
	} else if h.edge {
		h.ready = p.end.edge(h.next, h.valid)
	}
	for i := range p.fifos {
		in, out := &p.hands[i], &p.hands[i+1]
		p.fifos[i].instant(in.edge, out.edge, in.moves(), out.moves())
	}
	p.fill += flag(p.hands[0].moves()) - flag(p.hands[last].moves())
	p.peak = max(p.peak, p.fill)
	probed := p.probe != nil && p.kernel.next >= p.probe.From
	for i := range p.hands {
		if h := &p.hands[i]; h.edge {
			if probed {
				p.probe.Edge(ProbedEdge{p.probeChannel, i, h.clock, h.next, h.valid, h.ready, p.fill})
			}
			h.next++
		}
	}
}

func (h *handshake) moves() bool { return h.edge && h.valid && h.ready }

// advance runs every instant before that of kernel edge now, and leaves that one marked.
func (p *steppedPort) advance(now int64) {
	for steps := 0; ; steps++ {
		// Trying to skip costs more than a step, so it waits for the second step of a call.
		if p.skips && steps&3 == 1 {
			p.skip(now)
		}
		if p.earliest(); p.kernel.edge && p.kernel.next >= now || !p.meter.spend(1) {
			return
		}
		p.instant(false)
	}
}

func (p *steppedPort) ready(now int64) int64 {
	if p.kernel.next > now {
		return now + 1
	}
	if p.advance(now); p.kernelAble() {
		return now
	}
	if !p.skips && !p.end.stopped() {
		return now + 1
	}
	return max(now+1, p.quietUntil())
}

func (p *steppedPort) move(int64) {
	p.instant(true)
	p.beats++
	p.draining = false
}

func (p *steppedPort) faulted() bool { return p.end.faults > 0 }

func (p *steppedPort) through(now int64) {
	if p.kernel.next <= now {
		p.advance(now)
		p.instant(false)
	}
}

func (p *steppedPort) count(now int64) ChannelResult {
	p.through(now)
	r := ChannelResult{Beats: p.beats, FirstFault: p.end.first, PeakFill: p.peak, Fill: p.fill}
	if p.end.source {
		r.Lost = p.end.faults
	} else {
		r.Starved = p.end.faults
	}
	return r
}

func (p *steppedPort) restartPeak(fill int64) { p.peak = fill }

func (p *steppedPort) period() int64 {
	kernel := int64(p.kernel.clock)
	common := kernel
	for _, h := range p.hands {
		common = units.GCD(common, int64(h.clock))
	}
	return kernel / common
}

func (p *steppedPort) shape(shape []int64, now int64) []int64 {
	p.through(now)
	for i := range p.fifos {
		f := &p.fifos[i]
		f.counters(func(c *int64) { shape = append(shape, f.written-*c) })
		shape = append(shape, flag(f.valid))
	}
	return p.end.shape(append(shape, flag(p.draining)), p.far.next)
}

func (p *steppedPort) counters(visit func(*int64)) {
	for i := range p.fifos {
		p.fifos[i].counters(visit)
	}
	for i := range p.hands {
		visit(&p.hands[i].next)
	}
	p.end.counters(visit)
	visit(&p.beats)
}

func (p *steppedPort) supply() int64 {
	if p.end.Limit == Forever {
		return Forever
	}
	return p.end.Limit - p.end.used
}
