// Command release builds bspgen's archives. Run it from the top of the repository:
//
//	go run ./internal/release -version v1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

var platforms = []string{"linux/amd64", "linux/arm64", "windows/amd64", "darwin/amd64", "darwin/arm64"}

// documents are shipped beside the program.
var documents = []string{"README.md", "LICENSE", "CHANGELOG.md", "docs/*.md", "docs/*.png", "examples/*/*.yaml", "examples/*/*/*"}

func main() {
	version := flag.String("version", "dev", "the version that the program reports")
	out := flag.String("o", "dist", "the `folder` for the archives")
	flag.Parse()
	if err := release(".", *out, *version); err != nil {
		log.Fatal(err)
	}
}

func release(repository, out, version string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		name := fmt.Sprintf("bspgen_%s_%s_%s", version, system, processor)
		files, err := gather(repository, name, version, system, processor)
		if err != nil {
			return err
		}
		var archive bytes.Buffer
		if system == "windows" {
			w := zip.NewWriter(&archive)
			name, err = name+".zip", errors.Join(w.AddFS(files), w.Close())
		} else {
			compressed := gzip.NewWriter(&archive)
			w := tar.NewWriter(compressed)
			name, err = name+".tar.gz", errors.Join(w.AddFS(files), w.Close(), compressed.Close())
		}
		if err := errors.Join(err, os.WriteFile(filepath.Join(out, name), archive.Bytes(), 0o644)); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// gather builds the program, and returns it with the documents in the folder top.
func gather(repository, top, version, system, processor string) (_ fs.FS, err error) {
	scratch, err := os.MkdirTemp("", "bspgen-release")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	program := "bspgen"
	if system == "windows" {
		program += ".exe"
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", filepath.Join(scratch, program), "./cmd/bspgen")
	build.Dir, build.Env = repository, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	files, now := fstest.MapFS{}, time.Now()
	add := func(dir, name string, mode fs.FileMode) error {
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[top+"/"+name] = &fstest.MapFile{Data: data, Mode: mode, ModTime: now}
		for folder := filepath.Dir(filepath.Join(top, name)); folder != "."; folder = filepath.Dir(folder) {
			files[filepath.ToSlash(folder)] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: now}
		}
		return err
	}
	err = add(scratch, program, 0o755)
	for _, pattern := range documents {
		names, _ := fs.Glob(os.DirFS(repository), pattern) // the patterns are well formed
		for _, name := range names {
			err = errors.Join(err, add(repository, name, 0o644))
		}
	}
	return files, err
}
