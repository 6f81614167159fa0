// Package qsys reads and writes Platform Designer (Qsys) systems, and describes their components.
package qsys

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/tcl"
	"github.com/bspgen/bspgen/internal/xmlpos"
)

// System is one level of a design, in any dialect.
type System struct {
	Name        string
	File        source.Path
	At          diag.Pos
	Parameters  map[string]Parameter
	Modules     []Module
	Exports     []Export
	Connections []Connection

	// script may override the modules' parameters from those that the system offers its parent.
	script  Ref
	offered map[string]Parameter
}

// Parameter is a setting and the place where it is made.
type Parameter struct {
	Value string
	At    diag.Pos
}

// Int reads a whole number. False and true count as 0 and 1, and 5.0 as 5.
func (p Parameter) Int() (int64, bool) {
	text := strings.TrimSpace(p.Value)
	if n, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64); err == nil {
		return n, true
	}
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		n, err := strconv.ParseInt(hex, 16, 64)
		return n, err == nil
	}
	if strings.EqualFold(text, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(text, "false")
}

// Ref is a name and the place where it is written.
type Ref struct {
	Name string
	At   diag.Pos
}

// Module is an instance in a system.
type Module struct {
	Name, Kind string
	At         diag.Pos
	Enabled    bool
	Parameters map[string]Parameter

	// inline describes the module of a lone .ip file.
	inline *Component
}

// Export gives an inner interface, `instance.interface`, a name outside the system.
type Export struct {
	Name     string
	At       diag.Pos
	Internal Ref
	// Type and Dir are what the tool saw when it last saved. They are empty if it saw nothing.
	Type Type
	Dir  Ref
	// PortNames maps an inner port to the HDL name that it is given.
	PortNames map[string]string
}

// Connection joins two interfaces, each written `instance.interface`. Start is the driver.
type Connection struct {
	Type       Type
	At         diag.Pos
	Start, End Ref
}

// ReadSystem reads a .qsys file. A .ip file gives a system of its one module, with all exported.
func ReadSystem(file source.Path) (*System, *diag.Finding) {
	root, failure := xmlpos.Read(file)
	if failure != nil {
		return nil, failure
	}
	s := &System{Name: strings.TrimSuffix(file.Base(), path.Ext(file.Base())), File: file, At: root.At}
	switch root.Name {
	case "system":
		s.readStandard(root)
	case "design":
		s.readDesign(root.Find("vendorExtensions"))
	case "component":
		s.wrap(readIP(root))
	default:
		return nil, diag.Errorf(diag.Schema, root.At, "<%s> is not the root of a Platform Designer system", root.Name).
			WithFix("name a .qsys file, whose root is <system> or <ipxact:design>")
	}
	return s, nil
}

func attribute(e *xmlpos.Element, name string) Ref {
	a, _ := e.Attr(name)
	return Ref{Name: a.Value, At: a.At}
}

func isEnabled(module *xmlpos.Element) bool {
	enabled, ok := tcl.ParseBool(module.Get("enabled"))
	return enabled || !ok
}

func (s *System) readStandard(root *xmlpos.Element) {
	s.Parameters = standardParameters(root)
	for e := range root.All("module") {
		s.Modules = append(s.Modules, Module{
			Name: e.Get("name"), Kind: e.Get("kind"), At: e.At, Enabled: isEnabled(e), Parameters: standardParameters(e),
		})
	}
	for e := range root.All("interface") {
		s.addExport(e, "port")
	}
	s.addConnections(root)
	if script := root.Find("instanceScript"); script.Text() != "" {
		s.script, s.offered = Ref{Name: script.Text(), At: script.At}, map[string]Parameter{}
		for e := range root.All("instanceParameter") {
			s.offered[e.Get("name")] = Parameter{Value: e.Get("defaultValue"), At: e.At}
		}
	}
}

func standardParameters(parent *xmlpos.Element) map[string]Parameter {
	parameters := map[string]Parameter{}
	for e := range parent.All("parameter") {
		value := attribute(e, "value")
		parameters[e.Get("name")] = Parameter{Value: cmp.Or(value.Name, e.Text()), At: value.At}
	}
	return parameters
}

func (s *System) readDesign(design *xmlpos.Element) {
	s.Parameters = xactParameters(design.Find("altera_system_parameters"))
	for e := range design.Find("modules").All("module") {
		s.Modules = append(s.Modules, Module{
			Name: e.Find("entity_info", "library").Text(), Kind: e.Find("entity_info", "name").Text(),
			At: e.At, Enabled: isEnabled(e), Parameters: xactParameters(e.Find("altera_module_parameters")),
		})
	}
	for e := range design.Find("altera_interface_boundary").All("interface_mapping") {
		s.addExport(e, "port_mapping")
	}
	s.addConnections(design.Find("connections"))
}

func xactParameters(parent *xmlpos.Element) map[string]Parameter {
	parameters := map[string]Parameter{}
	for e := range parent.Find("parameters").All("parameter") {
		value := cmp.Or(e.Find("value"), e)
		parameters[e.Find("name").Text()] = Parameter{Value: value.Text(), At: value.At}
	}
	return parameters
}

func (s *System) addExport(e *xmlpos.Element, portElement string) {
	export := Export{
		Name: e.Get("name"), At: e.At, Internal: attribute(e, "internal"), Type: Type(e.Get("type")), Dir: attribute(e, "dir"),
	}
	for port := range e.All(portElement) {
		if export.PortNames == nil {
			export.PortNames = map[string]string{}
		}
		export.PortNames[port.Get("internal")] = port.Get("name")
	}
	s.Exports = append(s.Exports, export)
}

func (s *System) addConnections(parent *xmlpos.Element) {
	for e := range parent.All("connection") {
		s.Connections = append(s.Connections, Connection{
			Type: Type(e.Get("kind")), At: e.At, Start: attribute(e, "start"), End: attribute(e, "end"),
		})
	}
}

func (s *System) wrap(c *Component) {
	s.Modules = []Module{{Name: s.Name, Kind: c.Kind, At: s.At, Enabled: true, inline: c}}
	for _, i := range c.Interfaces {
		s.Exports = append(s.Exports, Export{Name: i.Name, At: i.At, Internal: Ref{Name: s.Name + "." + i.Name, At: i.At}})
	}
}
