package bspgen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/boardspec"
	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
)

// Update is the change that would bring a folder on disk in line with generated files.
type Update struct {
	dir   source.Path
	files Files
	// Write and Remove list the files that differ or are missing, and those that are no longer generated.
	Write, Remove []string
	// Conflicts are about files that would be lost: those that bspgen did not write, or that were edited since.
	Conflicts diag.List
	// Blocked are about what no option lets bspgen write over or through.
	Blocked diag.List
}

// PlanUpdate compares the variant with a folder, and changes nothing.
func (v *Variant) PlanUpdate(dir string) *Update {
	u := planUpdate(dir, v.Files)
	if base := v.design.Base; !base.IsZero() && isWithin(u.dir, base) {
		u.Blocked.Errorf(diag.Output, v.design.node.Get("base").At(), "the output folder %s is the base or lies in it, and the base is never changed", u.dir).
			WithFix("write to a folder beside it")
	}
	return u
}

// isWithin reports whether dir, which need not exist, is the folder top or lies below it.
func isWithin(dir, top source.Path) bool {
	want, err := top.Stat()
	name, _ := dir.OnDisk()
	name, _ = filepath.Abs(name)
	for ; err == nil; name = filepath.Dir(name) {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			name = resolved
		}
		if info, err := os.Stat(name); err == nil && os.SameFile(info, want) {
			return true
		}
		if name == filepath.Dir(name) {
			break
		}
	}
	return false
}

// planUpdate compares files, which must include their manifest, with a folder.
func planUpdate(dir string, files Files) *Update {
	u := &Update{dir: source.Disk(dir), files: files}
	written := map[string]string{}
	m, failure := readManifest(u.dir)
	if failure != nil {
		u.Conflicts.Add(failure)
	} else if m != nil {
		written = m.Files
	}
	if len(written) > 0 && (written[boardspec.FileName] != "") != (files[boardspec.FileName] != nil) {
		u.Conflicts.Errorf(diag.Output, u.dir.Join(manifestFile).Start(), "a variant and a test bench cannot share the folder %s, as one would delete the other", u.dir).
			WithFix("choose another folder, or give --force to replace what is there")
	}
	all := maps.Clone(written)
	if all == nil {
		all = map[string]string{}
	}
	for name := range files {
		all[name] = ""
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		u.compare(name, written[name])
	}
	return u
}

// Check reports each file that is not as it would be generated.
func (u *Update) Check() diag.List {
	findings := slices.Clone(u.Blocked)
	for _, name := range u.Write {
		state := "is out of date"
		if !u.dir.Join(name).IsFile() {
			state = "is missing"
		}
		findings.Errorf(diag.Output, u.firstDifference(name), "%s %s", name, state).WithFix("run `bspgen generate` and commit the result")
	}
	for _, name := range u.Remove {
		findings.Errorf(diag.Output, u.dir.Join(name).Start(), "%s is no longer generated", name).WithFix("run `bspgen generate` and commit the result")
	}
	return findings
}

func (u *Update) firstDifference(name string) diag.Pos {
	file, want := u.dir.Join(name), u.files[name].Data
	have, _ := file.Bytes()
	same := 0
	for same < min(len(have), len(want)) && have[same] == want[same] {
		same++
	}
	return source.NewLines(file.String(), string(have)).Pos(same)
}

// obstacle says what stands in the way of a plain file at name, if anything.
func (u *Update) obstacle(name string) string {
	if !fs.ValidPath(name) || !filepath.IsLocal(filepath.FromSlash(name)) || strings.Contains(name, `\`) {
		return "lies outside the output folder"
	}
	for step := name; step != "."; step = path.Dir(step) {
		disk, _ := u.dir.Join(step).OnDisk()
		switch info, err := os.Lstat(disk); {
		case err != nil:
		case info.Mode()&fs.ModeSymlink != 0:
			return "would be written through the symbolic link " + step
		case step == name && !info.Mode().IsRegular(), step != name && !info.IsDir():
			return "cannot be written, as " + step + " is in the way"
		}
	}
	return ""
}

// compare sorts one file, given the digest with which bspgen last wrote it, if it did.
func (u *Update) compare(name, recorded string) {
	file, wanted := u.dir.Join(name), u.files[name]
	if why := u.obstacle(name); why != "" {
		if wanted != nil {
			u.Blocked.Errorf(diag.Output, file.Start(), "%s %s", name, why).WithFix("remove what is in the way, or choose another folder")
		}
		return
	}
	if !file.IsFile() {
		if wanted != nil {
			u.Write = append(u.Write, name)
		}
		return
	}
	disk, _ := file.OnDisk()
	have, err := os.ReadFile(disk)
	// A checkout on Windows may have turned the line ends, which is no edit.
	turned := bytes.ReplaceAll(have, []byte("\r\n"), []byte("\n"))
	switch {
	case err != nil:
		u.Blocked.Errorf(diag.Output, file.Start(), "%v", err)
		return
	case wanted != nil && (bytes.Equal(have, wanted.Data) || bytes.Equal(turned, wanted.Data)):
		return
	case wanted != nil:
		u.Write = append(u.Write, name)
	default:
		u.Remove = append(u.Remove, name)
	}
	const fix = "move it away, or give --force to lose it"
	switch {
	case name == manifestFile || recorded == digest(have) || recorded == digest(turned):
	case recorded == "":
		u.Conflicts.Errorf(diag.Output, file.Start(), "%s would be overwritten, but bspgen did not write it", name).WithFix(fix)
	default:
		u.Conflicts.Errorf(diag.Output, file.Start(), "%s has been edited since bspgen wrote it", name).WithFix(fix)
	}
}

// Apply makes the change, conflicts included. If it fails, the folder is left as it was.
func (u *Update) Apply() (err error) {
	if len(u.Blocked) > 0 {
		return u.Blocked[0]
	}
	if len(u.Write)+len(u.Remove) == 0 {
		return nil
	}
	dir, _ := u.dir.OnDisk()
	var undo []func() error
	defer func() {
		for _, step := range slices.Backward(undo) {
			if err != nil {
				err = errors.Join(err, step())
			}
		}
	}()
	if err := makeFolders(dir, filepath.Dir, os.Stat, os.Mkdir, os.Remove, &undo); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".bspgen-")
	if err != nil {
		return err
	}
	// Everything below goes through root, which no name or link can lead out of.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return errors.Join(err, os.Remove(staging))
	}
	defer root.Close()
	t := transaction{root: root, staging: filepath.Base(staging)}
	if err := t.run(u); err != nil {
		if lost := t.rollBack(); lost != nil {
			undo = nil
			return fmt.Errorf("%w; the old files are in %s, as putting them back failed: %w", err, staging, lost)
		}
		return errors.Join(err, root.RemoveAll(t.staging))
	}
	undo = nil
	for _, name := range u.Remove {
		for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir) // it was empty, so its parent may be too
		}
	}
	return root.RemoveAll(t.staging)
}

// makeFolders makes a folder and its missing parents, and records how to remove them again.
func makeFolders(dir string, parent func(string) string, stat func(string) (fs.FileInfo, error),
	mkdir func(string, fs.FileMode) error, remove func(string) error, undo *[]func() error,
) error {
	if _, err := stat(dir); !errors.Is(err, fs.ErrNotExist) || parent(dir) == dir {
		return err
	}
	if err := makeFolders(parent(dir), parent, stat, mkdir, remove, undo); err != nil {
		return err
	}
	if err := mkdir(dir, 0o755); err != nil {
		return err
	}
	*undo = append(*undo, func() error { return remove(dir) })
	return nil
}

// transaction writes every file aside first, and then only renames.
type transaction struct {
	root    *os.Root
	staging string
	undo    []func() error
}

func (t *transaction) run(u *Update) error {
	staged := func(prefix string, i int) string { return path.Join(t.staging, fmt.Sprint(prefix, i)) }
	for i, name := range u.Write {
		if err := t.root.WriteFile(staged("new", i), u.files[name].Data, u.files[name].Mode.Perm()|0o600); err != nil {
			return err
		}
	}
	for i, name := range slices.Concat(u.Write, u.Remove) {
		if _, err := t.root.Lstat(name); err == nil {
			if err := t.rename(name, staged("old", i)); err != nil {
				return err
			}
		}
	}
	for i, name := range u.Write {
		if err := makeFolders(path.Dir(name), path.Dir, t.root.Stat, t.root.Mkdir, t.root.Remove, &t.undo); err != nil {
			return err
		}
		if err := t.rename(staged("new", i), name); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) rename(from, to string) error {
	err := t.root.Rename(from, to)
	if err == nil {
		t.undo = append(t.undo, func() error { return t.root.Rename(to, from) })
	}
	return err
}

func (t *transaction) rollBack() (err error) {
	for _, step := range slices.Backward(t.undo) {
		err = errors.Join(err, step())
	}
	return err
}
