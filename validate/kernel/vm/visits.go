package vm

import (
	"math/bits"
	"slices"
)

// visit is one run of a loop.
type visit struct {
	loop         *loop
	cells        []int32 // those that the loop carries
	iteration    uint64
	idle         int
	previous     mark
	paths        []mark // where each kind of iteration last took over from another
	last         uint64 // the path of the last iteration
	outer, total uint64 // the path outside the loop, and all of those within
}

// mark is the carried cells at the end of some iteration.
type mark struct {
	cells        []cell
	iteration    uint64
	valid        bool
	path, latest uint64 // latest is the iteration on which the path last took over
	seen, misses int
}

func blend(hash, v uint64) uint64 { return bits.RotateLeft64((hash^v)*0x9e3779b97f4a7c15, 29) + 1 }

func (m *machine) note(v int64) { m.path = blend(m.path, uint64(v)) }

// grow lengthens a stack by one, keeping the buffers of whatever stood there before.
func grow[T any](stack *[]T) *T {
	*stack = slices.Grow(*stack, 1)[:len(*stack)+1]
	return &(*stack)[len(*stack)-1]
}

// leaveLoops forgets the innermost loops for as long as left says that they are over.
func (m *machine) leaveLoops(left func(*loop) bool) {
	for n := len(m.visits) - 1; n >= 0 && left(m.visits[n].loop); n-- {
		m.abandon(n)
		v := &m.visits[n]
		m.path = blend(blend(blend(v.outer, v.total), v.iteration), m.path)
		m.visits = m.visits[:n]
	}
}

// arrive handles the start of a loop, or the end of one of its iterations.
func (m *machine) arrive(l *loop, entering bool) {
	if m.plain {
		return
	}
	m.leaveLoops(func(open *loop) bool { return open == l && entering || l.start < open.start || l.start >= open.end })
	if len(m.visits) == 0 || m.visits[len(m.visits)-1].loop != l {
		v := grow(&m.visits)
		*v = visit{loop: l, cells: m.carried(v.cells[:0], l), previous: mark{cells: v.previous.cells}, paths: v.paths[:0], outer: m.path}
		m.path = 0
		return
	}
	n := len(m.visits) - 1
	v, path := &m.visits[n], m.path
	changed := path != v.last
	v.iteration++
	v.idle++
	v.last, m.path = path, 0
	if changed {
		v.total = blend(v.total, path)
	}
	for !m.done && len(m.trials) > 0 && m.trials[len(m.trials)-1].visit == n && m.trials[len(m.trials)-1].end == v.iteration {
		m.conclude(v)
	}
	if m.done || v.idle > patience && v.idle%rest > patience {
		return
	}
	m.steps += len(v.cells)
	if changed {
		m.recur(v, path)
	}
	if v.previous.valid && v.previous.iteration+1 == v.iteration && m.room() > 2 {
		m.open(v, &v.previous, -1)
	}
	m.remember(v, &v.previous)
}

func (m *machine) carried(cells []int32, l *loop) []int32 {
	for _, s := range l.carried {
		if s < 0 || !l.shared {
			cells = append(cells, int32(m.index(s)))
			continue
		}
		for lane := range m.lanes {
			cells = append(cells, int32(len(m.common)+lane*m.frame+int(s)))
		}
	}
	return cells
}

func (m *machine) remember(v *visit, at *mark) {
	at.cells, at.iteration, at.valid, at.seen = at.cells[:0], v.iteration, true, 0
	for _, i := range v.cells {
		at.cells = append(at.cells, m.cells[i])
	}
}

// room is how many iterations are left in the innermost open trial of the current loop.
func (m *machine) room() uint64 {
	if n := len(m.trials) - 1; n >= 0 && m.trials[n].visit == len(m.visits)-1 {
		return m.trials[n].end - m.visits[len(m.visits)-1].iteration
	}
	return ^uint64(0)
}

// recur tries the distance between two turns to the same path as the loop's period. A longer period
// displaces a shorter one, which is then found again inside it.
func (m *machine) recur(v *visit, path uint64) {
	i := slices.IndexFunc(v.paths, func(p mark) bool { return p.path == path })
	if i < 0 {
		if len(v.paths) < maxPaths && len(v.paths)*len(v.cells) < maxCells {
			p := grow(&v.paths)
			*p = mark{cells: p.cells, path: path, latest: v.iteration}
			m.remember(v, p)
		}
		return
	}
	p := &v.paths[i]
	p.latest = v.iteration
	if p.seen++; p.valid && p.seen <= p.misses%maxStride {
		return
	}
	if span := v.iteration - p.iteration; p.valid && span > 1 {
		for m.room()/2 < span && m.trials[len(m.trials)-1].span < span {
			m.close(0)
		}
		if m.room()/2 >= span {
			m.open(v, p, i)
		}
	}
	m.remember(v, p)
}
