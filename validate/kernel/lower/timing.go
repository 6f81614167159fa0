package lower

import (
	"cmp"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel/ir"
)

// isCounted reports whether the compiler can work out a loop's test as things stand.
func (l *lowerer) isCounted(sh shape) bool {
	defer l.discard(len(l.Code), len(l.Loops))
	test := sh.test()
	return test.Kind != ir.Const && !l.isVarying(test)
}

// tick charges an iteration. It is free if an inner loop has taken time and the iteration made no
// call of its own, or if it is not the last of the bodies that partial unrolling joins.
func (l *lowerer) tick(sh shape, timed, outer *timedLoop, bodies ir.Cell) {
	skip := ir.Int(0)
	if sh.implicit || !timed.calls {
		skip = timed.ticked.Operand()
	}
	if sh.unroll > 1 {
		l.move(bodies, tLong, l.op(ir.Rem, tLong, l.op(ir.Add, tLong, bodies.Operand(), ir.Int(1)), ir.Int(sh.unroll)))
		skip = l.op(ir.Or, tLong, skip, l.not(l.not(bodies.Operand())))
	}
	l.emit(ir.Instr{Op: ir.Tick, A: skip, B: ir.Int(sh.ii), Site: &ir.Site{Pos: sh.pos, Loop: true}})
	if !timed.nests && !sh.paced {
		l.Slow = cmp.Or(l.Slow, timed.slow)
	}
	if outer != nil {
		outer.nests = true
		l.emit(ir.Instr{Op: ir.Move, Type: ir.Long, Dst: outer.ticked, A: ir.Int(1), Timing: true})
	}
}

// barrier makes the work-items meet. One that has made channel calls pays its iteration here and
// not at the kernel's end, as each call has a cycle to itself in any case.
func (l *lowerer) barrier(at diag.Pos) {
	if t := l.timed; t != nil && t.implicit && t.calls {
		l.emit(ir.Instr{Op: ir.Tick, A: t.ticked.Operand(), B: ir.Int(l.launch.II), Site: &ir.Site{Pos: at}})
		l.move(t.ticked, tLong, ir.Int(1))
	}
	l.Meets = true
	l.emit(ir.Instr{Op: ir.Fence})
	l.sync()
	l.Code[len(l.Code)-1].Site = &ir.Site{Pos: at}
}

// copyTime charges a work-group's copy as a loop over its elements, which the work-items share.
func (l *lowerer) copyTime(at diag.Pos, elements value) {
	count, copied, size := l.convert(elements, tLong).cells[0], l.cell(), l.launch.Local
	items := ir.Int(max(1, size[0]*size[1]*size[2]))
	l.move(copied, tLong, ir.Int(0))
	l.cycle(shape{pos: at, ii: l.launch.II, body: func(label, label) {},
		test: l.loopTest(at, false, func() ir.Operand { return l.op(ir.Lt, tLong, copied.Operand(), count) }),
		step: func() { l.move(copied, tLong, l.op(ir.Add, tLong, copied.Operand(), items)) }})
}
