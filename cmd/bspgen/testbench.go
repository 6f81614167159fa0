package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/units"
)

func newTestbench() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "testbench BOARD -o DIR",
		Short:             "Write a board's run as a self-checking Verilog test bench",
		Long:              "The bench runs under Icarus Verilog and Verilator; the README in DIR has the commands.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeBoards,
		RunE:              runTestbench,
	}
	addOutputFlags(cmd)
	cmd.Flags().String("workload", "", "a `file` whose workload section is run, in place of the board's")
	cmd.Flags().String("kernel-clock", "", "the kernel clock's `rate` (default: the slowest of the workload's range)")
	return cmd
}

func runTestbench(cmd *cobra.Command, args []string) error {
	s, file, err := boardForOutput(cmd, args[0])
	if err != nil {
		return err
	}
	var clock units.Frequency
	if text := flagText(cmd, "kernel-clock"); text != "" {
		if clock, err = units.ParseFrequency(text); err != nil {
			return fmt.Errorf("--kernel-clock: %w", err)
		}
	}
	bench, err := bspgen.NewTestbench(cmd.Context(), file, clock, s.Options)
	if err != nil {
		return err
	}
	if bench.Files == nil {
		return s.printRefusal(cmd, bench.Report)
	}
	outcome, err := s.write(cmd, bench.Report, bench.PlanUpdate(flagText(cmd, "output")))
	if err == nil {
		s.printOutcome(cmd, fmt.Sprintf("%s, for a kernel clock of %s; its README has the commands that run it", outcome, bench.Clock))
	}
	return err
}
