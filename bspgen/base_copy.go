package bspgen

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bspgen/bspgen/internal/diag"
	"github.com/bspgen/bspgen/internal/source"
)

// Limits on a base, which is held in memory.
const (
	maxBaseEntries = 50_000
	maxBaseBytes   = 2 << 30
	maxBaseDepth   = 40
)

// perSubsystem matches the generated names of which each subsystem in a variant needs its own.
var perSubsystem = regexp.MustCompile(`\b(bspgen_(io|pins|status|channels|ramp)|BSPGEN_CHANNELS_H)\b`)

// rename gives generated text the names of the subsystem's generation.
func (x *base) rename(text string) string {
	if x.generation == "" {
		return text
	}
	return perSubsystem.ReplaceAllString(text, "${0}"+x.generation)
}

// renameFile is rename for the name of a file, which may be that of a component's script.
func (x *base) renameFile(name string) string {
	if stem, isScript := strings.CutSuffix(name, "_hw.tcl"); isScript {
		return x.rename(stem) + "_hw.tcl"
	}
	return x.rename(name)
}

// copyInto renames the subsystem's files, and puts all of the base's beside them.
func (x *base) copyInto(v *Variant) {
	generated := v.Files
	v.Files = Files{}
	for name, file := range generated {
		if isOwn := strings.HasPrefix(name, componentDir) || path.Dir(name) == "."; isOwn {
			v.add(x.renameFile(name), []byte(x.rename(string(file.Data))))
		} else {
			v.Files[name] = file
		}
	}
	c := copier{base: x, variant: v}
	c.folder(".", 0)
}

type copier struct {
	*base
	variant *Variant
	entries int
	size    int64
}

// folder copies a folder of the base. A symbolic link is copied as what it leads to, so that the
// variant is whole wherever it is put.
func (c *copier) folder(dir string, depth int) bool {
	entries, err := c.Dir.Join(dir).ReadDir()
	if err != nil {
		c.findings.Errorf(diag.Reference, c.at(), "the base cannot be copied: %v", err).WithFix("make the folder readable")
		return false
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if slices.Contains([]string{".git", ".svn", ".hg"}, entry.Name()) || c.variant.Files[name] != nil {
			continue
		}
		info, err := c.Dir.Join(name).Stat()
		if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			c.findings.Warnf(diag.Output, c.at(), "%s is not copied, as it is no file or folder that can be read", c.Dir.Join(name)).
				WithFix("mend it if it is a broken link, or else delete it")
			continue
		}
		if c.entries, c.size = c.entries+1, c.size+info.Size(); c.entries > maxBaseEntries || c.size > maxBaseBytes || depth > maxBaseDepth {
			c.findings.Errorf(diag.Limit, c.at(), "the base is past the limit of %d files, %d GiB or %d levels of folders, at %s",
				maxBaseEntries, maxBaseBytes>>30, maxBaseDepth, c.Dir.Join(name)).
				WithFix("use a copy with no compiler output in it, and no link that leads back up")
			return false
		}
		if info.IsDir() && !c.folder(name, depth+1) || !info.IsDir() && !c.file(name, info.Mode()) {
			return false
		}
	}
	return true
}

func (c *copier) file(name string, mode fs.FileMode) bool {
	original := c.Dir.Join(name)
	data, failure := readWhole(original)
	if failure != nil {
		c.findings.Errorf(failure.Rule, c.at(), "the base cannot be copied: %s", failure.Message).WithFix("make the file readable")
		return false
	}
	c.variant.add(name, data)
	c.variant.Files[name].Mode |= mode & 0o111
	c.variant.copies[name] = original
	return true
}

// readWhole reads a file that is only copied, and so may be larger than one that is parsed.
func readWhole(file source.Path) ([]byte, *diag.Finding) {
	name, onDisk := file.OnDisk()
	if !onDisk {
		return file.Bytes()
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, diag.Errorf(diag.Reference, file.Start(), "%v", err)
	}
	return data, nil
}
