// Package templates holds the Verilog, Tcl and text from which a BSP's files are made.
package templates
