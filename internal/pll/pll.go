// Package pll finds the rates that an integer PLL can make.
package pll

import (
	"math"

	"github.com/bspgen/bspgen/internal/units"
)

// Tolerance is how far from the rate asked for a PLL's rate may be and still count as that clock.
const Tolerance = 0.01

// Limits describes a device's PLL, whose outputs are reference*M/N/C.
type Limits struct {
	VCO           units.FrequencyRange `json:"vco"`
	PhaseDetector units.FrequencyRange `json:"phase_detector"`
	MaxCounter    int64                `json:"max_counter"`
	Outputs       int                  `json:"outputs"`
}

// Setting is the best that one PLL can do for some rates.
type Setting struct {
	Rates []units.Frequency // to the nearest hertz
	Error float64           // the largest relative error; 0 if every rate is exact
}

// Range is the slowest and the fastest output.
func (l Limits) Range() units.FrequencyRange {
	return units.FrequencyRange{Min: units.Frequency(units.MulDivUp(int64(l.VCO.Min), 1, l.MaxCounter)), Max: l.VCO.Max}
}

// Solve returns the setting that comes nearest to all the wanted rates. Its Error is infinite if
// the PLL cannot run from the reference.
func (l Limits) Solve(reference units.Frequency, wanted ...units.Frequency) Setting {
	best := Setting{Rates: make([]units.Frequency, len(wanted)), Error: math.Inf(1)}
	ref := int64(reference)
	for n := int64(1); n <= l.MaxCounter && ref >= n*int64(l.PhaseDetector.Min) && best.Error > 0; n++ {
		if ref > n*int64(l.PhaseDetector.Max) {
			continue
		}
		for m := units.MulDivUp(int64(l.VCO.Min), n, ref); m <= l.MaxCounter && ref*m <= n*int64(l.VCO.Max); m++ {
			divider := func(want units.Frequency) int64 {
				return n * min(max((2*ref*m/(n*int64(want))+1)/2, 1), l.MaxCounter)
			}
			var worst float64
			for _, want := range wanted {
				exact := divider(want) * int64(want)
				worst = max(worst, math.Abs(float64(ref*m-exact))/float64(exact))
			}
			if worst < best.Error {
				best.Error = worst
				for i, want := range wanted {
					best.Rates[i] = units.Frequency((2*ref*m/divider(want) + 1) / 2)
				}
			}
		}
	}
	return best
}
