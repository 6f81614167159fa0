package gitfs

import (
	"bytes"
	"io"
	"io/fs"
	"slices"
	"time"
)

// entry is a file or folder of the revision. It implements fs.FileInfo.
type entry struct {
	name, id string
	mode     fs.FileMode
	size     int64
	children []fs.DirEntry
	onDisk   bool
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return e.size }
func (e *entry) Mode() fs.FileMode  { return e.mode | 0o444 }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }

// file is an open entry. Its content is fetched when it is first read.
type file struct {
	entry   *entry
	tree    *tree
	content io.Reader
	unread  []fs.DirEntry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(buffer []byte) (int, error) {
	if f.content == nil {
		data, err := f.tree.git("cat-file", "blob", f.entry.id)
		if err != nil {
			return 0, err
		}
		f.content = bytes.NewReader(data)
	}
	return f.content.Read(buffer)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	entries := slices.Clone(f.unread[:n])
	f.unread = f.unread[n:]
	return entries, nil
}
