package xmlpos

import "github.com/bspgen/bspgen/internal/splice"

// Append puts lines after the last child of e, which was parsed from f.
func (e *Element) Append(f *splice.File, lines []string) {
	indent := f.Indent(e.Start)
	switch {
	case len(lines) == 0:
	case len(e.Children) > 0:
		e.Children[len(e.Children)-1].InsertAfter(f, lines)
	case e.Close == e.End:
		text := ">\n"
		for _, line := range lines {
			text += indent + "  " + line + "\n"
		}
		f.Replace(e.End-len("/>"), e.End, text+indent+"</"+e.Name+">")
	default:
		f.InsertLines(e.Open, indent+"  ", lines)
	}
}

// InsertAfter puts lines after e, which was parsed from f, and indents them like it.
func (e *Element) InsertAfter(f *splice.File, lines []string) {
	f.InsertLines(e.End, f.Indent(e.Start), lines)
}
