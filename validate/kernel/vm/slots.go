package vm

import "github.com/bspgen/bspgen/validate/kernel/ir"

// slot is a place in a machine's cells. From zero up it is in the current work-item's frame.
// Below zero it is the complement of an index common to all.
type slot int32

// run is the slots of one location.
type run struct {
	first slot
	count int32
}

func (r run) at(i int32) slot {
	if r.first < 0 {
		return r.first - slot(i)
	}
	return r.first + slot(i)
}

func (r run) holds(s slot) bool {
	last := r.at(r.count - 1)
	return min(r.first, last) <= s && s <= max(r.first, last)
}

// bank is memory that an access may reach. If it is not kept, or not needed, it has no slots.
type bank struct {
	ir.Span
	run
}

// place gives slots to the locations that are needed. Only what a work-item holds while the others
// run goes into its frame.
func (c *compiler) place() {
	s := c.slice
	for _, own := range []bool{true, false} {
		for pc, live := range s.Live {
			if own && (pc == 0 || s.Code[pc-1].Op != ir.Sync || s.Lanes == 1) {
				continue
			}
			for _, location := range live {
				if _, placed := c.runs[location]; !placed && len(c.common) <= maxCells {
					c.placeOne(s.Location(location), own)
				}
			}
		}
	}
}

func (c *compiler) placeOne(span ir.Span, own bool) {
	r := run{^slot(len(c.common)), int32(span.Hi - span.Lo)}
	object := span.Object
	if object == nil {
		object = &ir.Object{}
	}
	if own && object.Storage == ir.Private {
		c.runs[span.Lo] = run{slot(c.frame), r.count}
		c.frame += int(r.count)
		return
	}
	c.runs[span.Lo] = r
	for at := span.Lo; at < span.Hi; at++ {
		if object.Storage == ir.Persistent {
			c.common = append(c.common, cell{})
		} else {
			c.common = append(c.common, cellOf(object.At(at)))
		}
	}
	if object.Storage != ir.Private {
		c.kept = append(c.kept, r)
	}
	if object.Storage == ir.Persistent {
		c.persistent = append(c.persistent, r)
	}
}

func (c *compiler) slot(x ir.Operand) slot {
	if x.Kind == ir.Stored {
		location := c.slice.Location(ir.Cell(x.V))
		if r, ok := c.runs[location.Lo]; ok {
			return r.at(int32(ir.Cell(x.V) - location.Lo))
		}
		x = ir.Operand{Kind: ir.Unknown} // an operand that makes no difference
	}
	if _, ok := c.constants[x]; !ok {
		c.constants[x] = ^slot(len(c.common))
		c.common = append(c.common, cellOf(x))
	}
	return c.constants[x]
}

// live returns the work-item's own locations that are needed before pc.
func (c *compiler) live(pc int) []run {
	var runs []run
	for _, location := range c.slice.Live[pc] {
		if object := c.slice.Location(location).Object; object == nil || object.Storage == ir.Private {
			runs = append(runs, c.runs[location])
		}
	}
	return runs
}
