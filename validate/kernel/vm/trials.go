package vm

import (
	"slices"

	"github.com/bspgen/bspgen/validate/sim"
)

const (
	// endless repetitions take centuries at any clock, and count as sim.Forever.
	endless   = 1 << 61
	maxPaths  = 32 // kinds of iteration that a loop remembers
	maxStride = 4
	wrapped   = 2 // the note in a path that a counter has wrapped
	// A loop that has gone patience iterations with no gain is watched only now and then.
	patience, rest = 256, 8192
)

// tracker is what a machine knows of the loops that it is in. It is dropped whenever the machine
// stops, so it is no part of the state.
type tracker struct {
	visits []visit
	trials []trial
	slopes []slope // by cell
	path   uint64  // a hash of the outcomes in this iteration
	held   int     // items of output that lie under the open trials
	plain  bool    // no trials
}

// trial is span iterations that may stand for many.
type trial struct {
	visit     int
	path      int // the mark that suggested it, or -1 for a trial of one iteration
	span, end uint64
	extra     uint64 // how many more times it can repeat, as far as is known
	bounds    []bound
	start     []cell
	slopes    []slope // of the start cells that have one
	parked    []int32
	touched   []int32
	under     []item // the output before the trial
	spare     []item // a buffer for its own
}

// abandon closes, without repeating them, the trials of the visits from that one on.
func (m *machine) abandon(visit int) {
	for len(m.trials) > 0 && m.trials[len(m.trials)-1].visit >= visit {
		m.close(0)
	}
}

// open starts a trial on the guess that the cells will change again as they have since the mark.
func (m *machine) open(v *visit, since *mark, path int) {
	for j, i := range v.cells {
		if now, then := m.cells[i], since.cells[j]; now.unknown != then.unknown || !now.unknown && now.t.Float && now.v != then.v {
			return
		}
	}
	if len(m.trials) == maxTrials {
		m.abandon(0)
	}
	if m.slopes == nil {
		m.slopes = make([]slope, len(m.cells))
	}
	k, span := len(m.trials), v.iteration-since.iteration
	t := grow(&m.trials)
	*t = trial{visit: len(m.visits) - 1, path: path, span: span, end: v.iteration + span, extra: endless, under: m.out, spare: t.spare,
		bounds: t.bounds[:0], start: t.start[:0], slopes: t.slopes[:0], touched: t.touched[:0], parked: t.parked[:0]}
	m.held, m.out = m.held+len(m.out), t.spare[:0]
	if v.loop.shared {
		t.parked = append(t.parked, m.parked...)
	}
	for j, i := range v.cells {
		if c := m.cells[i]; !c.unknown && c.t.Bits != 0 && c.v != since.cells[j].v {
			m.pinTrials(c.wild)
			m.cells[i].wild = 0
			s := m.slopeOf(int(i))
			s[k] = c.v - since.cells[j].v
			m.set(int(i), c.v, c.t, s)
		}
		if t.start = append(t.start, m.cells[i]); m.cells[i].dims != 0 {
			t.slopes = append(t.slopes, m.slopeOf(int(i)))
		}
	}
}

// verify reports whether the cells have changed as the innermost trial guessed.
func (m *machine) verify(v *visit) bool {
	k := len(m.trials) - 1
	t := &m.trials[k]
	slopes := t.slopes
	var drift []slope
	for j, i := range v.cells {
		start, now := t.start[j], m.cells[i]
		var guess slope
		if start.dims != 0 {
			guess, slopes = slopes[0], slopes[1:]
		}
		s := m.slopeOf(int(i))
		switch {
		case start.unknown && now.unknown:
		case start.unknown || now.unknown, now.wild != start.wild, s[k] != guess[k], now.v != start.t.Wrap(start.v+guess[k]), start.dims != 0 && start.t != now.t:
			return false
		case s != guess:
			drift = append(drift, s.plus(guess, -1))
		}
	}
	if v.loop.shared && !slices.Equal(t.parked, m.parked) {
		return false
	}
	// A step that grows with an outer loop is no longer a straight line in that one.
	for _, s := range drift {
		if t.extra > 0 {
			m.pinSlope(s)
		}
	}
	return true
}

// conclude repeats the innermost trial as often as it holds.
func (m *machine) conclude(v *visit) {
	k := len(m.trials) - 1
	t := &m.trials[k]
	for _, b := range t.bounds {
		t.extra = min(t.extra, b.slack/b.cost[k])
	}
	if t.extra == 0 || !m.verify(v) {
		if t.path >= 0 {
			v.paths[t.path].misses++
		}
		m.close(0)
		return
	}
	extra := t.extra
	if extra == endless {
		m.mutex.Lock()
		m.endless = v.loop.pos
		m.mutex.Unlock()
		m.close(endless)
		m.leaveLoops(func(*loop) bool { return true })
		m.done = true
		return
	}
	if k > 0 && m.trials[k-1].visit == t.visit {
		extra = min(extra, (m.trials[k-1].end-v.iteration)/t.span)
	}
	extra = min(extra, endless/t.span)
	for _, i := range v.cells {
		if c := &m.cells[i]; c.dims&(1<<k) != 0 {
			unwrapped := c.v + int64(extra)*m.slopes[i][k]
			if c.v = c.t.Wrap(unwrapped); c.v != unwrapped {
				m.note(wrapped)
			}
		}
	}
	if t.path >= 0 {
		// The paths of this period have recurred unseen, so their marks would suggest a false one.
		for i := range v.paths {
			v.paths[i].valid = v.paths[i].valid && v.paths[i].latest+t.span < v.iteration
		}
	}
	v.iteration += extra * t.span
	if extra > 1 {
		v.idle = 0
	}
	m.close(extra)
}

// close ends the innermost trial, whose output is to be repeated extra more times.
func (m *machine) close(extra uint64) {
	k := len(m.trials) - 1
	t := &m.trials[k]
	for _, i := range t.touched {
		m.cells[i].dims &^= 1 << k
		m.cells[i].wild &^= 1 << k
	}
	m.trials = m.trials[:k]
	for _, b := range t.bounds {
		var s slope
		for j := range k {
			s[j] = -int64(b.cost[j])
		}
		m.keep(b.slack-min(b.slack, extra*b.cost[k]), s, 1)
	}
	body := m.out
	m.out, m.held = t.under, m.held-len(t.under)
	t.spare = nil
	switch extra {
	case 0:
		t.spare = body
		for _, it := range body {
			m.out = fold(push(m.out, it))
		}
	case endless:
		if !takesTime(body) {
			body = append(body, item{op: sim.Op{Kind: sim.Wait, Cycles: 1, Site: m.pc - 1}})
		}
		if len(body) == 1 && body[0].waits() {
			// The time before an endless wait makes no difference, and nor does the length of its rounds.
			body[0].op.Cycles = 1
			if n := len(m.out) - 1; n >= 0 && m.out[n].waits() {
				m.out = m.out[:n]
			}
		}
		m.out = repeat(m.out, body, sim.Forever)
	default:
		m.out = repeat(m.out, body, int64(extra)+1)
	}
}
