package boardspec

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/splice"
	"github.com/bspgen/bspgen/internal/xmlpos"
)

// Extension is what one subsystem adds to a board_spec.xml.
type Extension struct {
	Name      string // the variant's
	Subsystem string
	Channels  []Interface
	RAMs      int64
}

// Line writes a channel as an element.
func (i Interface) Line() string {
	return fmt.Sprintf(`<interface name="%s" port="%s" type="%s" width="%d" chan_id="%s"/>`, html.EscapeString(i.Name.Value),
		html.EscapeString(i.Port().Value), html.EscapeString(i.Type.Value), i.Width.Value, html.EscapeString(i.ChanID.Value))
}

// Extend edits the bytes of a sound board_spec.xml, which findings show as file. No channel moves:
// one that the subsystem already has is rewritten in its place, and the others go last.
func Extend(file string, data []byte, x Extension) ([]byte, *diag.Finding) {
	f := splice.Open(data)
	root, failure := xmlpos.Parse(file, f.Text())
	if failure != nil {
		return nil, failure
	}
	if name, ok := root.Attr("name"); ok && name.Value != x.Name {
		f.Replace(name.Start, name.End, html.EscapeString(x.Name))
	}
	if len(x.Channels) > 0 {
		x.addRAMs(f, root.Find("device", "used_resources"))
		x.addChannels(f, root)
	}
	return f.Bytes(), nil
}

// addRAMs raises the count, and says by how much, so that a later run can take that off again.
func (x Extension) addRAMs(f *splice.File, used *xmlpos.Element) {
	note := fmt.Sprintf("<!-- %s adds %d -->", x.Subsystem, x.RAMs)
	rams := used.Find("rams")
	num, ok := rams.Attr("num")
	if !ok {
		used.Append(f, []string{fmt.Sprintf(`<rams num="%d"/>%s`, x.RAMs, note)})
		return
	}
	total, start, end := new(reader).number(Text{Value: num.Value}, "num", 0).Value+x.RAMs, rams.End, rams.End
	earlier := regexp.MustCompile(`<!-- ` + regexp.QuoteMeta(x.Subsystem) + ` adds (\d{1,9}) -->`)
	if at := earlier.FindStringSubmatchIndex(f.Text()); at != nil {
		added, _ := strconv.ParseInt(f.Text()[at[2]:at[3]], 10, 64)
		total, start, end = max(total-added, x.RAMs), at[0], at[1]
	}
	f.Replace(num.Start, num.End, strconv.FormatInt(total, 10))
	f.Replace(start, end, note)
}

func (x Extension) addChannels(f *splice.File, root *xmlpos.Element) {
	channels, present := root.Find("channels"), map[string]*xmlpos.Element{}
	for e := range channels.All("interface") {
		if e.Get("name") == x.Subsystem {
			present[e.Get("chan_id")] = e
		}
	}
	var lines []string
	for _, c := range x.Channels {
		if e := present[c.ChanID.Value]; e != nil {
			f.Replace(e.Start, e.End, c.Line())
		} else {
			lines = append(lines, c.Line())
		}
	}
	if len(lines) == 0 {
		return
	}
	lines = slices.Insert(lines, 0, "<!-- added by bspgen -->")
	if channels != nil {
		channels.Append(f, lines)
		return
	}
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	root.Append(f, slices.Concat([]string{"<channels>"}, lines, []string{"</channels>"}))
}
