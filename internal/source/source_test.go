package source

import (
	"testing"
	"testing/fstest"

	"github.com/bspgen/bspgen/internal/diag"
)

func TestTextIsTheSameInEveryEncoding(t *testing.T) {
	root := In(fstest.MapFS{
		"d/plain": {Data: []byte("µ")},
		"d/bom":   {Data: []byte("\xef\xbb\xbfµ")},
		"d/utf16": {Data: []byte{0xff, 0xfe, 0xb5, 0}},
	}, "top")
	for _, name := range []string{`d\plain`, "d/bom", "x/../d/utf16"} {
		if text, failure := root.Join(name).Text(); failure != nil || text != "µ" {
			t.Errorf("%s: got %q, %v", name, text, failure)
		}
	}
	if _, failure := root.Join("d").Text(); failure == nil || failure.File != "top/d" {
		t.Errorf("reading a folder gave %v", failure)
	}
}

func TestLinesCountCharacters(t *testing.T) {
	lines := NewLines("f", "a\r\nµµb\rc")
	for offset, want := range map[int][2]int{0: {1, 1}, 3: {2, 1}, 5: {2, 2}, 7: {2, 3}, 9: {3, 1}} {
		if got := lines.Pos(offset); got != (diag.Pos{File: "f", Line: want[0], Column: want[1]}) {
			t.Errorf("offset %d is at %v, want %v", offset, got, want)
		}
	}
}
