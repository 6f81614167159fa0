package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/quote"
	"github.com/bspgen/bspgen/schema"
)

func newInit() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Start a board that passes, with a kernel, for a carrier and a card",
		Example: "  bspgen init radio --carrier de1-soc --card thdb-ada-gpio",
		Args:    cobra.MaximumNArgs(1),
		RunE:    runInit,
	}
	cmd.Flags().String("carrier", "de10-standard", "a catalogue `name` or a file")
	cmd.Flags().String("card", "", "a catalogue `name`, a file, or none (default: a card that fits)")
	completeCarrier(cmd)
	complete(cmd, "card", func() []string { return append(bspgen.NewCatalogue().Names(schema.Card), bspgen.NoCard) })
	return cmd
}

func runInit(cmd *cobra.Command, args []string) error {
	s, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	dir := append(args, ".")[0]
	files, err := s.Catalogue.Starter(dir, flagText(cmd, "carrier"), flagText(cmd, "card"))
	if err != nil {
		return err
	}
	if err := bspgen.WriteNew(dir, files); err != nil {
		return err
	}
	board := quote.Line(filepath.ToSlash(filepath.Join(dir, bspgen.StarterBoard)))
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s, its kernel and its schema\nnext: bspgen validate %[1]s\n", board)
	return err
}
