package sim

import (
	"slices"

	"github.com/bspgen/bspgen/internal/units"
)

// gather chooses the members. The other kernels must sleep through the leap, and set its horizon.
func (l *leaper) gather(e *engine) bool {
	l.members = l.members[:0]
	for _, p := range e.procs {
		if p.phase == running && p.pc < len(p.body) && p.left > minRounds && len(p.body) <= maxSlots && !p.waitsOnSteppedPort(e) {
			l.members = append(l.members, member{process: p})
		}
	}
	// A kernel that waits for one outside the leap is outside it too.
	for before := 0; before != len(l.members); {
		before = len(l.members)
		l.countCalls(e)
		l.members = slices.DeleteFunc(l.members, func(m member) bool { return m.wake == Forever && !m.waitsForMember(e) })
	}
	if len(l.members) == 0 {
		return false
	}
	next := 0
	for _, p := range e.procs {
		switch {
		case next < len(l.members) && l.members[next].process == p:
			l.horizon = min(l.horizon, p.nextStall(e.now)-1)
			next++
		case p.waitsForMember(e):
			return false
		default:
			l.horizon = min(l.horizon, p.wake-1)
		}
	}
	return l.horizon-e.now > minRounds
}

func (l *leaper) countCalls(e *engine) {
	for _, c := range e.channels {
		c.reading.calls, c.reading.slots = 0, c.reading.slots[:0]
		c.writing.calls, c.writing.slots = 0, c.writing.slots[:0]
	}
	for i := range l.members {
		body := l.members[i].body
		for pc := range body {
			if op := &body[pc]; op.Kind != Wait {
				end := e.byIndex[op.Channel].end(op.Kind.Reads())
				end.member = i
				end.calls++
			}
		}
	}
}

func (p *process) waitsForMember(e *engine) bool {
	return p.waiting && e.byIndex[p.body[p.pc].Channel].end(!p.body[p.pc].Kind.Reads()).calls > 0
}

func (p *process) waitsOnSteppedPort(e *engine) bool {
	c := e.byIndex[p.body[p.pc].Channel]
	return p.waiting && c.port != nil && c.paced == nil
}

// plan lays out one round as slots and bounds.
func (l *leaper) plan(e *engine) bool {
	l.slots, l.bounds = l.slots[:0], l.bounds[:0]
	if !l.balance(e) {
		return false
	}
	for i := range l.members {
		if !l.addSlots(e, &l.members[i]) {
			return false
		}
	}
	for _, c := range e.channels {
		if !l.addChannel(e, c) {
			return false
		}
	}
	return l.rounds >= minRounds
}

// balance sets each member's iterations so that a round leaves every shared channel as full as it was.
func (l *leaper) balance(e *engine) bool {
	for i := range l.members {
		l.members[i].iterations = 1
	}
	for changed := len(l.members) > 1; changed; {
		changed = false
		for _, c := range e.channels {
			if c.reading.calls == 0 || c.writing.calls == 0 {
				continue
			}
			reader, writer := &l.members[c.reading.member], &l.members[c.writing.member]
			reads, writes := reader.iterations*c.reading.calls, writer.iterations*c.writing.calls
			if reads == writes {
				continue
			}
			common := units.GCD(reads, writes)
			reader.iterations *= writes / common
			writer.iterations *= reads / common
			if changed = true; max(reader.iterations, writer.iterations) > maxSlots {
				return false
			}
		}
	}
	return true
}

// addSlots adds a member's calls, from where it stands, with the bounds of program order. Their
// lines start as those of a kernel that nothing holds up.
func (l *leaper) addSlots(e *engine, m *member) bool {
	m.first = len(l.slots)
	pc, iteration, edge := m.pc, int64(0), max(m.at, e.now+1)
	for range m.iterations * int64(len(m.body)) {
		if op := &m.body[pc]; op.Kind == Wait {
			m.tail = addTime(m.tail, op.Cycles)
		} else {
			n, c := len(l.slots), e.byIndex[op.Channel]
			if edge += m.tail; n > m.first {
				l.bounds = append(l.bounds, bound{from: n - 1, to: n, delay: m.tail})
			}
			end := c.end(op.Kind.Reads())
			if calls := len(end.slots); calls > 0 { // an end takes one call a cycle
				l.bounds = append(l.bounds, bound{from: end.slots[calls-1], to: n, delay: 1})
				edge = max(edge, l.slots[end.slots[calls-1]].edges.base+1)
			}
			end.slots = append(end.slots, n)
			l.slots = append(l.slots, slot{channel: c, op: op, pc: pc, iteration: iteration, edges: steady(edge, 0)})
			m.tail = 0
		}
		if m.tail > maxSpan/maxSlots || len(l.slots) > maxSlots {
			return false
		}
		if pc++; pc == len(m.body) {
			pc, iteration = 0, iteration+1
		}
	}
	m.end = len(l.slots)
	l.closeRound(m)
	// The last iteration is stepped, as it gives the program its reply.
	l.rounds = min(l.rounds, (m.left-1-flag(m.pc > 0))/m.iterations)
	return true
}

// closeRound adds the bounds that tie a member's round to its last, and gives its lines their slope.
func (l *leaper) closeRound(m *member) {
	var period int64
	tie := func(from, to int, delay int64) {
		l.bounds = append(l.bounds, bound{from: from, to: to, back: 1, delay: delay})
		period = max(period, l.slots[from].edges.base+delay-l.slots[to].edges.base)
	}
	tie(m.end-1, m.first, m.tail)
	// With no wait between rounds, only the one call a cycle of each end keeps them apart.
	for i := m.first; m.tail == 0 && i < m.end; i++ {
		if end := l.slots[i].channel.end(l.slots[i].op.Kind.Reads()).slots; end[0] == i {
			tie(end[len(end)-1], i, 1)
		}
	}
	for i := m.first; i < m.end; i++ {
		l.slots[i].edges.rise = period
	}
}

// addChannel adds the bounds that a channel sets.
func (l *leaper) addChannel(e *engine, c *channel) bool {
	reads, writes := c.reading.slots, c.writing.slots
	end := reads
	if len(end) == 0 {
		end = writes
	}
	switch {
	case len(end) == 0:
		return true
	case l.tries(reads) || l.tries(writes):
		return l.addMisses(e, c, end)
	case c.port != nil:
		return l.addPort(c, end)
	case !l.carriesOneValue(c):
		return false
	case len(writes) == 0:
		l.rounds = min(l.rounds, c.fill/int64(len(end)))
	case len(reads) == 0:
		l.rounds = min(l.rounds, (c.depth-c.fill)/int64(len(end)))
	default:
		l.pair(writes, reads, c.fill, false)
		l.pair(reads, writes, c.depth-c.fill, false)
		if c.peak < c.depth { // the lines must bring no new peak
			l.pair(reads, writes, c.peak-c.fill, true)
		}
	}
	return true
}

// pair binds each call at one end of a channel to the call, so many beats before, at the other.
func (l *leaper) pair(from, to []int, beats int64, mustNotBind bool) {
	n := int64(len(from))
	for i, slot := range to {
		other := int64(i) - min(beats, maxSpan*maxSlots)
		round := floorDiv(other, n)
		l.bounds = append(l.bounds, bound{from: from[other-round*n], to: slot, back: -round, mustNotBind: mustNotBind})
	}
}

func (l *leaper) tries(end []int) bool {
	return slices.ContainsFunc(end, func(i int) bool { return l.slots[i].op.Kind.Tries() })
}

func (l *leaper) carriesOneValue(c *channel) bool {
	if len(c.values) > 1 || len(c.writing.slots) == 0 {
		return len(c.values) <= 1
	}
	value := l.slots[c.writing.slots[0]].op.Value
	return (len(c.values) == 0 || c.values[0].value == value) &&
		!slices.ContainsFunc(c.writing.slots, func(i int) bool { return l.slots[i].op.Value != value })
}

// addMisses admits non-blocking calls that are sure to fail up to the horizon.
func (l *leaper) addMisses(e *engine, c *channel, end []int) bool {
	reads := len(c.reading.slots) > 0
	for _, i := range end {
		if l.slots[i].fails = l.slots[i].op.Kind.Tries(); !l.slots[i].fails {
			return false
		}
	}
	switch {
	case c.peer(!reads).polling == 0:
		return false
	case c.port != nil:
		l.horizon = min(l.horizon, c.port.ready(e.now)-1)
		return l.horizon > e.now
	case reads:
		return len(c.writing.slots) == 0 && c.fill == 0
	}
	return c.fill == c.depth
}

func (l *leaper) addPort(c *channel, end []int) bool {
	p, stride := c.paced, int64(len(end))
	if p == nil || p.draining || len(p.slips) == 0 || stride > maxStride {
		return false
	}
	l.rounds = min(l.rounds, maxSpan/(p.every*stride))
	if p.moved < p.lag { // the FIFO has room for these whatever the sink does
		l.rounds = min(l.rounds, (p.lag-1-p.moved)/stride)
	}
	for i, index := range end {
		s := &l.slots[index]
		s.beat, s.stride = p.moved+1+int64(i), stride
		if p.moved >= p.lag {
			s.arrivals = p.arrivals(s.beat, stride)
			l.rounds = min(l.rounds, s.arrivals.reach())
		}
	}
	return true
}
