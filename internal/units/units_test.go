package units

import (
	"math"
	"strings"
	"testing"
)

func TestFrequenciesAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{"65 MHz", "65MHz", "65 mhz", "65e6", "65_000_000", "0.065 GHz", "65\u00a0MHz", "65 MSPS", "065 MHz"} {
		if got, err := ParseFrequency(text); err != nil || got != 65*MHz {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if got, _ := ParseFrequency("131.234567 MHz"); got != 131_234_567 || got.String() != "131.234567 MHz" {
		t.Errorf("got %d, shown as %s", got, got)
	}
}

func TestDurationsAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{"50 us", "50us", "50µs", "50 μs", "0.05 ms", "5e-5 s"} {
		if got, err := ParseDuration(text); err != nil || got != 50*Microsecond {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestIntegersAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{"4096", "4_096", "0x1000", "04096", "4096.0", "4.096e3", " 4096 "} {
		if got, err := ParseInteger(text); err != nil || got != 4096 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	for cause, err := range map[string]error{
		"ambiguous":      failure(ParseFrequency("65,5 MHz")),
		"Hz or MHz":      failure(ParseFrequency("65")),
		"multiple of":    failure(ParseFrequency("0.5 Hz")),
		"limit":          failure(ParseFrequency("9e99 Hz")),
		"above zero":     failure(ParseFrequency("0 MHz")),
		"no unit":        failure(ParseDuration("50")),
		"unknown unit":   failure(ParseDuration("50 MHz")),
		"negative":       failure(ParseDuration("-1 us")),
		"whole number":   failure(ParseInteger("4k")),
		"fit in 64 bits": failure(ParseInteger("1e30")),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestArithmeticIsExact(t *testing.T) {
	if got := (50 * Microsecond).Cycles(133_370_000); got != 6669 {
		t.Errorf("50 us at 133.37 MHz is %d cycles, want 6669", got)
	}
	if got := MulDiv(1<<62, 6, 8); got != 3<<60 {
		t.Errorf("got %d", got)
	}
	if got := MulDiv(1<<62, 8, 1); got != math.MaxInt64 {
		t.Errorf("got %d, want saturation", got)
	}
	if got := (65 * MHz).Time(69634); got != "1.071 ms" {
		t.Errorf("got %s", got)
	}
}
