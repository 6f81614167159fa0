package bspgen

import (
	"context"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/validate"
	"github.com/bspgen/bspgen/validate/report"
)

// Options steer the library's commands.
type Options struct {
	validate.Options
	Catalogue *Catalogue
	// Workload, if not zero, is a file whose workload is run in place of any other.
	Workload source.Path
	// Carrier, if not nil, is the hardware of a BSP that does not name its own.
	Carrier *Carrier
}

// trialDepth stands for `depth: auto` while the depth is searched for, and stays if none works.
const trialDepth = 4096

// Generate makes the board's variant. It is nil if the board cannot be laid out. The only error
// is the context's.
func (b *Board) Generate(ctx context.Context, options Options) (*Variant, diag.List, error) {
	var auto []*Channel
	var ids []string
	for _, c := range b.Channels {
		if c.Depth == 0 {
			auto, ids, c.Depth = append(auto, c), append(ids, c.ID), max(trialDepth, powerOfTwo(c.Prefill))
		}
	}
	v, findings := b.layOut(options)
	if v == nil || len(auto) == 0 {
		return v, findings, nil
	}
	depths, err := validate.SafeDepths(ctx, v.target(options), ids)
	if err != nil {
		return nil, nil, err
	}
	var notes diag.List
	for _, c := range auto {
		at := c.node.Get("fifo").Get("depth").At()
		if depth, found := depths[c.ID]; found {
			c.Depth = max(depth, powerOfTwo(c.Prefill))
			notes.Notef(diag.FIFODepth, at, "`auto` gives `%s` a depth of %d, the least that works with a margin of one synchroniser stage", c.ID, c.Depth)
		} else {
			notes.Notef(diag.FIFODepth, at, "`auto` found no depth for `%s` that a run confirms, so it has %d", c.ID, c.Depth)
		}
	}
	v, findings = b.layOut(options)
	return v, append(findings, notes...), nil
}

func powerOfTwo(atLeast int64) int64 {
	n := int64(1)
	for n < atLeast {
		n *= 2
	}
	return n
}

func (b *Board) layOut(options Options) (v *Variant, findings diag.List) {
	if b.Base.IsZero() {
		v, findings = b.standalone()
	} else {
		v, findings = b.extendBase(options)
	}
	if findings.Has(diag.Error) {
		return nil, findings
	}
	if failure := v.addManifest(); failure != nil {
		return nil, append(findings, failure)
	}
	return v, findings
}

func (v *Variant) target(options Options) validate.Target {
	return validate.Target{Path: v.Root(), Facts: v.Facts, Workload: v.design.Workload, Options: options.Options}
}

// Validate reads the variant's files back and checks them. Findings point at the user's own files.
func (v *Variant) Validate(ctx context.Context, options Options) (*report.Board, error) {
	result, err := validate.Run(ctx, v.target(options))
	if err != nil {
		return nil, err
	}
	v.attribute(result)
	return result.Conclude(), nil
}

// attribute turns a report on the variant's files into one on the board file.
func (v *Variant) attribute(result *report.Board) {
	v.relocate(result.Findings, result.Waits)
	result.File = v.design.File.String()
	result.Sources[result.File] = v.design.File
}

// Build is a board file taken as far as it goes: loaded, generated and validated.
type Build struct {
	Report *report.Board
	// Variant is nil if the board is too wrong to be generated.
	Variant *Variant
}

// Sound reports whether no error is about the BSP's structure. A failing workload leaves it sound.
func (b *Build) Sound() bool { return b.Variant != nil && b.Report.StructureSound }

// generateFile loads and generates a board file, with the options' workload if there is one.
func generateFile(ctx context.Context, file source.Path, options Options) (*Variant, diag.List, error) {
	board, findings := options.Catalogue.Load(file)
	if !options.Workload.IsZero() {
		workload, more := validate.LoadWorkload(options.Workload)
		if findings.Add(more...); board != nil {
			board.Workload = workload
		}
	}
	if findings.Has(diag.Error) {
		return nil, findings, nil
	}
	v, more, err := board.Generate(ctx, options)
	return v, append(findings, more...), err
}

// BuildFile loads, generates and validates a board file. The only error is the context's.
func BuildFile(ctx context.Context, file source.Path, options Options) (*Build, error) {
	v, findings, err := generateFile(ctx, file, options)
	if err != nil {
		return nil, err
	}
	if v == nil {
		return &Build{Report: failed(file, findings)}, nil
	}
	result, err := v.Validate(ctx, options)
	if err != nil {
		return nil, err
	}
	result.Findings.Add(findings...)
	return &Build{Report: result.Conclude(), Variant: v}, nil
}

// failed is the report on a file that could not be used.
func failed(file source.Path, findings diag.List) *report.Board {
	result := report.NewBoard(nameOf(file), file.String())
	result.Findings, result.Sources[file.String()], result.Skipped = findings, file, true
	result.NotChecked = append(result.NotChecked, "the generated files and the simulation, which need the errors mended first")
	return result.Conclude()
}
