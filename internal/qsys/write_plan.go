package qsys

import "fmt"

// Plan is a system to be written, as a .qsys file or as a qsys-script.
type Plan struct {
	Name           string
	Device, Family string // either may be empty
	Version        string // the Quartus release whose IP the file asks for
	Modules        []*PlanModule
	Connections    []PlanConnection
	Exports        []PlanExport
}

// PlanModule is an instance.
type PlanModule struct {
	Name, Kind, Version string
	Settings            []PlanSetting
}

// PlanSetting is the value of a parameter.
type PlanSetting struct{ Name, Value string }

// PlanConnection joins two interfaces, each written instance.interface. Start drives End.
type PlanConnection struct {
	Type       Type
	Start, End string
}

// PlanExport shows an instance's interface outside the system.
type PlanExport struct {
	Name, Internal string
	Type           Type
	Start          bool
}

// Add adds an instance.
func (p *Plan) Add(name, kind, version string) *PlanModule {
	p.Modules = append(p.Modules, &PlanModule{Name: name, Kind: kind, Version: version})
	return p.Modules[len(p.Modules)-1]
}

// Connect adds a connection.
func (p *Plan) Connect(kind Type, start, end string) {
	p.Connections = append(p.Connections, PlanConnection{kind, start, end})
}

// Set gives a parameter a value, and returns m.
func (m *PlanModule) Set(name, value string) *PlanModule {
	m.Settings = append(m.Settings, PlanSetting{name, value})
	return m
}

// SetInt is Set for a whole number.
func (m *PlanModule) SetInt(name string, value int64) *PlanModule {
	return m.Set(name, fmt.Sprint(value))
}

// Port names one of the instance's interfaces.
func (m *PlanModule) Port(name string) string { return m.Name + "." + name }
