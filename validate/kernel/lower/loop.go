package lower

import (
	"cmp"
	"maps"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel/ir"
	"github.com/bspgen/bspgen/validate/kernel/syntax"
)

const (
	maxCopies     = 1024    // of a loop's body
	maxCopiedCode = 200_000 // instructions, past which no more loops are written out
)

// timedLoop is a loop that takes time.
type timedLoop struct {
	ticked   ir.Cell // set once an inner loop has taken time in this iteration
	implicit bool
	calls    bool // it makes channel calls outside its inner loops
	nests    bool // it has an inner loop that takes time
	slow     *Slow
}

// shape describes a loop for cycle.
type shape struct {
	pos      diag.Pos
	implicit bool
	shared   bool // the work-items take turns, whatever is in it
	unroll   int64
	full     bool // the source asks for it to be unrolled completely
	ii       int64
	paced    bool // the source gives its ii
	slow     *Slow
	testLast bool
	test     func() ir.Operand
	body     func(exit, proceed label)
	step     func()
	counters func() // marks what the loop changes as varying
}

func (l *lowerer) loop(s *syntax.Stmt) {
	l.open()
	defer l.shut()
	start := len(l.Code)
	l.statement(s.Init)
	sh := shape{pos: s.Pos, unroll: 1, ii: l.launch.II, testLast: s.Kind == syntax.Do}
	if hint := s.Hints.Find(syntax.HintII); hint != nil {
		sh.ii, sh.paced = max(sh.ii, l.hint(hint)), true
	}
	if hint := s.Hints.Find(syntax.HintSerial); hint != nil && l.hint(hint) == 1 {
		sh.slow = &Slow{Pos: hint.Pos, Why: "this pragma keeps the loop's iterations from overlapping"}
	}
	if hint := s.Hints.Find(syntax.HintUnroll); hint != nil {
		sh.unroll, sh.full = max(1, l.hint(hint)), len(hint.Args) == 0 || l.hint(hint) == 0
	}
	if l.unrolled(s, &sh, start) {
		return
	}
	f := l.frame
	sh.test = l.loopTest(s.Pos, sh.testLast, func() ir.Operand {
		if s.X == nil {
			return ir.Int(1)
		}
		return l.test(l.rvalue(s.X))
	})
	sh.body = func(exit, proceed label) {
		outerExit, outerProceed := f.exit, f.proceed
		f.exit, f.proceed = &exit, &proceed
		l.statement(s.Body)
		f.exit, f.proceed = outerExit, outerProceed
	}
	step := &syntax.Stmt{Kind: syntax.Eval, X: s.Step}
	sh.step = func() { l.statement(step) }
	sh.counters = func() {
		changed := changedIn(s.Body)
		s.Body.Walk(func(inner *syntax.Stmt) bool {
			for _, d := range inner.Decls {
				delete(changed, d.Name)
			}
			return true
		})
		maps.Copy(changed, changedIn(&syntax.Stmt{Kind: syntax.Eval, X: s.X, Step: s.Step}))
		for name := range changed {
			if v, ok := l.scope.value(name); ok && v.address.Kind == ir.Const {
				l.varying[ir.Cell(v.address.V)] = true
			}
		}
	}
	l.cycle(sh)
}

// hint returns the number in a pragma. One that makes no sense counts as 1.
func (l *lowerer) hint(a *syntax.Attr) int64 {
	if len(a.Args) == 1 {
		if n := l.convert(l.rvalue(a.Args[0]), tLong).cells[0]; n.Kind == ir.Const && n.V >= 0 {
			return min(n.V, 1<<30)
		}
	}
	return 1
}

// loopTest puts the user's answers behind a loop's own test.
func (l *lowerer) loopTest(at diag.Pos, testLast bool, own func() ir.Operand) func() ir.Operand {
	trips, given := l.answer(l.launch.Trips, at)
	count := l.cell()
	if given {
		l.move(count, tLong, ir.Int(ir.Truth(testLast)))
	}
	return func() ir.Operand {
		test := own()
		if !given {
			return l.decide(at, test)
		}
		more := l.op(ir.Lt, tLong, count.Operand(), ir.Int(trips))
		l.move(count, tLong, l.op(ir.Add, tLong, count.Operand(), ir.Int(1)))
		if test.Kind == ir.Const {
			return more
		}
		return l.compute(ir.Instr{Op: ir.Default, Type: ir.Long, A: test, B: more})
	}
}

// cycle emits a loop and its timing.
func (l *lowerer) cycle(sh shape) {
	number, outer, calls, syncs := len(l.Loops), l.timed, l.calls, l.syncs
	l.Loops = append(l.Loops, ir.Loop{Pos: sh.pos, Implicit: sh.implicit})
	site := ir.Site{Pos: sh.pos, Loop: true}
	head, proceed, exit := l.label(), l.label(), l.label()
	timed, bodies := &timedLoop{ticked: l.cell(), implicit: sh.implicit, slow: sh.slow}, l.cell()
	l.move(bodies, tLong, ir.Int(0))
	meetings := []int{l.emit(ir.Instr{})}
	start := l.emit(ir.Instr{Op: ir.Enter, Target: number})
	l.mark(head)
	l.move(timed.ticked, tLong, ir.Int(0))
	l.timed = timed
	free := false // unrolled completely, which needs a trip count that the compiler can work out
	l.apart(func() {
		if !sh.testLast {
			test := sh.test()
			l.unless(test, exit, site)
			free = sh.full && test.Kind != ir.Const && !l.isVarying(test)
		} else if sh.full {
			free = l.isCounted(sh)
		}
		if free {
			l.timed = outer
		} else if sh.counters != nil {
			sh.counters()
		}
		sh.body(exit, proceed)
		l.mark(proceed)
		sh.step()
		if !sh.testLast {
			if free = free && l.isCounted(sh); !free {
				l.tick(sh, timed, outer, bodies)
			}
			return
		}
		test := sh.test()
		if free && !l.isVarying(test) {
			l.unless(test, exit, site)
			return
		}
		if free = test == ir.Int(0); free { // do { ... } while (0)
			if outer != nil {
				outer.calls, outer.nests, outer.slow = outer.calls || timed.calls, outer.nests || timed.nests, cmp.Or(outer.slow, timed.slow)
				l.move(outer.ticked, tLong, l.op(ir.Or, tLong, outer.ticked.Operand(), timed.ticked.Operand()))
			}
			l.jump(exit)
			return
		}
		l.tick(sh, timed, outer, bodies)
		l.unless(test, exit, site)
	})
	l.timed = outer
	meetings = append(meetings, l.emit(ir.Instr{}))
	l.emit(ir.Instr{Op: ir.Latch, Target: number})
	l.jump(head)
	l.Loops[number].Start, l.Loops[number].End = start, len(l.Code)-1
	l.mark(exit)
	if sh.unroll > 1 && !free {
		l.emit(ir.Instr{Op: ir.Tick, A: l.not(bodies.Operand()), B: ir.Int(sh.ii), Site: &site})
	}
	if sh.shared || !sh.implicit && (l.syncs != syncs || l.calls != calls && !free) {
		l.Loops[number].Shared, l.Meets = true, l.Meets || !sh.implicit
		for _, pc := range meetings {
			l.Code[pc].Op = ir.Sync
		}
		l.sync()
	}
}

// unrolled writes a loop's body out once for each value of its counter, so that the index of each
// channel in it is a constant. It does so for a loop with channel calls that the compiler unrolls,
// and, in a survey, for any loop that is short enough to run over an array of channels.
func (l *lowerer) unrolled(s *syntax.Stmt, sh *shape, start int) bool {
	talks := l.unit.talks(s.Body)
	most := min(sh.unroll, maxCopies)
	if sh.full {
		most = maxCopies
	}
	surveyed := l.launch.Survey && talks && l.unit.longestArray > 1
	if surveyed {
		most = max(most, min(l.unit.longestArray, maxCopies))
	}
	if s.Hints.Find(syntax.HintUnroll) == nil && !surveyed || sh.full && !talks {
		return false
	}
	name, values := l.counterValues(s, start, most)
	if values == nil {
		return false
	}
	trips := int64(len(values) - 1)
	sh.full = sh.full || trips <= sh.unroll && s.Hints.Has(syntax.HintUnroll)
	if !talks || !sh.full && !surveyed || len(l.Code) > maxCopiedCode || hasLabels(s.Body) {
		return false
	}
	l.Meets = l.Meets || !sh.full
	counter, _ := l.scope.value(name)
	f, exit := l.frame, l.label()
	outerExit, outerProceed := f.exit, f.proceed
	l.rejoin(func() {
		for i, v := range values {
			if l.store(counter, v); i == len(values)-1 {
				break
			}
			proceed := l.label()
			f.exit, f.proceed = &exit, &proceed
			l.open()
			l.scope.bind(name, v)
			l.statement(s.Body)
			l.shut()
			l.mark(proceed)
		}
		l.mark(exit)
	})
	f.exit, f.proceed = outerExit, outerProceed
	return true
}

// counterValues returns each value that a plain counter takes, the one that ends the loop included.
// The code from start on is the loop's first clause.
func (l *lowerer) counterValues(s *syntax.Stmt, start int, most int64) (string, []value) {
	if s.X == nil || s.Step == nil || len(l.Code) == start {
		return "", nil
	}
	step, first := s.Step.Bare(), l.Code[len(l.Code)-1]
	if step.Kind != syntax.Assign && step.Kind != syntax.Postfix || !l.isPure(step.Args[1]) || !l.isPure(s.X) {
		return "", nil
	}
	name := step.Args[0].Bare()
	counter, _ := l.scope.value(name.Text)
	if name.Kind != syntax.Ident || first.Op != ir.Move || first.A.Kind != ir.Const || counter.address != ir.Int(int64(first.Dst)) ||
		!counter.t.isInteger() || changedIn(s.Body)[name.Text] {
		return "", nil
	}
	l.open()
	defer l.shut()
	defer l.discard(len(l.Code), len(l.Loops))
	values := []value{scalarOf(counter.t, first.A)}
	for int64(len(values)) <= most+1 {
		v := values[len(values)-1]
		l.scope.bind(name.Text, v)
		test := l.test(l.rvalue(s.X))
		if test.Kind != ir.Const || v.cells[0].Kind != ir.Const {
			break
		} else if test.V == 0 {
			return name.Text, values
		}
		next := l.rvalue(step.Args[1])
		if step.Text != "" {
			next = l.binary(step.Text, v, next)
		}
		values = append(values, l.convert(next, counter.t))
	}
	return "", nil
}
