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

func (m *machine) copy(dst, src int, t ir.Scalar) {
	switch c := m.cells[src]; {
	case c.unknown:
		m.cells[dst] = c
	case c.dims == 0:
		m.cells[dst] = cell{v: t.Wrap(c.v), t: t}
	default:
		m.set(dst, t.Wrap(c.v), t, m.widened(src, t))
	}
}

// pin confines the open trials to the repetitions in which cell i stays as it is.
func (m *machine) pin(i int) {
	for dims := m.cells[i].dims; dims != 0; dims &= dims - 1 {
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
	if c.dims != 0 {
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

func (m *machine) arithmetic(in *instr) {
	dst, ia, ib := m.index(in.dst), m.index(in.a), m.index(in.b)
	a, b := m.cells[ia], m.cells[ib]
	if a.unknown || b.unknown {
		if !a.unknown {
			a, b, ib = b, a, ia
		}
		if in.op == ir.And && !b.unknown && !m.truth(ib) {
			a = cell{t: in.Type}
		}
		m.cells[dst] = a
		return
	}
	v, ok := in.Eval(a.v, b.v)
	// A test's outcome, a remainder of zero and a wrap all help to show a loop's period.
	switch in.op {
	case ir.Eq, ir.Lt, ir.And, ir.Rem, ir.Xor:
		m.note(ir.Truth(v != 0))
	case ir.Add, ir.Sub, ir.Convert:
		if v != a.v+b.v && v != a.v-b.v && !in.Type.Float && !in.From.Float {
			m.note(wrapped)
		}
	default:
	}
	switch {
	case !ok:
		m.pin(ia)
		m.pin(ib)
		m.cells[dst] = cell{unknown: true}
	case a.dims|b.dims == 0:
		m.cells[dst] = cell{v: v, t: in.Type}
	default:
		m.set(dst, v, in.Type, m.derive(in, ia, ib, v))
	}
}

// derive returns the slope of an operation's result v.
func (m *machine) derive(in *instr, ia, ib int, v int64) slope {
	t := in.Type
	if t.Float || in.From.Float || in.op == ir.Math {
		m.pin(ia)
		m.pin(ib)
		return slope{}
	}
	switch in.op {
	case ir.Convert:
		return m.widened(ia, t)
	case ir.Add:
		return m.widened(ia, t).plus(m.widened(ib, t), 1)
	case ir.Sub:
		return m.widened(ia, t).plus(m.widened(ib, t), -1)
	case ir.Eq, ir.Lt:
		a, b, s := m.cells[ia].v, m.cells[ib].v, m.exact(ia).plus(m.exact(ib), -1)
		if in.op == ir.Lt && v == 0 {
			m.keep(uint64(a-b), s, 1)
		} else {
			m.apart(a, b, s, in.From.Signed)
		}
		return slope{}
	case ir.Mul, ir.And, ir.Or, ir.Xor:
		if m.cells[ia].dims < m.cells[ib].dims {
			ia, ib = ib, ia
		}
	default:
	}
	m.pin(ib)
	return m.scaled(in, ia, m.cells[ib].v)
}

// scaled returns the slope of an operation on cell i and the constant b.
func (m *machine) scaled(in *instr, i int, b int64) slope {
	t, a := in.Type, m.cells[i].v
	shift := uint64(b) % uint64(t.Bits)
	switch {
	case in.op == ir.Mul:
		return slope{}.plus(m.widened(i, t), b)
	case in.op == ir.Shl:
		return slope{}.plus(m.widened(i, t), 1<<shift)
	case in.op == ir.And:
		return m.masked(i, t, b)
	case in.op == ir.Or:
		return m.widened(i, t).plus(m.masked(i, t, b), -1)
	case in.op == ir.Xor:
		return m.widened(i, t).plus(m.masked(i, t, b), -2)
	case in.op == ir.Shr && shift < 63:
		quotient, _ := m.divided(m.exact(i), a&(1<<shift-1), 1<<shift, 0)
		return quotient
	case in.op == ir.Shr || b <= 0:
		m.pin(i)
		return slope{}
	case in.op == ir.Rem && !t.Signed && b&(b-1) == 0:
		return m.masked(i, t, b-1)
	}
	s, rest, least := m.exact(i), int64(uint64(a)%uint64(b)), int64(0)
	if t.Signed && a < 0 {
		rest, least = a%b, 1-b
		m.keep(uint64(-a), s, -1)
	} else {
		m.keep(uint64(a), s, 1)
	}
	quotient, remainder := m.divided(s, rest, b, least)
	if in.op == ir.Div {
		return quotient
	}
	return remainder
}

// divided splits a slope by a divisor, and keeps the remainder, now rest, among the divisor's values from least.
func (m *machine) divided(s slope, rest, divisor, least int64) (quotient, remainder slope) {
	for k := range s {
		quotient[k], remainder[k] = s[k]/divisor, s[k]%divisor
	}
	m.keep(uint64(rest-least), remainder, 1)
	m.keep(uint64(least+divisor-1-rest), remainder, -1)
	return quotient, remainder
}

// masked returns the slope of cell i and a mask. Each run of ones is a difference of two remainders.
func (m *machine) masked(i int, t ir.Scalar, mask int64) (result slope) {
	s, a := m.widened(i, t), m.cells[i].v
	low := func(width int) slope {
		switch {
		case width >= int(t.Bits):
			return s
		case width == 63:
			m.pin(i)
			return slope{}
		}
		_, remainder := m.divided(s, a&(1<<width-1), 1<<width, 0)
		return remainder
	}
	for rest := uint64(ir.Scalar{Bits: t.Bits}.Wrap(mask)); rest != 0; {
		from := bits.TrailingZeros64(rest)
		to := from + bits.TrailingZeros64(^(rest >> from))
		result = result.plus(low(to), 1).plus(low(from), -1)
		rest &^= 1<<to - 1
	}
	return result
}
