package bspgen

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/validate"
	"github.com/bspgen/bspgen/validate/report"
)

// Files is a folder in memory.
type Files = fstest.MapFS

func newFile(text []byte) *fstest.MapFile { return &fstest.MapFile{Data: text, Mode: 0o644} }

// Variant is a generated BSP variant, in memory.
type Variant struct {
	Files Files
	Facts *validate.Facts

	design *design
	// copies maps each file that is a copy of a user's file to that file.
	copies map[string]source.Path
	// ownLine reports whether bspgen wrote the given line of a copy, and if not, which line of the
	// original it is. It is nil if no copy was edited.
	ownLine func(name string, line int) (original int, own bool)
}

// newVariant starts a variant with the files and facts of the subsystem.
func newVariant(d *design) *Variant {
	v := &Variant{Files: Files{}, Facts: d.facts(), design: d, copies: map[string]source.Path{}}
	for name, text := range d.files() {
		v.add(name, text)
	}
	for _, c := range d.Channels {
		for _, b := range c.Blocks {
			v.copies[path.Join(b.dir(), b.File.Base())] = b.File
		}
	}
	return v
}

func (v *Variant) add(name string, text []byte) { v.Files[name] = newFile(text) }

// Root is the variant's folder, for reading it back.
func (v *Variant) Root() source.Path { return source.In(v.Files, "(generated)/"+v.design.Name) }

// facts gathers what the files do not state.
func (d *design) facts() *validate.Facts {
	facts := &validate.Facts{}
	if d.Carrier != nil {
		facts = d.Carrier.Facts()
	}
	facts.Converters, facts.Blocks = map[string][]validate.Converter{}, map[string]validate.Block{}
	for connector, voltage := range d.Voltages {
		inUse := voltage != connector.Voltage || slices.ContainsFunc(d.Slots, func(s *Slot) bool { return slices.Contains(s.Connectors, connector) })
		for _, ball := range connector.Balls {
			if delete(facts.Pins, ball); inUse {
				facts.Pins[ball] = validate.PinFact{Connector: connector.Name, Voltages: []units.Voltage{voltage}}
			}
		}
	}
	for _, pin := range d.placedPins() {
		if fact, onConnector := facts.Pins[pin.Ball]; onConnector {
			fact.Port = pin.Port
			facts.Pins[pin.Ball] = fact
		}
	}
	for _, c := range d.Channels {
		for _, lane := range c.Lanes {
			if converter := (validate.Converter{Name: lane.Chip, Rate: lane.Rate}); !slices.Contains(facts.Converters[c.ID], converter) {
				facts.Converters[c.ID] = append(facts.Converters[c.ID], converter)
			}
		}
		for i, b := range c.Blocks {
			block := b.Timing
			block.Parameters = map[string]string{}
			for _, setting := range b.Settings {
				block.Parameters[setting.Name] = setting.Value
			}
			facts.Blocks[c.blockName(i)] = block
		}
	}
	return facts
}

var (
	word          = regexp.MustCompile(`\w+`)
	parameterLine = regexp.MustCompile(`<parameter name="(\w+)"`)
	moduleLine    = regexp.MustCompile(`<module name="(\w+)"`)
)

// locator maps places in a variant's files back to the user's files.
type locator struct {
	*Variant
	prefix string
	lines  map[string]*source.Lines
}

// locate returns the place in the board file, or in a file that was copied, that at comes from.
func (l *locator) locate(at diag.Pos) diag.Pos {
	if at.File+"/" == l.prefix {
		return l.design.node.Get("name").At()
	}
	name, generated := strings.CutPrefix(at.File, l.prefix)
	if !generated || l.Files[name] == nil {
		return at
	}
	if original, copied := l.copies[name]; copied {
		line, own := at.Line, false
		if l.ownLine != nil {
			line, own = l.ownLine(name, at.Line)
		}
		if !own {
			return diag.Pos{File: original.String(), Line: line, Column: at.Column}
		}
	}
	if l.lines[name] == nil {
		l.lines[name] = source.NewLines(name, string(l.Files[name].Data))
	}
	line := l.lines[name].Line(at.Line)
	names := word.FindAllString(line, -1)
	if parameter := parameterLine.FindStringSubmatch(line); parameter != nil {
		names = nil
		for n := at.Line; n > 0 && names == nil; n-- {
			if module := moduleLine.FindStringSubmatch(l.lines[name].Line(n)); module != nil {
				names = []string{module[1] + "/" + parameter[1], module[1]}
			}
		}
	} else if _, values, isXML := strings.Cut(line, `="`); isXML {
		names = word.FindAllString(attributeName.ReplaceAllString(values, " "), -1)
	}
	for _, name := range names {
		if origin, known := l.design.origins[name]; known {
			return origin
		}
	}
	return l.design.node.Get("name").At()
}

var attributeName = regexp.MustCompile(`\w+="`)

// relocate points findings about the variant's files at the lines that the user wrote.
func (v *Variant) relocate(findings diag.List, waits []report.Wait) {
	l := locator{v, v.Root().String() + "/", map[string]*source.Lines{}}
	for _, f := range findings {
		f.Pos = l.locate(f.Pos)
		for i := range f.Related {
			f.Related[i].Pos = l.locate(f.Related[i].Pos)
		}
		f.Related = slices.DeleteFunc(f.Related, func(r diag.Related) bool { return r.Pos == v.design.node.Get("name").At() })
	}
	for i := range waits {
		waits[i].Pos = l.locate(waits[i].Pos)
	}
}
