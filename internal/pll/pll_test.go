package pll

import (
	"slices"
	"testing"

	"github.com/bspgen/bspgen/internal/units"
)

var cycloneV = Limits{
	VCO:           units.FrequencyRange{Min: 600 * units.MHz, Max: 1600 * units.MHz},
	PhaseDetector: units.FrequencyRange{Min: 5 * units.MHz, Max: 325 * units.MHz},
	MaxCounter:    512,
}

func TestSolve(t *testing.T) {
	const reference = 50 * units.MHz
	if got := cycloneV.Solve(reference, 65*units.MHz, 130*units.MHz); got.Error != 0 || !slices.Equal(got.Rates, []units.Frequency{65e6, 130e6}) {
		t.Errorf("65 and 130 MHz: %+v", got)
	}
	if got := cycloneV.Solve(reference, 65_000_123); got.Rates[0] != 65*units.MHz || got.Error == 0 {
		t.Errorf("65.000123 MHz: %+v", got)
	}
	if got := cycloneV.Solve(reference, units.MHz); got.Error <= Tolerance {
		t.Errorf("1 MHz is below 600 MHz / 512, but got %+v", got)
	}
	if got := cycloneV.Solve(units.MHz, 65*units.MHz); got.Error <= Tolerance {
		t.Errorf("a 1 MHz reference is too slow, but got %+v", got)
	}
	near := cycloneV.Solve(reference, 12_288_000).Rates[0]
	if again := cycloneV.Solve(reference, near).Rates[0]; again != near {
		t.Errorf("asking for the rate obtained, %s, gave %s", near, again)
	}
}
