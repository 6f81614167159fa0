package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate/report"
)

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW | diff --against REV [PATH...]",
		Short: "Show what changed for kernels and hardware",
		Long: "OLD and NEW are board files, BSP variants or catalogue boards. With --against, each PATH (by default the\n" +
			"current folder) is compared with a git revision. The exit status is 1 if a change breaks existing kernels.",
		Example:           "  bspgen diff old.yaml new.yaml\n  bspgen diff --against origin/main boards --format markdown",
		ValidArgsFunction: completeBoards,
		RunE:              runDiff,
	}
	cmd.Flags().String("against", "", "the git `revision` that is the old side")
	addFormatFlag(cmd, report.Text, bspgen.Markdown, report.JSON)
	return cmd
}

func runDiff(cmd *cobra.Command, args []string) error {
	s, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	compare := s.diffPair
	if cmd.Flags().Changed("against") {
		compare = s.diffRevision
	}
	all, err := compare(cmd, args)
	if err != nil {
		return err
	}
	if err := all.Write(cmd.OutOrStdout(), s.format); err != nil || !slices.ContainsFunc(all, (*bspgen.Difference).Failed) {
		return err
	}
	return errFindings
}

func (s *settings) diffPair(cmd *cobra.Command, args []string) (bspgen.Differences, error) {
	var sides [2]source.Path
	if len(args) != len(sides) {
		return nil, errors.New("diff takes OLD and NEW, or --against REV")
	}
	for i, argument := range args {
		var err error
		if sides[i], err = s.subject(argument); err != nil {
			return nil, err
		}
		if !sides[i].IsDir() && !bspgen.IsBoardFile(sides[i]) {
			return nil, fmt.Errorf("%s is neither a board file nor a BSP variant", argument)
		}
	}
	d, err := bspgen.Diff(cmd.Context(), sides[0], sides[1], s.Options)
	return bspgen.Differences{d}, err
}

func (s *settings) diffRevision(cmd *cobra.Command, names []string) (bspgen.Differences, error) {
	if len(names) == 0 {
		names = []string{"."}
	}
	var all bspgen.Differences
	for _, name := range names {
		more, err := bspgen.DiffRevision(cmd.Context(), flagText(cmd, "against"), name, s.Options)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
