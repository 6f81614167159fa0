package bspgen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/templates"
)

// Bytes is the size of a beat.
func (c *Channel) Bytes() int64 { return c.Width / 8 }

// ElementType is an OpenCL type of the channel's width, or empty if there is none.
func (c *Channel) ElementType() string {
	return map[int64]string{8: "uchar", 16: "ushort", 32: "uint", 64: "ulong", 128: "uint4", 256: "uint8", 512: "uint16", 1024: "ulong16"}[c.Width]
}

// Slots is the number of samples in a beat, over all lanes.
func (c *Channel) Slots() int64 { return c.Bytes() / c.SlotBytes() }

// SampleMask has a one for each bit of a sample.
func (c *Channel) SampleMask() int64 { return 1<<c.Lanes[0].Bits() - 1 }

// RampLead is how far each lane of the ramp pattern leads the one below it.
func (c *Channel) RampLead() int64 { return (c.SampleMask() + 1) / 16 }

// kernelFiles returns the OpenCL header and, if a channel has a ramp, the bring-up kernels.
func (d *design) kernelFiles() map[string][]byte {
	data := struct {
		*Board
		Vendor string
	}{d.Board, "intel"}
	if d.Workload != nil {
		major, _, _ := strings.Cut(d.Workload.Get("sdk").Text(), ".")
		if n, err := strconv.Atoi(major); err == nil && n < 17 {
			data.Vendor = "altera"
		}
	}
	files := map[string][]byte{headerFile: templates.Render("channels.h", data)}
	if slices.ContainsFunc(d.Channels, func(c *Channel) bool { return c.Ramp }) {
		files[rampFile] = templates.Render("ramp.cl", data)
	}
	return files
}
