package main

import (
	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/validate/report"
)

func newSize() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "size BOARD",
		Short:             "Find the least FIFO depths, the longest safe pauses and the lowest kernel clock",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeBoards,
		RunE:              runSize,
	}
	addRunFlags(cmd)
	addFormatFlag(cmd, report.Text, report.JSON)
	return cmd
}

func runSize(cmd *cobra.Command, args []string) error {
	s, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	subject, err := s.subject(args[0])
	if err != nil {
		return err
	}
	erase := s.showProgress()
	sizes, err := bspgen.Size(cmd.Context(), subject, s.Options)
	if erase(); err != nil {
		return err
	}
	if err := sizes.Write(cmd.OutOrStdout(), s.format, style()); err != nil || !sizes.Failed() {
		return err
	}
	return errFindings
}
