package sim

// solo steps a kernel that is alone in its network through the blocking calls of a counted burst.
// It visits the same edges as the general cycle, with none of the work of sharing them.
func (e *engine) solo(p *process) {
	limit := min(e.horizon(), e.now+workPerCheck)
	for p.phase == running && p.pc < len(p.body) && p.left != Forever && p.stallEvery == 0 && p.wake < limit {
		op := &p.body[p.pc]
		c := e.byIndex[op.Channel]
		port, _ := c.port.(*steppedPort)
		if op.Kind.Tries() || port == nil || !port.plain {
			break
		}
		edge := port.await(p.wake, limit)
		if edge == limit {
			p.block(limit)
			break
		}
		c.beats++
		*c.lastCall(op.Kind == Read) = edge
		p.complete(edge, Reply{Done: true})
	}
	e.meter.spend(max(0, min(p.wake, limit)-e.now))
}

// await runs a plain port's edges until the kernel, calling from edge now on, moves a beat. It
// returns that edge, or else limit, which it does not run. It is advance and instant for two clocks.
func (p *steppedPort) await(now, limit int64) int64 {
	f, end, kernel, far := &p.fifos[0], &p.end, p.kernel, p.far
	// The next kernel edge's time less the next far edge's, times both rates. The products may wrap.
	lead := kernel.next*int64(far.clock) - far.next*int64(kernel.clock)
	for {
		kernelEdge, farEdge := lead <= 0, lead >= 0
		if kernelEdge && kernel.next >= limit {
			return limit
		}
		var write, read, moved bool
		if end.source {
			if farEdge {
				ready := f.ready()
				write = end.edge(far.next, ready) && ready
			}
			moved = kernelEdge && f.valid && kernel.next >= now
			read = moved || kernelEdge && f.valid && p.draining
			f.instant(farEdge, kernelEdge, write, read)
		} else {
			read = farEdge && end.edge(far.next, f.valid) && f.valid
			moved = kernelEdge && kernel.next >= now && f.ready()
			write = moved
			f.instant(kernelEdge, farEdge, write, read)
		}
		p.fill += flag(write) - flag(read)
		p.peak = max(p.peak, p.fill)
		if farEdge {
			far.next++
			lead -= int64(kernel.clock)
		}
		if kernelEdge {
			kernel.next++
			lead += int64(far.clock)
		}
		if moved {
			p.beats++
			p.draining = false
			return kernel.next - 1
		}
	}
}
