// Package xmlpos reads XML into a tree that knows where each element and attribute stands,
// so that findings can point at them and edits can be spliced into the original text.
package xmlpos

import (
	"iter"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
)

// Element is an XML element. Names are local: namespace prefixes are dropped.
// Its methods accept a nil element, which has no content, so that look-ups can be chained.
type Element struct {
	Name     string
	At       diag.Pos
	Attrs    []Attr
	Children []*Element
	// Start and End are the byte offsets of the whole element, and Open and Close those of its
	// content. The last three are equal if the element closes itself.
	Start, Open, Close, End int

	text []byte
}

// Attr is an attribute. Start and End are the byte offsets of its value, inside the quotes.
type Attr struct {
	Name, Value string
	At          diag.Pos
	Start, End  int
}

// Attr returns the named attribute. One that is absent is empty and placed at the element.
func (e *Element) Attr(name string) (Attr, bool) {
	if e == nil {
		return Attr{}, false
	}
	for _, a := range e.Attrs {
		if a.Name == name {
			return a, true
		}
	}
	return Attr{At: e.At}, false
}

// Get returns the value of the named attribute, or "".
func (e *Element) Get(name string) string {
	a, _ := e.Attr(name)
	return a.Value
}

// Text returns the element's own text, without the white space around it.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(string(e.text))
}

// Find follows a path of child names, taking the first child of each name.
func (e *Element) Find(path ...string) *Element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.Name == path[0] {
			return child.Find(path[1:]...)
		}
	}
	return nil
}

// All yields the children that have the given name.
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.Children {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}
