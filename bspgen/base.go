package bspgen

import "github.com/bspgen/bspgen/internal/diag"

// extendBase generates a variant that is a whole copy of the board's base, with the subsystem added.
func (b *Board) extendBase(Options) (*Variant, diag.List) { //nolint:unparam // not built yet
	return nil, diag.List{diag.Errorf(diag.Inconclusive, b.node.Get("base").At(), "a base cannot be extended yet")}
}
