package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/quote"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate/report"
)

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

// boardForOutput loads the settings and finds the board file of a command that writes a folder.
func boardForOutput(cmd *cobra.Command, argument string) (*settings, source.Path, error) {
	s, err := loadSettings(cmd)
	if err != nil {
		return nil, source.Path{}, err
	}
	file, err := s.subject(argument)
	switch dir := flagText(cmd, "output"); {
	case err != nil:
	case !bspgen.IsBoardFile(file):
		err = fmt.Errorf("%s is not a board file; `bspgen import` makes one of a BSP", argument)
	case dir == "" || source.Disk(dir).IsFile():
		err = fmt.Errorf("--output must name a folder, not %q", dir)
	}
	return s, file, err
}

func runGenerate(cmd *cobra.Command, args []string) error {
	s, file, err := boardForOutput(cmd, args[0])
	if err != nil {
		return err
	}
	erase := s.showProgress()
	b, err := bspgen.BuildFile(cmd.Context(), file, s.Options)
	if erase(); err != nil {
		return err
	}
	if !b.Sound() {
		return s.printRefusal(cmd, b.Report)
	}
	update := b.Variant.PlanUpdate(flagText(cmd, "output"))
	if check, _ := cmd.Flags().GetBool("check"); check {
		b.Report.Findings.Add(update.Check()...)
		return s.print(cmd, b.Report)
	}
	outcome, err := s.write(cmd, b.Report, update)
	if err != nil {
		return err
	}
	defer s.printOutcome(cmd, outcome)
	return s.print(cmd, b.Report)
}

// write applies an update and words the outcome. If something would be lost, it prints the report instead.
func (s *settings) write(cmd *cobra.Command, b *report.Board, update *bspgen.Update) (string, error) {
	refusals := update.Blocked
	if force, _ := cmd.Flags().GetBool("force"); !force {
		refusals.Add(update.Conflicts...)
	}
	if b.Findings.Add(refusals...); refusals.Has(diag.Error) {
		return "", s.printRefusal(cmd, b)
	}
	if len(update.Write)+len(update.Remove) == 0 {
		return flagText(cmd, "output") + " is up to date", nil
	}
	return "wrote " + flagText(cmd, "output"), update.Apply()
}

// printRefusal prints the report of a command that wrote nothing, and fails whatever the rule levels say.
func (s *settings) printRefusal(cmd *cobra.Command, b *report.Board) error {
	defer s.printOutcome(cmd, "nothing was written")
	return cmp.Or(s.print(cmd, b), errFindings)
}

// printOutcome says what became of the files, where that cannot spoil the report's format.
func (s *settings) printOutcome(cmd *cobra.Command, outcome string) {
	out := cmd.OutOrStdout()
	if s.format != report.Text {
		out = cmd.ErrOrStderr()
	}
	fmt.Fprintln(out, quote.Line(outcome))
}
