package validate

import (
	"fmt"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate/sim"
)

// checkMemoryBandwidth warns if the streams that cannot wait, each stored or loaded once, together
// need more than global memory delivers.
func (c *check) checkMemoryBandwidth(m *model) {
	if c.design.Spec == nil {
		return
	}
	var available float64
	for _, memory := range c.design.Spec.Memories {
		available += memory.MaxBandwidth
	}
	if c.Facts != nil && c.Facts.MemoryBandwidth > 0 {
		available = min(available, float64(c.Facts.MemoryBandwidth))
	}
	var needed float64
	var parts []string
	var at diag.Pos
	for _, network := range sim.Networks(m.system(c.clocks[0])) {
		usesMemory := false
		for _, k := range network {
			usesMemory = usesMemory || m.kernels[k].usesMemory
		}
		for _, k := range network {
			for _, use := range m.kernels[k].Channels {
				if ch := m.channels[use.Channel]; usesMemory && ch.urgent() && ch.port.unknown == nil {
					megabytes := ch.port.beatRate(c.clocks[0]) * float64(ch.width) / 8e6
					if needed <= available {
						at = c.design.Channels[use.Channel].At
					}
					needed += megabytes
					parts = append(parts, fmt.Sprintf("`%s` %s", ch.name, units.Count(int64(megabytes))))
				}
			}
		}
	}
	if available > 0 && needed > available {
		c.findings.Warnf(diag.MemoryBandwidth, at, "the streams need %s MB/s together, but global memory delivers at most %s", units.Count(int64(needed)), units.Count(int64(available))).
			WithDetail("in MB/s, if each beat is stored or loaded once: %s", strings.Join(parts, ", ")).
			WithFix("lower the rates, or reduce the data in the kernel before it goes to memory")
	}
}
