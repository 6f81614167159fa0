package bspgen

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
	"github.com/bspgen/bspgen/internal/testenv"
	"github.com/bspgen/bspgen/validate/report"
)

var testOptions = Options{Catalogue: NewCatalogue()}

// boardFile returns board.yaml with the given text, beside more files given as names and texts in turn.
func boardFile(text string, more ...string) source.Path {
	files := fstest.MapFS{"board.yaml": {Data: []byte(text)}}
	for pair := range slices.Chunk(more, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return source.In(files, "").Join("board.yaml")
}

func check(t testing.TB, subject source.Path) *report.Board {
	t.Helper()
	result, err := Validate(t.Context(), subject, testOptions)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// brief gives each finding as "line severity rule".
func brief(findings diag.List) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%d %s %s", f.Line, f.Severity, f.Rule))
	}
	return strings.Join(lines, ", ")
}

func mustBuild(t testing.TB, file source.Path) *Variant {
	t.Helper()
	b, err := BuildFile(t.Context(), file, testOptions)
	if err != nil || !b.Sound() {
		t.Fatalf("%v %v", err, b.Report.Findings)
	}
	return b.Variant
}

// onDisk writes generated files into a new folder.
func onDisk(t testing.TB, files Files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	if err := planUpdate(dir, files).Apply(); err != nil {
		t.Fatal(err)
	}
	return dir
}

func readText(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeText(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// replaceIn edits a file, and fails if the old text is not there.
func replaceIn(t testing.TB, path, old, replacement string) {
	t.Helper()
	text := readText(t, path)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", path, old)
	}
	writeText(t, path, strings.Replace(text, old, replacement, 1))
}

// runLine runs a command line in a folder, after checking that the programs it needs are there.
func runLine(t testing.TB, dir, line string, programs ...string) (string, error) {
	t.Helper()
	for _, name := range programs {
		testenv.Program(t, name)
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "sh"), "-c", line)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func mustRunLine(t testing.TB, dir, line string, programs ...string) string {
	t.Helper()
	output, err := runLine(t, dir, line, programs...)
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return output
}
