// Package boards is the catalogue that is built into the program.
package boards

import "embed"

// Files holds the ready boards at its top, and carriers, cards and components in folders.
//
//go:embed *.yaml carriers cards ip
var Files embed.FS
