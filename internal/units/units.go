// Package units holds frequencies and durations as exact integers.
package units

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Frequency is a rate in whole hertz.
type Frequency int64

// Units of frequency.
const (
	Hz  Frequency = 1
	KHz           = 1000 * Hz
	MHz           = 1000 * KHz
	GHz           = 1000 * MHz
)

// Duration is a time in whole picoseconds.
type Duration int64

// Units of duration.
const (
	Picosecond  Duration = 1
	Nanosecond           = 1000 * Picosecond
	Microsecond          = 1000 * Nanosecond
	Millisecond          = 1000 * Microsecond
	Second               = 1000 * Millisecond
)

// The largest quantities that are accepted. The simulator's arithmetic relies on them.
const (
	MaxFrequency = 2 * GHz
	MaxDuration  = 1_000_000 * Second
)

// String gives the exact value in the largest unit that it fills, such as "65.000123 MHz".
func (f Frequency) String() string { return exact(int64(f), "Hz", "kHz", "MHz", "GHz") }

// String gives the exact value in the largest unit that it fills, such as "62.8 us".
func (d Duration) String() string {
	if d == 0 {
		return "0 us"
	}
	return exact(int64(d), "ps", "ns", "us", "ms", "s")
}

func exact(value int64, names ...string) string {
	unit, step := int64(1), 0
	for ; step+1 < len(names) && max(value, -value) >= unit*1000; step++ {
		unit *= 1000
	}
	return Decimal(value, unit) + " " + names[step]
}

// Decimal writes value/unit exactly, with no trailing zeros. The unit is a power of ten.
func Decimal(value, unit int64) string {
	text := big.NewRat(value, unit).FloatString(len(strconv.FormatInt(unit, 10)))
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// Truncate keeps the given number of leading digits, so that a limit is never overstated.
func (d Duration) Truncate(digits int) Duration {
	unit := Duration(1)
	for range len(strconv.FormatInt(int64(d), 10)) - digits {
		unit *= 10
	}
	return d / unit * unit
}

// Cycles is the least number of whole cycles of f that lasts d.
func (d Duration) Cycles(f Frequency) int64 {
	return MulDivUp(int64(d), int64(f), int64(Second))
}

// Period is the time of the given number of cycles, rounded down and capped at MaxDuration.
func (f Frequency) Period(cycles int64) Duration {
	return min(Duration(MulDiv(cycles, int64(Second), int64(f))), MaxDuration)
}

// Seconds is the time of the given edge, for reports.
func (f Frequency) Seconds(edge int64) float64 { return float64(edge) / float64(f) }

// Time words the time of the given edge to four digits, such as "1.071 ms".
func (f Frequency) Time(edge int64) string {
	if period := f.Period(edge); period < 1000*Second {
		return period.Truncate(4).String()
	}
	return Count(edge/int64(f)) + " s"
}

// MulDiv is a*b/c rounded down, with a 128-bit product. It saturates at the largest int64.
// No argument may be negative.
func MulDiv(a, b, c int64) int64 { return mulAddDiv(a, b, 0, c) }

// MulDivUp is MulDiv rounded up.
func MulDivUp(a, b, c int64) int64 { return mulAddDiv(a, b, c-1, c) }

func mulAddDiv(a, b, add, c int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	lo, carry := bits.Add64(lo, uint64(add), 0)
	if hi += carry; hi >= uint64(c) {
		return math.MaxInt64
	}
	q, _ := bits.Div64(hi, lo, uint64(c))
	return int64(min(q, math.MaxInt64))
}

// GCD is the greatest common divisor of two numbers that are not negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Count writes n with thousands separators.
func Count(n int64) string { return humanize.Comma(n) }

// Plural writes a count with its noun, such as "1 beat", "3,250 beats" or "2 launches".
func Plural(n int64, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%s %s", Count(n), noun)
}

// FrequencyRange is the rates from Min to Max, both included. The zero value is not a range.
type FrequencyRange struct {
	Min Frequency `json:"min_hz"`
	Max Frequency `json:"max_hz"`
}

// Holds reports whether f lies in the range.
func (r FrequencyRange) Holds(f Frequency) bool { return r.Min <= f && f <= r.Max }

func (r FrequencyRange) String() string {
	if r.Min == r.Max {
		return r.Max.String()
	}
	if r.Min == 0 {
		return "up to " + r.Max.String()
	}
	return fmt.Sprintf("%s to %s", r.Min, r.Max)
}
