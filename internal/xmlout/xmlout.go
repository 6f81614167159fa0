// Package xmlout shortens the building of XML documents with etree.
package xmlout

import (
	"bytes"
	"slices"

	"github.com/beevik/etree"
)

// Element makes an element from attribute names and values in turn, under parent if that is not nil.
func Element(parent *etree.Element, tag string, attributes ...string) *etree.Element {
	e := etree.NewElement(tag)
	for pair := range slices.Chunk(attributes, 2) {
		e.CreateAttr(pair[0], pair[1])
	}
	if parent != nil {
		parent.AddChild(e)
	}
	return e
}

// Document writes root as a file, one element to a line.
func Document(root *etree.Element, indent int) []byte {
	document := etree.NewDocument()
	document.CreateProcInst("xml", `version="1.0" encoding="UTF-8"`)
	document.SetRoot(root)
	document.Indent(indent)
	document.WriteSettings.CanonicalAttrVal = true
	var text bytes.Buffer
	if _, err := document.WriteTo(&text); err != nil {
		panic(err) // a buffer takes everything
	}
	return text.Bytes()
}
