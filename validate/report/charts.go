package report

import (
	"html/template"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const chartWidth = 690

var (
	peakColour  = color.RGBA{0xb7, 0xd3, 0xee, 0xff}
	fillColour  = color.RGBA{0x1f, 0x5f, 0xa8, 0xff}
	limitColour = color.RGBA{0x55, 0x55, 0x55, 0xff}
	faultColour = color.RGBA{0xc6, 0x28, 0x28, 0xff}
	busyColour  = color.RGBA{0x5b, 0xa6, 0x6b, 0xff}
)

// chart is a plot against board time. No text from a user's file goes into one.
type chart struct {
	*plot.Plot
	scale float64 // from seconds to the axis's unit
}

func newChart(seconds, top float64, label string) chart {
	c := chart{plot.New(), 1}
	c.X.Label.Text, c.Y.Label.Text = "board time (s)", label
	for _, unit := range []string{"ms", "us", "ns"} {
		if seconds*c.scale < 1 {
			c.scale, c.X.Label.Text = 1000*c.scale, "board time ("+unit+")"
		}
	}
	for _, text := range []*font.Font{&c.X.Label.TextStyle.Font, &c.Y.Label.TextStyle.Font, &c.X.Tick.Label.Font, &c.Y.Tick.Label.Font} {
		text.Variant, text.Size = "Sans", 9
	}
	c.X.Min, c.X.Max, c.Y.Min, c.Y.Max = 0, seconds*c.scale, 0, top
	// Labels of one width keep the time axes of all charts in line.
	c.Y.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		ticks := slices.DeleteFunc(plot.DefaultTicks{}.Ticks(low, high), plot.Tick.IsMinor)
		for i := range ticks {
			ticks[i].Label = strings.Repeat("\u2007", max(0, 8-len(ticks[i].Label))) + ticks[i].Label
		}
		return ticks
	})
	return c
}

// line adds a line through points whose X is in seconds.
func (c chart) line(colour color.Color, points ...plotter.XY) *plotter.Line {
	for i := range points {
		points[i].X *= c.scale
	}
	l := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1}}
	c.Add(l)
	return l
}

// area fills the space under steps, each of which ends at its point.
func (c chart) area(colour color.Color, points []plotter.XY) {
	l := c.line(colour, append([]plotter.XY{{Y: points[0].Y}}, points...)...)
	l.StepStyle, l.FillColor = plotter.PreStep, colour
}

func (c chart) svg(height vg.Length) (template.HTML, error) {
	canvas := vgsvg.New(chartWidth, height)
	c.Draw(draw.Crop(draw.New(canvas), 0, -12, 0, -6))
	var text strings.Builder
	_, err := canvas.WriteTo(&text)
	_, element, _ := strings.Cut(text.String(), "<svg")
	return template.HTML("<svg" + element), err
}

// samplesPerLaunch is the fewest samples that show a launch's shape. With fewer, they beat against
// the launches and suggest a trend that is not there.
const samplesPerLaunch = 8

func aliases(launches int64, samples int) bool { return launches*samplesPerLaunch > int64(samples) }

// fillChart draws a channel's peak in each interval, its fill at each interval's end, its limit and its first fault.
func fillChart(run *Run, counts Counts) (template.HTML, error) {
	top := 1.08 * float64(max(counts.Capacity, 1))
	c := newChart(run.BoardTime, top, "beats")
	var peaks, fills []plotter.XY
	for _, p := range counts.Samples {
		peaks, fills = append(peaks, plotter.XY{X: p.Time, Y: float64(p.PeakFill)}), append(fills, plotter.XY{X: p.Time, Y: float64(p.Fill)})
	}
	c.area(peakColour, peaks)
	if !slices.ContainsFunc(run.Kernels, func(a Activity) bool { return aliases(a.Launches, len(fills)) }) {
		c.line(fillColour, fills...).Width = 0.6
	}
	c.line(limitColour, plotter.XY{Y: float64(counts.Capacity)}, plotter.XY{X: run.BoardTime, Y: float64(counts.Capacity)}).Dashes = []vg.Length{4, 3}
	if counts.FirstFault > 0 {
		c.line(faultColour, plotter.XY{X: counts.FirstFault}, plotter.XY{X: counts.FirstFault, Y: top}).Width = 1.5
	}
	return c.svg(140)
}

// activityChart draws the beats that a kernel moved in each interval, as a share of the busiest one.
func activityChart(run *Run, activity Activity) (template.HTML, error) {
	c := newChart(run.BoardTime, 100, "% of busiest")
	var points []plotter.XY
	width := 1 // intervals in a step; where single launches cannot be shown, each step averages many
	if aliases(activity.Launches, len(activity.Beats)) {
		width += int(samplesPerLaunch * int64(len(activity.Beats)) / activity.Launches)
	}
	var most, end float64
	for step := range slices.Chunk(activity.Beats, width) {
		var mean float64
		for _, beats := range step {
			mean += float64(beats) / float64(len(step))
		}
		most, end = max(most, mean), end+float64(len(step))*run.Interval
		points = append(points, plotter.XY{X: min(run.BoardTime, end), Y: mean})
	}
	for i := range points {
		points[i].Y *= 100 / max(most, 1e-9)
	}
	c.area(busyColour, points)
	return c.svg(90)
}
