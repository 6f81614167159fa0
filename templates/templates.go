// Package templates holds the Verilog, Tcl and text from which a BSP's files are made.
package templates

import (
	"bytes"
	"embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/bspgen/bspgen/internal/quote"
	"github.com/bspgen/bspgen/internal/units"
)

//go:embed hdl text
var files embed.FS

// HDL returns the Verilog of one of bspgen's fixed modules.
func HDL(module string) []byte {
	text, err := files.ReadFile("hdl/" + module + ".v")
	if err != nil {
		panic(err)
	}
	return text
}

var functions = template.FuncMap{
	"tcl":  quote.Tcl,
	"md":   quote.Markdown,
	"line": func(text string) string { return strings.TrimRight(quote.Line(text), `\`) },
	"ns":   func(d units.Duration) string { return units.Decimal(int64(d), int64(units.Nanosecond)) },
	"inc":  func(n int) int { return n + 1 },
	"list": func(items ...string) []string { return items },
}

var parsed sync.Map

// Render fills in the named template. The templates are part of the program, so one that does not
// fit its data is a bug and panics.
func Render[T any](name string, data T) []byte {
	cached, known := parsed.Load(name)
	if !known {
		file := name + ".tmpl"
		cached, _ = parsed.LoadOrStore(name, template.Must(template.New(file).Funcs(functions).ParseFS(files, "text/"+file)))
	}
	var text bytes.Buffer
	if err := cached.(*template.Template).Execute(&text, data); err != nil {
		panic(fmt.Sprintf("template %s: %v", name, err))
	}
	return text.Bytes()
}
