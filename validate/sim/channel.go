package sim

// channel is the state of a kernel-to-kernel channel, or the kernel's end of a board channel.
type channel struct {
	index  int
	depth  int64
	port   port
	paced  *pacedPort // port, if it is one
	reader *process
	writer *process

	lastRead, lastWrite int64 // the edges of the last call at each end
	fill, peak          int64
	values              []valueRun // what the beats carry, oldest first
	beats               int64      // beats that kernels have read or, on an Out port, written
	misses              int64      // non-blocking calls that failed

	reading, writing leapEnd

	closed  bool // a board channel's kernel has ended, and result is final
	result  ChannelResult
	samples []Sample
}

// valueRun is a number of beats in a row that carry one value.
type valueRun struct {
	value Value
	n     int64
}

func (c *channel) lastCall(reads bool) *int64 {
	if reads {
		return &c.lastRead
	}
	return &c.lastWrite
}

func (c *channel) end(reads bool) *leapEnd {
	if reads {
		return &c.reading
	}
	return &c.writing
}

// peer is the kernel at the other end from a call.
func (c *channel) peer(reads bool) *process {
	if reads {
		return c.writer
	}
	return c.reader
}

func (c *channel) push(value Value, n int64) {
	c.fill += n
	if last := len(c.values) - 1; last >= 0 && c.values[last].value == value {
		c.values[last].n += n
		return
	}
	c.values = append(c.values, valueRun{value, n})
}

// pop takes n beats that carry one value, and returns it.
func (c *channel) pop(n int64) Value {
	c.fill -= n
	c.beats += n
	oldest := &c.values[0]
	switch oldest.n -= n; {
	case oldest.n > 0:
	case len(c.values) == 1:
		c.values = c.values[:0]
	default:
		c.values = c.values[1:]
	}
	return oldest.value
}

// count returns the counts after the given edge.
func (c *channel) count(now int64) ChannelResult {
	switch {
	case c.closed:
		return c.result
	case c.port != nil:
		return c.port.count(now)
	}
	return ChannelResult{Beats: c.beats, PeakFill: c.peak, Fill: c.fill}
}

// sample ends an interval at the given edge.
func (c *channel) sample(now int64) {
	r := c.count(now)
	c.samples = append(c.samples, Sample{Edge: now, PeakFill: r.PeakFill, Fill: r.Fill, Beats: r.Beats})
	c.peak, c.result.PeakFill = r.Fill, r.Fill
	if c.port != nil {
		c.port.restartPeak(r.Fill)
	}
}

// finish returns the counts of the whole run.
func (c *channel) finish(now int64, sampled bool) ChannelResult {
	if sampled && (len(c.samples) == 0 || c.samples[len(c.samples)-1].Edge < now) {
		c.sample(now)
	}
	r := c.count(now)
	r.Samples = c.samples
	for _, s := range c.samples {
		r.PeakFill = max(r.PeakFill, s.PeakFill)
	}
	return r
}
