package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/quote"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate/report"
)

const nothingWritten = "nothing was written"

func newGenerate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate BOARD -o DIR",
		Short: "Validate a board, and write its BSP variant",
		Long: "Only a wrong structure stops the files from being written. A failing workload is reported, and the exit\n" +
			"status is then 1. Files that bspgen did not write, or that were edited since, are kept unless --force is given.",
		Example:           "  bspgen generate radio.yaml -o hardware/radio",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeBoards,
		RunE:              runGenerate,
	}
	addOutputFlags(cmd)
	addFormatFlag(cmd, report.Formats...)
	cmd.Flags().Bool("strict", false, "let warnings fail")
	cmd.Flags().Bool("check", false, "write nothing, and fail if DIR is not up to date")
	cmd.MarkFlagsMutuallyExclusive("check", "force")
	return cmd
}

func addOutputFlags(cmd *cobra.Command) {
	cmd.Flags().StringP("output", "o", "", "the `folder` to write")
	cmd.Flags().Bool("force", false, "overwrite and delete files that bspgen did not write or that were edited")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("output"), cmd.MarkFlagDirname("output")))
}

// build generates and validates the board that a command names.
func build(cmd *cobra.Command, argument string) (*settings, *bspgen.Build, error) {
	s, err := loadSettings(cmd)
	if err != nil {
		return nil, nil, err
	}
	file, err := s.subject(argument)
	switch dir := flagText(cmd, "output"); {
	case err != nil:
		return nil, nil, err
	case !bspgen.IsBoardFile(file):
		return nil, nil, fmt.Errorf("%s is not a board file; `bspgen import` makes one of a BSP", argument)
	case dir == "" || source.Disk(dir).IsFile():
		return nil, nil, fmt.Errorf("--output must name a folder, not %q", dir)
	}
	defer s.showProgress()()
	b, err := bspgen.BuildFile(cmd.Context(), file, s.Options)
	return s, b, err
}

func runGenerate(cmd *cobra.Command, args []string) error {
	s, b, err := build(cmd, args[0])
	if err != nil {
		return err
	}
	if !b.Sound() {
		return s.printOutcome(cmd, b.Report, nothingWritten)
	}
	update := b.Variant.PlanUpdate(flagText(cmd, "output"))
	if check, _ := cmd.Flags().GetBool("check"); check {
		b.Report.Findings.Add(update.Check()...)
		return s.print(cmd, b.Report)
	}
	return s.write(cmd, b.Report, update)
}

// write applies an update unless it would lose something, and prints the report.
func (s *settings) write(cmd *cobra.Command, b *report.Board, update *bspgen.Update) error {
	refusals := update.Blocked
	if force, _ := cmd.Flags().GetBool("force"); !force {
		refusals.Add(update.Conflicts...)
	}
	if b.Findings.Add(refusals...); refusals.Has(diag.Error) {
		return s.printOutcome(cmd, b, nothingWritten)
	}
	if err := update.Apply(); err != nil {
		return err
	}
	if len(update.Write)+len(update.Remove) == 0 {
		return s.printOutcome(cmd, b, flagText(cmd, "output")+" is up to date")
	}
	return s.printOutcome(cmd, b, "wrote "+flagText(cmd, "output"))
}

// printOutcome prints the report, and then what became of the files where it cannot spoil the format.
func (s *settings) printOutcome(cmd *cobra.Command, b *report.Board, outcome string) error {
	err := s.print(cmd, b)
	out := cmd.OutOrStdout()
	if s.format != report.Text {
		out = cmd.ErrOrStderr()
	}
	fmt.Fprintln(out, quote.Line(outcome))
	if err == nil && outcome == nothingWritten {
		return errFindings // whatever the rule levels say
	}
	return err
}
