package splice

import "strings"

// Block is a run of lines between two marking comments, which a later run replaces.
type Block struct {
	file        *File
	begin, end  string
	start, stop int // of the block that the file has; equal if it has none
}

// Block finds the block of the given title, and hides it from Text, so that what is parsed is the
// file without it. A comment is a line that starts with leader.
func (f *File) Block(leader, title string) *Block {
	b := &Block{file: f, begin: leader + " begin " + title + ": bspgen rewrites these lines", end: leader + " end " + title}
	start := strings.Index(f.raw, b.begin)
	if start < 0 {
		return b
	}
	if length := strings.Index(f.raw[start:], b.end); length > 0 {
		b.start, b.stop = f.lineStart(start), f.lineEnd(start+length)
	}
	for i := b.start; i < b.stop; i++ {
		if f.view[i] != '\n' && f.view[i] != '\r' {
			f.view[i] = ' '
		}
	}
	return b
}

// Set gives the block its lines. If the file has no such block yet, it is put at offset.
// With no lines, there is no block.
func (b *Block) Set(offset int, indent string, lines []string) {
	if b.stop > b.start {
		b.file.Replace(b.start, b.stop, "")
		offset, indent = b.start, b.file.Indent(b.start)
	}
	if len(lines) > 0 {
		b.file.InsertLines(offset, indent, append(append([]string{b.begin}, lines...), b.end))
	}
}
