package lower

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/validate/kernel/ir"
	"github.com/bspgen/bspgen/validate/kernel/syntax"
)

func (l *lowerer) statements(list []*syntax.Stmt) {
	for _, s := range list {
		l.statement(s)
	}
}

func (l *lowerer) statement(s *syntax.Stmt) {
	if s == nil {
		return
	}
	if l.spend(); s.Pos.Line != 0 {
		l.at = s.Pos
	}
	switch s.Kind {
	case syntax.Block:
		l.open()
		l.statements(s.List)
		l.shut()
	case syntax.Declare:
		for _, d := range s.Decls {
			l.declare(d)
		}
	case syntax.Eval:
		if s.X != nil {
			l.eval(s.X)
		}
	case syntax.If:
		l.rejoin(func() { l.branch(s) })
	case syntax.Switch:
		l.rejoin(func() { l.dispatch(s) })
	case syntax.For, syntax.Do:
		l.loop(s)
	case syntax.Case, syntax.Label:
		if at, ok := l.frame.cases[s]; ok {
			l.mark(at)
		} else if s.Kind == syntax.Label {
			l.mark(l.named(s))
		}
		l.regions++
		l.region = l.regions
		l.statement(s.Body)
	default:
		l.leave(s)
	}
}

func (l *lowerer) named(s *syntax.Stmt) label {
	if l.frame.function == nil {
		panic(misplaced(s))
	}
	if _, ok := l.frame.labels[s.Name]; !ok {
		l.frame.labels[s.Name] = l.label()
	}
	return l.frame.labels[s.Name]
}

func misplaced(s *syntax.Stmt) *diag.Finding {
	return diag.Errorf(diag.Syntax, s.Pos, "this statement has no loop, switch or function to leave").WithFix("check the braces around it")
}

func (l *lowerer) leave(s *syntax.Stmt) {
	switch f := l.frame; {
	case s.Kind == syntax.Break && f.exit != nil:
		l.jump(*f.exit)
	case s.Kind == syntax.Continue && f.proceed != nil:
		l.jump(*f.proceed)
	case s.Kind == syntax.Return && f.function != nil:
		if s.X != nil {
			l.assign(f.result, l.rvalue(s.X))
		}
		l.jump(f.end)
	case s.Kind != syntax.Goto:
		panic(misplaced(s))
	case l.labels[l.named(s)] < 0:
		l.jump(l.named(s))
	default: // a jump back makes a loop
		site := ir.Site{Pos: s.Pos, Loop: true}
		l.emit(ir.Instr{Op: ir.Tick, B: ir.Int(l.launch.II), Site: &site})
		l.unless(ir.Int(0), l.named(s), site)
	}
}

func (l *lowerer) branch(s *syntax.Stmt) {
	test := l.decide(s.Pos, l.test(l.rvalue(s.X)))
	arm := func(s *syntax.Stmt) { l.apart(func() { l.statement(s) }) }
	if test.Kind == ir.Const {
		live, dead := s.Body, s.Else
		if test.V == 0 {
			live, dead = dead, live
		}
		if !hasLabels(dead) {
			l.statement(live)
			return
		}
	}
	otherwise, end := l.label(), l.label()
	l.unless(test, otherwise, ir.Site{Pos: s.Pos})
	l.under(test, func() {
		if arm(s.Body); s.Else != nil {
			l.jump(end)
		}
		l.mark(otherwise)
		arm(s.Else)
	})
	l.mark(end)
}

// hasLabels reports whether a jump from outside may lead into s.
func hasLabels(s *syntax.Stmt) (found bool) {
	s.Walk(func(s *syntax.Stmt) bool {
		found = found || s.Kind == syntax.Label || s.Kind == syntax.Case
		return !found && s.Kind != syntax.Switch
	})
	return found
}

// dispatch lowers a switch as a chain of tests, each on the line of its case.
func (l *lowerer) dispatch(s *syntax.Stmt) {
	f, v := l.frame, l.rvalue(s.X)
	outerExit, outerCases := f.exit, f.cases
	end := l.label()
	fallback := end
	f.exit, f.cases = &end, map[*syntax.Stmt]label{}
	s.Body.Walk(func(c *syntax.Stmt) bool {
		if c.Kind != syntax.Case {
			return c.Kind != syntax.Switch
		}
		if f.cases[c] = l.label(); c.X == nil {
			fallback = f.cases[c]
			return true
		}
		match := l.binary("==", v, l.rvalue(c.X))
		if c.Step != nil {
			match = l.binary("&", l.binary(">=", v, l.rvalue(c.X)), l.binary("<=", v, l.rvalue(c.Step)))
		}
		l.unless(l.not(l.decide(c.Pos, l.test(match))), f.cases[c], ir.Site{Pos: c.Pos})
		return true
	})
	l.jump(fallback)
	l.under(l.convert(v, tLong).cells[0], func() { l.apart(func() { l.statement(s.Body) }) })
	l.mark(end)
	f.exit, f.cases = outerExit, outerCases
}

// decide puts the user's answer, if there is one for the line, behind a test that may be unknown.
func (l *lowerer) decide(at diag.Pos, test ir.Operand) ir.Operand {
	every, ok := l.answer(l.launch.Branches, at)
	if !ok || test.Kind == ir.Const {
		return test
	}
	answer := ir.Int(every)
	if every > 1 {
		counter := l.allocate("", tLong, ir.Persistent)
		count := l.op(ir.Rem, tLong, l.op(ir.Add, tLong, l.load(counter).cells[0], ir.Int(1)), ir.Int(every))
		l.store(counter, scalarOf(tLong, count))
		answer = l.not(count)
	}
	return l.compute(ir.Instr{Op: ir.Default, Type: ir.Long, A: test, B: answer})
}

func (l *lowerer) answer(answers []Answer, at diag.Pos) (int64, bool) {
	for _, a := range answers {
		if a.Matches(at) {
			l.Answered = append(l.Answered, a)
			return a.Value, true
		}
	}
	return 0, false
}
