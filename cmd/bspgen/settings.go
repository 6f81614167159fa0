package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"
	"golang.org/x/term"

	"github.com/bspgen/bspgen/bspgen"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/units"
	"github.com/bspgen/bspgen/schema"
	"github.com/bspgen/bspgen/validate"
	"github.com/bspgen/bspgen/validate/report"
)

const settingsFile = ".bspgen.yaml"

// settings is what flags, BSPGEN_* variables and .bspgen.yaml say, in that order of weight.
type settings struct {
	bspgen.Options
	format report.Format
	strict bool
	policy report.Policy
}

func addSettingsFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.String("config", "", "the settings file (default: the nearest "+settingsFile+" from here upwards)")
	flags.StringArray("catalogue", nil, "a folder of your own boards, carriers and cards; may be repeated")
	flags.StringArray("search-path", nil, "a folder in which to look for components and subsystems; may be repeated")
	flags.String("max-work", fmt.Sprint(validate.DefaultMaxWork), "simulation steps after which a run is given up")
}

// addRunFlags adds the flags of commands that simulate.
func addRunFlags(cmd *cobra.Command) {
	cmd.Flags().String("workload", "", "a `file` whose workload section is run, in place of any other")
	cmd.Flags().String("carrier", "", "the hardware of a BSP folder: a catalogue `name` or a file")
	completeCarrier(cmd)
}

// addFormatFlag adds --format with the given choices, of which the first is the default.
func addFormatFlag[F ~string](cmd *cobra.Command, formats ...F) {
	var names []string
	for _, format := range formats {
		names = append(names, string(format))
	}
	cmd.Flags().String("format", names[0], "one of "+strings.Join(names, ", "))
	cmd.Flags().Lookup("format").Annotations = map[string][]string{"choices": names}
	complete(cmd, "format", func() []string { return names })
}

func complete(cmd *cobra.Command, flag string, names func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return names(), cobra.ShellCompDirectiveNoFileComp
	}))
}

func completeCarrier(cmd *cobra.Command) {
	complete(cmd, "carrier", func() []string { return bspgen.NewCatalogue().Names(schema.Carrier) })
}

// findSettings returns the nearest settings file, looking no further up than the top of a repository.
func findSettings() string {
	dir := "."
	for {
		if source.Disk(dir).Join(settingsFile).IsFile() {
			return filepath.Join(dir, settingsFile)
		}
		abs, err := filepath.Abs(dir)
		if _, missing := os.Stat(filepath.Join(dir, ".git")); err != nil || missing == nil || abs == filepath.Dir(abs) {
			return ""
		}
		dir = filepath.Join(dir, "..")
	}
}

// loadSettings gathers a command's settings. If the settings file is wrong, it prints the findings.
func loadSettings(cmd *cobra.Command) (*settings, error) {
	v := viper.NewWithOptions(viper.EnvKeyReplacer(strings.NewReplacer("-", "_")))
	v.SetEnvPrefix("BSPGEN")
	v.AutomaticEnv()
	if err := v.BindPFlags(cmd.Flags()); err != nil {
		return nil, err
	}
	s := &settings{}
	findings, err := s.readFile(v)
	if err != nil {
		return nil, err
	}
	if err := s.read(cmd, v); err != nil {
		return nil, err
	}
	if name := flagText(cmd, "carrier"); name != "" {
		file, failure := s.Catalogue.Resolve(schema.Carrier, name, source.Disk("."), diag.Pos{})
		if failure != nil {
			return nil, fmt.Errorf("--carrier: %s; %s", failure.Message, failure.Fix)
		}
		var more diag.List
		s.Carrier, more = s.Catalogue.LoadCarrier(file)
		findings.Add(more...)
	}
	if findings.Has(diag.Error) {
		b := report.NewBoard("settings", findings[0].File)
		b.Findings, s.policy = findings, report.Policy{}
		if !slices.Contains(report.Formats, s.format) {
			s.format = report.Text
		}
		return nil, s.print(cmd, b.Conclude())
	}
	return s, nil
}

func flagText(cmd *cobra.Command, name string) string {
	text, _ := cmd.Flags().GetString(name) // a command without the flag has the empty value
	return text
}

// readFile gives viper the settings file's values. They pass through our own loader, which keeps
// positions and letter case.
func (s *settings) readFile(v *viper.Viper) (diag.List, error) {
	name := v.GetString("config")
	if name == "" {
		if name = findSettings(); name == "" {
			return nil, nil
		}
	}
	file := source.Disk(name)
	if _, err := file.Stat(); err != nil {
		return nil, err
	}
	if text, _ := file.Text(); !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line[0] != '#'
	}) {
		return nil, nil
	}
	root, findings := schema.Load(file, schema.Settings)
	values := map[string]any{}
	for _, e := range root.Entries() {
		switch key := strings.ReplaceAll(e.Key, "_", "-"); {
		case !e.Value.OK():
		case key == "catalogue" || key == "search-path":
			var folders []string
			for _, folder := range e.Value.Items() {
				if dir := file.Dir().Join(folder.Text()); dir.IsDir() {
					folders = append(folders, dir.String())
				} else if folder.OK() {
					findings.Errorf(diag.Reference, folder.At(), "there is no folder %s", dir).WithFix("give the path from the folder of this file")
				}
			}
			values[key] = folders
		case key == "strict":
			values[key] = e.Value.Bool()
		case key == "format" || key == "max-work":
			values[key] = e.Value.Text()
		}
	}
	var more diag.List
	s.policy, more = report.NewPolicy(root, file.Dir())
	return append(findings, more...), v.MergeConfigMap(values)
}

func (s *settings) read(cmd *cobra.Command, v *viper.Viper) (err error) {
	catalogues, err := folders(v, "catalogue")
	if err != nil {
		return err
	}
	if s.Search, err = folders(v, "search-path"); err != nil {
		return err
	}
	if s.MaxWork, err = units.ParseInteger(v.GetString("max-work")); err != nil || s.MaxWork < 1000 {
		return fmt.Errorf("max-work must be a number from 1000 up, not %q", v.GetString("max-work"))
	}
	s.Catalogue, s.strict = bspgen.NewCatalogue(catalogues...), v.GetBool("strict")
	s.Stepwise, _ = cmd.Flags().GetBool("stepwise")
	if name := flagText(cmd, "workload"); name != "" {
		s.Workload = source.Disk(name)
		if _, err := s.Workload.Stat(); err != nil {
			return err
		}
	}
	if err := s.policy.SetLevels(v.GetString("rules")); err != nil {
		return fmt.Errorf("BSPGEN_RULES: %w", err)
	}
	s.format = report.Text
	if flag := cmd.Flags().Lookup("format"); flag != nil {
		choices, format := flag.Annotations["choices"], report.Format(strings.ToLower(v.GetString("format")))
		switch {
		case slices.Contains(choices, string(format)):
			s.format = format
		case flag.Changed || !slices.Contains(report.Formats, format):
			return fmt.Errorf("there is no format %q; %s", format, diag.Suggest(string(format), choices))
		}
	}
	s.Plots = s.format == report.HTML
	return nil
}

// folders reads a list of folders. A variable parts them as PATH does.
func folders(v *viper.Viper, key string) ([]source.Path, error) {
	names := v.GetStringSlice(key)
	if text, isVariable := v.Get(key).(string); isVariable {
		names = filepath.SplitList(text)
	}
	var paths []source.Path
	for _, name := range names {
		if paths = append(paths, source.Disk(name)); !source.Disk(name).IsDir() {
			return nil, fmt.Errorf("%s: there is no folder %s", key, name)
		}
	}
	return paths, nil
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func style() report.Style {
	return report.Style{Colour: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", Version: programVersion()}
}

// print applies the rule levels and waivers, writes the report, and returns errFindings if it fails.
func (s *settings) print(cmd *cobra.Command, boards ...*report.Board) error {
	r := &report.Report{Boards: append([]*report.Board{}, boards...), Strict: s.strict}
	for _, b := range boards {
		s.policy.Apply(b)
	}
	if err := r.Write(cmd.OutOrStdout(), s.format, style()); err != nil {
		return err
	}
	if r.Failed() {
		return errFindings
	}
	return nil
}

// subject resolves an argument that must stand for one board or BSP.
func (s *settings) subject(argument string) (source.Path, error) {
	subjects, err := s.Catalogue.Subjects(argument)
	if err != nil {
		return source.Path{}, err
	}
	if len(subjects) > 1 {
		return source.Path{}, fmt.Errorf("%s holds %d boards; name one of them, such as %s", argument, len(subjects), subjects[0])
	}
	return subjects[0], nil
}

// completeBoards offers the catalogue's boards beside the shell's own file names.
func completeBoards(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	names := bspgen.NewCatalogue().Names(schema.Board)
	return slices.DeleteFunc(names, func(name string) bool { return prefix == "" || !strings.HasPrefix(name, prefix) }), cobra.ShellCompDirectiveDefault
}
