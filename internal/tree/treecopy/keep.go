package treecopy

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Keep makes Hold leave a path alone, with all below it.
func (c *Copy) Keep(name string) { c.kept[name] = true }

// Keeps reports whether Hold leaves a path alone.
func (c *Copy) Keeps(name string) bool {
	for ; len(c.kept) > 0 && name != "."; name = path.Dir(name) {
		if c.kept[name] {
			return true
		}
	}
	return false
}

func (c *Copy) keepsBelow(dir string) bool {
	for name := range c.kept {
		if strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}

// CopyOnce copies a directory of the work tree, and keeps it from then on. It
// leaves out the entries of that directory which skip names. Call it before Hold.
func (c *Copy) CopyOnce(ctx context.Context, dir string, skip ...string) error {
	files := Files{}
	err := fs.WalkDir(os.DirFS(c.source), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			files[name] = c.source
		case path.Dir(name) == dir && slices.Contains(skip, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.Keep(dir)
	return c.place(ctx, files)
}

// Link makes a path of the copy lead to the same path in the work tree, and
// keeps it. It is for what cannot be moved, and is only read. Call it before Hold.
func (c *Copy) Link(name string) error {
	c.Keep(name)
	if err := os.MkdirAll(filepath.Dir(c.Path(name)), 0o755); err != nil {
		return err
	}
	return symlink(filepath.Join(c.source, filepath.FromSlash(name)), c.Path(name))
}
