package bspgen

import (
	"fmt"
	"testing"

	"github.com/bspgen/bspgen/validate"
)

// BenchmarkReadBack reads a generated variant and applies the rules that need only its files.
func BenchmarkReadBack(b *testing.B) {
	for _, channels := range []int{2, 100, 1000} {
		board := wholeBoard
		for i := 2; i < channels; i++ {
			board += fmt.Sprintf("  - {id: c%d, from: external, clock: sample, width: 8, fifo: {depth: 16}}\n", i)
		}
		target := validate.Target{Path: mustGenerate(b, beside(nil, board)).Root()}
		b.Run(fmt.Sprint(channels, " channels"), func(b *testing.B) {
			for b.Loop() {
				validate.Structure(target)
			}
		})
	}
}
