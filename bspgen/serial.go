package bspgen

import (
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
)

// The LTC2308's timing, from its data sheet.
const (
	ltcConversion  = 1600 * units.Nanosecond
	ltcCycle       = 2 * units.Microsecond
	ltcAcquisition = 240 * units.Nanosecond // from the seventh rise of SCK to the next conversion
	ltcAnswer      = 12500 * units.Picosecond
)

// serialInputs packs the input that each lane converts, three bits to a lane, first lowest.
func (c *Channel) serialInputs() (inputs int64) {
	for i, lane := range c.Lanes {
		inputs |= lane.Input << (3 * i)
	}
	return inputs
}

// serialTiming is the schedule of bspgen_ltc2308, in cycles of the channel's clock.
type serialTiming struct{ wait, cycles int64 }

func (c *Channel) serialTiming() (serialTiming, *diag.Finding) {
	clock, lanes := c.Clock.Frequency, int64(len(c.Lanes))
	const readout, seventhRise = 27, 13 // cycles after the wait
	t := serialTiming{wait: ltcConversion.Cycles(clock) + 1}
	t.cycles = max(t.wait+readout, t.wait+seventhRise+ltcAcquisition.Cycles(clock), ltcCycle.Cycles(clock))
	if c.Rate == 0 {
		return t, nil
	}
	at, perBeat := c.node.Get("rate").At(), int64(c.Rate)*lanes
	switch {
	case perBeat*t.cycles > int64(clock):
		return t, diag.Errorf(diag.ClockRange, at, "the LTC2308 cannot convert %s at %s each", units.Plural(lanes, "lane"), c.Rate).
			WithFix("use at most %s", clock/units.Frequency(lanes*t.cycles))
	case int64(clock)%perBeat != 0:
		return t, diag.Errorf(diag.ClockRange, at, "%s at %s do not take a whole number of cycles of %s", units.Plural(lanes, "lane"), c.Rate, clock).
			WithFix("use a clock that is a multiple of %s, or another rate", units.Frequency(perBeat))
	}
	t.cycles = int64(clock) / perBeat
	return t, nil
}
