package sim

import (
	"fmt"
	"testing"

	"github.com/bspgen/bspgen/internal/units"
)

var deepFIFO = FIFO{Depth: 4096, WriteSync: 3, ReadSync: 3}

func BenchmarkLaunchAtUnrelatedClocks(b *testing.B) {
	for _, gap := range []units.Duration{0, 50 * units.Microsecond, 100 * units.Microsecond} {
		b.Run(gap.String(), func(b *testing.B) {
			mustRun(b, capture(65_000_123, 131_234_567, deepFIFO, 65536, int64(b.N), gap), Options{})
		})
	}
}

func BenchmarkStepwiseBeat(b *testing.B) {
	b.ReportAllocs()
	mustRun(b, capture(65*units.MHz, 100*units.MHz, deepFIFO, int64(b.N), 1, 0), Options{Stepwise: true})
}

func BenchmarkChannels(b *testing.B) {
	for _, n := range []int{10, 100} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			system := capture(65_000_123, 131_234_567, deepFIFO, 65536, 1000, 50*units.Microsecond)
			var body []Op
			system.Kernels[0].Channels = nil
			for i := range n {
				system.Channels = append(system.Channels, system.Channels[0])
				system.Kernels[0].Channels = append(system.Kernels[0].Channels, Use{Channel: i})
				body = append(body, Op{Kind: Read, Channel: i})
			}
			system.Kernels[0].New = Script(Burst{Body: append(body, Op{Kind: Wait, Cycles: 1}), Times: 65536})
			b.ReportAllocs()
			for b.Loop() {
				mustRun(b, system, Options{})
			}
		})
	}
}
