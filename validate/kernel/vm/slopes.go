package vm

import (
	"math/bits"

	"github.com/bspgen/bspgen/validate/kernel/ir"
)

// maxTrials is how many trials may be open at once.
const maxTrials = 8

// slope is by how much a value changes with each repetition of each open trial. It holds modulo
// the width of the value's type, so arithmetic may wrap freely until something looks at the result.
type slope [maxTrials]int64

// bound says that slack, less the repetitions times their cost, must not fall below zero.
type bound struct {
	slack uint64
	cost  [maxTrials]uint64
}

func (m *machine) slopeOf(i int) (s slope) {
	for dims := m.cells[i].dims; dims != 0; dims &= dims - 1 {
		k := bits.TrailingZeros8(dims)
		s[k] = m.slopes[i][k]
	}
	return s
}

func (s slope) plus(t slope, times int64) slope {
	for k := range s {
		s[k] += t[k] * times
	}
	return s
}

// set stores a value with its slope.
func (m *machine) set(i int, v int64, t ir.Scalar, s slope) {
	c := cell{v: v, t: t}
	for k := range m.trials {
		if s[k] = (ir.Scalar{Bits: t.Bits, Signed: true}).Wrap(s[k]); s[k] == 0 {
			continue
		}
		if c.dims |= 1 << k; m.cells[i].dims&(1<<k) == 0 {
			m.trials[k].touched = append(m.trials[k].touched, int32(i))
		}
	}
	m.cells[i], m.slopes[i] = c, s
}

// setWild stores a value that follows no slope in the given trials.
func (m *machine) setWild(i int, v int64, t ir.Scalar, trials uint8) {
	for fresh := trials &^ m.cells[i].wild; fresh != 0; fresh &= fresh - 1 {
		touched := &m.trials[bits.TrailingZeros8(fresh)].touched
		*touched = append(*touched, int32(i))
	}
	m.cells[i] = cell{v: v, t: t, wild: trials}
}

func (m *machine) copy(dst, src int, t ir.Scalar) {
	switch c := m.cells[src]; {
	case c.unknown:
		m.cells[dst] = c
	case c.wild != 0:
		m.setWild(dst, t.Wrap(c.v), t, c.wild)
	case c.dims == 0:
		m.cells[dst] = cell{v: t.Wrap(c.v), t: t}
	default:
		m.set(dst, t.Wrap(c.v), t, m.widened(src, t))
	}
}

// pin confines the open trials to the repetitions in which cell i stays as it is.
func (m *machine) pin(i int) { m.pinTrials(m.cells[i].dims | m.cells[i].wild) }

func (m *machine) pinTrials(dims uint8) {
	for ; dims != 0; dims &= dims - 1 {
		m.trials[bits.TrailingZeros8(dims)].extra = 0
	}
}

func (m *machine) pinSlope(s slope) {
	for k := range m.trials {
		if s[k] != 0 {
			m.trials[k].extra = 0
		}
	}
}

// keep confines the trials so that a value with slope s falls by at most slack, or rises by at most
// slack if sign is -1. Where several trials draw on the slack, the inner ones get it first.
func (m *machine) keep(slack uint64, s slope, sign int64) {
	b, count, last := bound{slack: slack}, 0, 0
	for k := range m.trials {
		if s[k] > 1<<61 || s[k] < -1<<61 {
			m.trials[k].extra = 0
		} else if fall := -s[k] * sign; fall > 0 && m.trials[k].extra > 0 {
			b.cost[k], last = uint64(fall), k
			count++
		}
	}
	if count == 1 {
		m.trials[last].extra = min(m.trials[last].extra, slack/b.cost[last])
	} else if count > 1 {
		m.trials[last].bounds = append(m.trials[last].bounds, b)
	}
}

// exact returns the slope of cell i, and confines the trials so that the cell does not wrap.
func (m *machine) exact(i int) slope {
	c, s := m.cells[i], m.slopeOf(i)
	if c.dims != 0 {
		var lowest int64
		if c.t.Signed {
			lowest = -1 << (c.t.Bits - 1)
		}
		below := uint64(c.v - lowest)
		m.keep(below, s, 1)
		m.keep(^uint64(0)>>(64-c.t.Bits)-below, s, -1)
	}
	return s
}

// widened returns the slope of cell i as a value of type t.
func (m *machine) widened(i int, t ir.Scalar) slope {
	if m.cells[i].t.Bits < t.Bits {
		return m.exact(i)
	}
	return m.slopeOf(i)
}

// truth reports whether cell i is not zero, and confines the trials to that outcome.
func (m *machine) truth(i int) bool {
	c := m.cells[i]
	if m.pinTrials(c.wild); c.dims != 0 {
		m.apart(c.v, 0, m.exact(i), c.t.Signed)
	}
	m.note(ir.Truth(c.v != 0))
	return c.v != 0
}

// apart keeps a and b equal, or else on the same side of each other. The slope is that of a-b.
func (m *machine) apart(a, b int64, s slope, signed bool) {
	switch {
	case a == b:
		m.pinSlope(s)
	case signed && a < b || !signed && uint64(a) < uint64(b):
		m.keep(uint64(b-a-1), s, -1)
	default:
		m.keep(uint64(a-b-1), s, 1)
	}
}
