package bspgen

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bspgen/bspgen/internal/source"
)

func filesOf(t *testing.T, namesAndTexts ...string) Files {
	t.Helper()
	files := Files{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = newFile([]byte(namesAndTexts[i+1]))
	}
	if err := withManifest(files, nil); err != nil {
		t.Fatal(err)
	}
	return files
}

// contents maps every file and folder below dir to its text.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(text)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestABenchDoesNotReplaceAVariant(t *testing.T) {
	variant, bench := filesOf(t, "board_spec.xml", "a"), filesOf(t, "bench.v", "b")
	for _, pair := range [][2]Files{{variant, bench}, {bench, variant}} {
		if u := planUpdate(onDisk(t, pair[0]), pair[1]); len(u.Conflicts) != 1 {
			t.Errorf("got the conflicts %v", u.Conflicts)
		}
	}
}

func TestFailedUpdateLeavesTheFolderAsItWas(t *testing.T) {
	dir := onDisk(t, filesOf(t, "a", "old", "gone/b", "old"))
	before := contents(t, filepath.Dir(dir))
	// The last name is too long for any file system, so its rename fails after the others'.
	files := filesOf(t, "a", "new", "made/c", "new", "z/"+strings.Repeat("z", 300), "new")
	for _, target := range []string{dir, filepath.Join(filepath.Dir(dir), "new", "folder")} {
		if err := planUpdate(target, files).Apply(); err == nil {
			t.Fatal("no error")
		}
		if diff := cmp.Diff(before, contents(t, filepath.Dir(dir))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestNothingIsWrittenOutsideTheFolder(t *testing.T) {
	dir := onDisk(t, filesOf(t))
	outside := t.TempDir()
	writeText(t, filepath.Join(outside, "kept"), "mine")
	for link, target := range map[string]string{"ip": outside, "spec": filepath.Join(outside, "kept")} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("skipped: no symbolic links here")
		}
	}
	for _, name := range []string{"ip/kept", "ip/new", "spec", "../new", filepath.Join(outside, "kept")} {
		if u := planUpdate(dir, filesOf(t, name, "ours")); u.Apply() == nil || len(u.Blocked) != 1 {
			t.Errorf("%s is not refused", name)
		}
	}
	// A manifest that claims files elsewhere gets none of them deleted.
	relative, _ := filepath.Rel(dir, filepath.Join(outside, "kept"))
	writeText(t, filepath.Join(dir, manifestFile), string(filesOf(t, relative, "mine", "ip/kept", "mine")[manifestFile].Data))
	if err := planUpdate(dir, filesOf(t)).Apply(); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(map[string]string{".": "", "kept": "mine"}, contents(t, outside)); diff != "" {
		t.Error(diff)
	}
}

func TestEditedFileThatIsNoLongerGeneratedIsAConflict(t *testing.T) {
	dir := onDisk(t, filesOf(t, "edited", "a\n", "turned", "a\n"))
	writeText(t, filepath.Join(dir, "edited"), "b\n")
	writeText(t, filepath.Join(dir, "turned"), "a\r\n")
	if u := planUpdate(dir, filesOf(t)); len(u.Conflicts) != 1 || !strings.Contains(u.Conflicts[0].Message, "edited has been edited") {
		t.Error(u.Conflicts)
	}
}

func FuzzManifest(f *testing.F) {
	files := mustBuild(f, boardFile(duplex)).Files
	f.Add(files[manifestFile].Data)
	options := testOptions
	options.MaxWork = 20_000
	f.Fuzz(func(t *testing.T, manifest []byte) {
		files[manifestFile] = newFile(manifest)
		if _, err := Validate(t.Context(), source.In(files, "duplex"), options); err != nil {
			t.Error(err)
		}
	})
}
