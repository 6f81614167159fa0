package bspgen

import (
	"testing"

	"github.com/bspgen/bspgen/schema"
)

func BenchmarkValidateCatalogueBoard(b *testing.B) {
	file, _ := testOptions.Catalogue.Find(schema.Board, "de10-standard-ada")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Validate(b.Context(), file, Options{Catalogue: NewCatalogue()}); err != nil {
			b.Fatal(err)
		}
	}
}
