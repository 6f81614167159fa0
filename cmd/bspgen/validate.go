package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate/report"
)

func newValidate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Check and simulate boards, BSPs and Qsys systems",
		Long: "Each PATH is a board file, a BSP folder, a folder of either, a .qsys file, or a catalogue name.\n" +
			"The exit status is 0 with no error, 1 with one, and 2 for a wrong call.",
		Example:           "  bspgen validate de10-standard-ada\n  bspgen validate my_bsp --carrier de10-standard --workload radio.yaml",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeBoards,
		RunE:              runValidate,
	}
	addRunFlags(cmd)
	addFormatFlag(cmd, report.Formats...)
	cmd.Flags().Bool("strict", false, "let warnings fail")
	cmd.Flags().Bool("stepwise", false, "visit every clock edge, as the reference engine does")
	cmd.Flags().String("shard", "1/1", "validate only part `i/n` of the boards")
	cmd.Flags().String("vcd", "", "write the edges around the first fault to this `file`, for GTKWave or Surfer")
	return cmd
}

func runValidate(cmd *cobra.Command, args []string) error {
	s, err := loadSettings(cmd)
	if err != nil {
		return err
	}
	var subjects []source.Path
	for _, argument := range args {
		found, err := s.Catalogue.Subjects(argument)
		if err != nil {
			return err
		}
		subjects = append(subjects, found...)
	}
	var part, parts int
	shard := flagText(cmd, "shard")
	if _, err := fmt.Sscanf(shard+"\n", "%d/%d\n", &part, &parts); err != nil || part < 1 || part > parts {
		return fmt.Errorf("--shard takes i/n with i from 1 to n, such as 2/4, not %q", shard)
	}
	subjects = bspgen.Shard(subjects, part, parts)
	vcd := flagText(cmd, "vcd")
	if s.Trace = vcd != ""; s.Trace && len(subjects) != 1 {
		return fmt.Errorf("--vcd takes one board, not %d", len(subjects))
	}
	if s.Trace {
		if text, _ := source.Disk(vcd).Text(); text != "" && !strings.Contains(text, "$enddefinitions") {
			return fmt.Errorf("--vcd would overwrite %s, which is not a waveform", vcd)
		}
	}
	erase := s.showProgress()
	boards, err := bspgen.ValidateAll(cmd.Context(), subjects, s.Options)
	if erase(); err != nil {
		return err
	}
	err = s.print(cmd, boards...)
	if s.Trace {
		return cmp.Or(writeTrace(cmd, vcd, boards[0].Trace), err)
	}
	return err
}

func writeTrace(cmd *cobra.Command, name string, trace *report.Trace) error {
	if trace == nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "bspgen: no waveform was written, as no board channel was run or the fault lies beyond --max-work")
		return nil
	}
	var text bytes.Buffer
	return errors.Join(trace.WriteVCD(&text), os.WriteFile(name, text.Bytes(), 0o644))
}
