package sim

// solve raises each slot's line to the latest of its bounds. The edges of round 0 come out exact,
// since every bound from an earlier round is already met; the slopes are a guess for verify.
func (l *leaper) solve() bool {
	for i := range l.slots {
		if s := &l.slots[i]; s.arrivals.run != 0 && s.arrivals.after(s.edges) {
			s.edges = s.arrivals
		}
	}
	if len(l.slots) == 1 {
		return true
	}
	for range len(l.slots) + 4 {
		changed := false
		for _, b := range l.bounds {
			if b.back > 1 || b.mustNotBind {
				continue
			}
			to := &l.slots[b.to]
			// A bound from the round before may lend its slope, but has no say in round 0.
			if edges := l.lineOf(b); edges.after(to.edges) && (b.back == 0 || edges.base == to.edges.base) {
				to.edges, changed = edges, true
			}
		}
		if !changed {
			return true
		}
	}
	return false // the bounds form a cycle, so the round would deadlock
}

func (l *leaper) lineOf(b bound) line {
	edges := l.slots[b.from].edges
	if b.back != 0 {
		edges = edges.from(-b.back)
	}
	return edges.later(b.delay)
}

// verify cuts l.rounds down to those in which every line meets all its bounds and equals one.
func (l *leaper) verify() bool {
	for i := range l.slots {
		s := &l.slots[i]
		l.rounds = min(l.rounds, s.edges.reach())
		if s.grounded = s.edges == s.arrivals; s.arrivals.run != 0 && !s.grounded {
			l.rounds = min(l.rounds, s.edges.leads(s.arrivals))
		}
	}
	for _, b := range l.bounds {
		if b.back < l.rounds {
			to, from := l.slots[b.to].edges.from(b.back), l.slots[b.from].edges.later(b.delay)
			l.rounds = min(l.rounds, addTime(b.back, to.leads(from)))
			if b.back == 1 && to == from && !b.mustNotBind {
				l.slots[b.to].grounded = true
			}
		}
	}
	return l.rounds >= minRounds && l.grounded() && l.portsAgree()
}

// grounded reports whether every line equals a bound that goes back to the board or to the round
// before. A line that does not is later than anything requires.
func (l *leaper) grounded() bool {
	for changed := len(l.slots) > 1; changed; {
		changed = false
		for _, b := range l.bounds {
			to := &l.slots[b.to]
			if b.back == 0 && !b.mustNotBind && !to.grounded && l.slots[b.from].grounded && l.lineOf(b) == to.edges {
				to.grounded, changed = true, true
			}
		}
	}
	for i := range l.slots {
		if !l.slots[i].grounded {
			return false
		}
	}
	return true
}

// portsAgree shortens the leap where a far end would slip in a way that moves the lines.
func (l *leaper) portsAgree() bool {
	for i := range l.slots {
		s := &l.slots[i]
		if s.stride == 0 {
			continue
		}
		p := s.channel.paced
		beats := series{pace: s.edges, first: s.beat, stride: s.stride, n: l.rounds}
		switch {
		case s.stride == 1:
			// A slip can hold a faster kernel up, but not before a whole FIFO of beats has passed.
			if l.rounds >= p.capacity && p.outpaces(beats) && p.slipsIn(beats) {
				l.rounds = p.capacity - 1
			}
		case !p.settled(s.edges.base):
			return false
		default:
			for beats.n > 0 && p.slipsIn(beats) {
				beats.n /= 2
			}
			if l.rounds = beats.n; l.rounds < minRounds {
				return false
			}
		}
	}
	return true
}
