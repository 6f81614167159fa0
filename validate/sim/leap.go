package sim

import "math/bits"

// Limits on a leap. They bound the cost of one attempt, and change no result.
const (
	minRounds  = 4       // fewer are cheaper to step
	maxSlots   = 4096    // channel calls in a round
	maxStride  = 64      // calls on one board channel in a round
	firstReach = 1 << 17 // rounds in a leap, until leaps have proved cheap
	maxBackoff = 1 << 12 // cycles between attempts that fail
)

// leaper advances the kernels that are in long bursts by many rounds at once.
//
// A round is a few iterations of each such kernel, chosen so that every channel between them is
// written as often as it is read. Each channel call of the round is a slot, whose edge is the
// latest of a few bounds: the call before it, the beat or the room that it needs, the board. The
// leaper guesses a line for each slot from the bound that is latest now, and works out for how many
// rounds that bound stays the latest. For those rounds the lines are the exact edges.
type leaper struct {
	members []member
	slots   []slot
	bounds  []bound

	rounds  int64 // how many rounds the lines are known to hold for
	horizon int64 // the last edge on which nothing outside the leap happens

	reach          int64
	pause, backoff int64
}

// member is a kernel that takes part in a leap.
type member struct {
	*process
	iterations int64 // of its burst, in a round
	first, end int   // its slots
	tail       int64 // cycles from its last slot to the next round's first
}

// leapEnd is what the members of a leap do at one end of a channel.
type leapEnd struct {
	member int   // valid if there are calls
	calls  int64 // in one iteration of the member's burst
	slots  []int
}

// slot is one channel call of a round.
type slot struct {
	channel   *channel
	op        *Op
	pc        int
	iteration int64 // how many iterations of the burst end before it
	fails     bool  // a non-blocking call that moves nothing
	edges     line
	arrivals  line  // on a board channel, the bound that the board sets; its run is 0 if none
	beat      int64 // on a board channel, the beat of round 0
	stride    int64
	grounded  bool
	taken     int64 // rounds in which the leap makes the call
}

// bound says that slot to comes at least delay edges after slot from of so many rounds before.
type bound struct {
	from, to    int
	back, delay int64
	// mustNotBind marks a bound that is no rule, but a condition for the leap to be right.
	mustNotBind bool
}

func (l *leaper) leap(e *engine) {
	if l.pause > 0 && !e.newBurst {
		l.pause--
		return
	}
	if e.newBurst {
		l.backoff /= 2
	}
	l.reach = max(l.reach, firstReach)
	l.rounds, l.horizon = l.reach, e.skipHorizon()
	if !l.gather(e) {
		l.pause = 0
		return
	}
	before := e.meter.spent
	if l.plan(e) && l.solve() && l.verify() && l.apply(e) && (e.meter.spent-before) < l.rounds {
		l.pause, l.backoff = 0, 0
		if l.rounds == l.reach {
			l.reach = min(2*l.reach, maxSpan)
		}
		return
	}
	// The leap failed, or cost as much as stepping. Stepping lets the detectors look for a repeat.
	e.meter.spend(int64(len(l.slots)))
	l.backoff = min(l.backoff+1, int64(bits.Len(maxBackoff)))
	l.pause = 1 << l.backoff >> 2
}

// apply moves every member on to one common edge.
func (l *leaper) apply(e *engine) bool {
	until := l.horizon
	for _, m := range l.members {
		until = min(until, l.slots[m.end-1].edges.at(l.rounds-1)+m.tail-1)
	}
	var calls int64
	for i := range l.slots {
		s := &l.slots[i]
		s.taken = s.edges.roundsBy(until, l.rounds)
		calls += s.taken
	}
	if calls < minRounds {
		return false
	}
	for i := range l.slots {
		l.slots[i].put()
	}
	for i := range l.slots {
		l.slots[i].take()
	}
	for i := range l.slots {
		if c := l.slots[i].channel; c.port == nil {
			c.peak = max(c.peak, c.fill)
		}
	}
	for _, m := range l.members {
		m.resume(l.slots[m.first:m.end], until)
	}
	e.now = until
	return e.meter.spend(int64(len(l.slots)))
}

// put does the slot's part of a leap, apart from reading a kernel-to-kernel channel.
func (s *slot) put() {
	if s.taken == 0 {
		return
	}
	c, last := s.channel, s.edges.at(s.taken-1)
	lastCall := c.lastCall(s.op.Kind.Reads())
	switch *lastCall = max(*lastCall, last); {
	case s.fails:
		c.misses += s.taken
	case c.paced != nil && s.stride == 1:
		c.paced.absorb(s.edges, s.taken)
		c.beats += s.taken
	case c.paced != nil:
		c.paced.raisePeak(series{pace: s.edges, first: s.beat, stride: s.stride, n: s.taken})
		c.paced.moved += s.taken
		c.paced.last = max(c.paced.last, last)
		c.beats += s.taken
	case !s.op.Kind.Reads():
		c.push(s.op.Value, s.taken)
	}
}

func (s *slot) take() {
	if s.taken > 0 && !s.fails && s.channel.port == nil && s.op.Kind.Reads() {
		s.channel.pop(s.taken)
	}
}

// resume puts the kernel just after the last call that it made in the leap.
func (m member) resume(slots []slot, until int64) {
	var calls int64
	for i := range slots {
		s := &slots[i]
		if calls += s.taken; s.taken > 0 && s.fails {
			m.misses++
		} else if s.taken > 0 {
			m.moved = max(m.moved, s.edges.at(s.taken-1))
		}
	}
	if calls > 0 {
		last := &slots[(calls-1)%int64(len(slots))]
		if m.left != Forever {
			m.left -= (last.taken-1)*m.iterations + last.iteration
		}
		m.at = last.edges.at(last.taken - 1)
		m.lastCall, m.pc = m.at, last.pc+1
		m.steps++
		m.rest()
		next := &slots[calls%int64(len(slots))]
		if *next.channel.lastCall(next.op.Kind.Reads()) == m.at {
			m.at++
		}
	}
	m.steps += flag(m.waiting != (m.at <= until))
	m.waiting, m.wake = m.at <= until, max(m.at, until+1)
}
