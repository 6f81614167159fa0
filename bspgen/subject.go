package bspgen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/boardspec"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/schema"
	"github.com/bspgen/bspgen/validate"
	"github.com/bspgen/bspgen/validate/report"
)

// maxFolders is the most folders that one path is searched through.
const maxFolders = 100_000

func isSystem(name string) bool {
	return slices.Contains([]string{".qsys", ".ip"}, strings.ToLower(path.Ext(name)))
}

// IsBoardFile reports whether a subject is a board file, and not a BSP's folder or a system.
func IsBoardFile(subject source.Path) bool { return !subject.IsDir() && !isSystem(subject.Base()) }

func nameOf(file source.Path) string {
	if name := schema.Peek(file).Get("name").Text(); name != "" {
		return name
	}
	return strings.TrimSuffix(file.Base(), path.Ext(file.Base()))
}

// Subjects turns a command-line argument into the board files, BSP variants and lone systems that
// it stands for: a file, a catalogue name, or all of them below a folder.
func (c *Catalogue) Subjects(argument string) ([]source.Path, error) {
	given := source.Disk(argument)
	_, err := given.Stat()
	file, inCatalogue := c.Find(schema.Board, argument)
	switch {
	case err != nil && inCatalogue:
		return []source.Path{file}, nil
	case errors.Is(err, fs.ErrNotExist):
		if near, ok := diag.Nearest(argument, c.Names(schema.Board)); ok {
			return nil, fmt.Errorf("%s is no file, folder or catalogue board; did you mean %s?", argument, near)
		}
		return nil, fmt.Errorf("%s is no file, folder or catalogue board", argument)
	case err != nil:
		return nil, err
	case slices.Contains([]string{boardspec.FileName, boardspec.EnvFileName}, given.Base()):
		given = given.Dir()
	case !given.IsDir():
		return []source.Path{given}, nil
	}
	w := walker{}
	if err := w.walk(given); err != nil {
		return nil, err
	}
	if len(w.boards) == 0 && len(w.systems) == 0 {
		return nil, fmt.Errorf("%s holds no board file, BSP or .qsys file", argument)
	}
	if len(w.boards) == 0 {
		return w.systems, nil
	}
	return w.boards, nil
}

// walker finds what there is to validate below a folder. It follows no symbolic link to a folder.
type walker struct {
	boards, systems []source.Path
	folders         int
}

func (w *walker) walk(dir source.Path) error {
	if dir.Join(boardspec.FileName).IsFile() {
		w.boards = append(w.boards, dir)
		return nil
	}
	if w.folders++; w.folders > maxFolders {
		return fmt.Errorf("there are more than %d folders to search; name the boards", maxFolders)
	}
	entries, err := dir.ReadDir()
	if err != nil {
		return err
	}
	for _, e := range entries {
		child := dir.Join(e.Name())
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			err = errors.Join(err, w.walk(child))
		case strings.EqualFold(path.Ext(e.Name()), ".qsys"):
			w.systems = append(w.systems, child)
		case isYAML(e.Name()) && looksLikeBoard(child):
			w.boards = append(w.boards, child)
		}
	}
	return err
}

// looksLikeBoard tells a board file from the other YAML in a repository. A file that cannot be
// parsed counts if it mentions a board's keys, so that a broken board is never passed over.
func looksLikeBoard(file source.Path) bool {
	root := schema.Peek(file)
	if root == nil {
		text, _ := file.Text()
		return slices.ContainsFunc([]string{"carrier:", "base:", "fifo:"}, func(key string) bool { return strings.Contains(text, key) })
	}
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return root.Get(key) != nil })
	}
	described := slices.ContainsFunc(root.Get("channels").Items(), (*schema.Node).IsMap)
	return has("carrier", "cards", "clocks") || described || has("name") && has("base", "workload") || strings.HasPrefix(file.Base(), "board.")
}

// opened is a subject that is ready for validation.
type opened struct {
	target   validate.Target
	variant  *Variant // nil unless the subject is a board file
	findings diag.List
	edited   []string // bspgen's own Verilog that is no longer as it was written
}

// open prepares any subject. Its target has a zero Path if there is nothing to validate.
func open(ctx context.Context, subject source.Path, options Options) (opened, error) {
	if IsBoardFile(subject) {
		v, findings, err := generateFile(ctx, subject, options)
		if v == nil {
			return opened{findings: findings}, err
		}
		return opened{target: v.target(options), variant: v, findings: findings}, nil
	}
	o := opened{target: validate.Target{Path: subject, Options: options.Options}}
	workload := options.Workload
	if subject.IsDir() {
		m, failure := readManifest(subject)
		if failure != nil {
			o.findings.Add(failure)
		}
		if m != nil {
			o.target.Facts, o.edited = m.Facts, m.editedLogic(subject)
		}
		if kept := subject.Join(workloadFile); workload.IsZero() && kept.IsFile() {
			workload = kept
		}
	}
	if options.Carrier != nil && !o.target.Facts.KnowsCarrier() {
		facts := options.Carrier.Facts()
		if o.target.Facts != nil {
			facts.Blocks = o.target.Facts.Blocks
		}
		o.target.Facts = facts
	}
	if !workload.IsZero() {
		var findings diag.List
		o.target.Workload, findings = validate.LoadWorkload(workload)
		if o.findings.Add(findings...); findings.Has(diag.Error) {
			o.target.Path = source.Path{}
		}
	}
	return o, nil
}

// editedLogic lists the Verilog files of bspgen's components that have changed or gone.
func (m *manifest) editedLogic(dir source.Path) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Files)), func(name string) bool {
		if !strings.HasPrefix(name, componentDir) || path.Ext(name) != ".v" {
			return true
		}
		text, _ := dir.Join(name).Bytes()
		return digest(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))) == m.Files[name]
	})
}

// Validate checks a board file, a BSP variant or a lone system. The only error is the context's.
func Validate(ctx context.Context, subject source.Path, options Options) (*report.Board, error) {
	o, err := open(ctx, subject, options)
	if err != nil || o.target.Path.IsZero() {
		return failed(subject, o.findings), err
	}
	var result *report.Board
	if o.variant != nil {
		result, err = o.variant.Validate(ctx, options)
	} else {
		result, err = validate.Run(ctx, o.target)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range o.edited {
		result.Findings.Warnf(diag.Output, subject.Join(name).Start(), "%s is not as bspgen wrote it, and the simulation is of the original", name).
			WithFix("generate the folder again, and put your own logic on the channel with `through`")
	}
	result.Findings.Add(o.findings...)
	return result.Conclude(), nil
}

// Size finds the least depths and the limits of a board file or a BSP variant.
func Size(ctx context.Context, subject source.Path, options Options) (*report.Sizes, error) {
	o, err := open(ctx, subject, options)
	if err != nil || o.target.Path.IsZero() {
		return &report.Sizes{Board: failed(subject, o.findings)}, err
	}
	sizes, err := validate.Size(ctx, o.target)
	if err != nil {
		return nil, err
	}
	if o.variant != nil {
		o.variant.attribute(sizes.Board)
	}
	sizes.Board.Conclude()
	return sizes, nil
}
