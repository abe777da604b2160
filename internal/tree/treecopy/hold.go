package treecopy

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/base/hint"
)

// Files maps each slash-separated path in a tree to the directory to take it
// from. The file lies at the same path below that directory.
type Files map[string]string

// placed is a file as Hold left it.
type placed struct {
	from string
	info fs.FileInfo
}

// Hold makes the copy hold exactly these files, beside what it was told to
// keep. Whatever a command wrote into it since is undone, so that no build
// output of one tree is taken for that of the next.
//
// Only files that differ are written. They get the present time, which makes
// build tools that go by times see the change.
func (c *Copy) Hold(ctx context.Context, files Files) error {
	dirs := directories(files)
	intact := map[string]bool{}
	if err := c.clean(".", files, dirs, intact); err != nil {
		return fmt.Errorf("tidy the copy of the work tree: %w", err)
	}
	missing := Files{}
	for name, from := range files {
		// Two sides of a change can have a file and a directory at one path.
		if !intact[name] && !dirs[name] && !c.Keeps(name) {
			missing[name] = from
		}
	}
	return c.place(ctx, missing)
}

// directories returns every directory on the way to one of the files.
func directories(files Files) map[string]bool {
	dirs := map[string]bool{}
	for name := range files {
		addParents(dirs, name)
	}
	return dirs
}

func addParents(dirs map[string]bool, name string) {
	for dir := path.Dir(name); dir != "." && !dirs[dir]; dir = path.Dir(dir) {
		dirs[dir] = true
	}
}

// clean removes from dir all but the wanted files that are still as they were
// placed, and notes those in intact.
func (c *Copy) clean(dir string, files Files, dirs, intact map[string]bool) error {
	entries, err := os.ReadDir(c.Path(dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case c.kept[name]:
		case entry.IsDir() && (dirs[name] || c.keepsBelow(name)):
			err = c.clean(name, files, dirs, intact)
		case !dirs[name] && c.placed[name].isStill(files[name], entry):
			intact[name] = true
		default:
			err = removeAll(c.Path(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p placed) isStill(from string, entry fs.DirEntry) bool {
	if p.info == nil || p.from != from {
		return false
	}
	now, err := entry.Info()
	return err == nil && now.ModTime().Equal(p.info.ModTime()) && now.Size() == p.info.Size() && now.Mode() == p.info.Mode()
}

// place writes files that are not in the copy, several directories at a time.
func (c *Copy) place(ctx context.Context, files Files) error {
	byDir := map[string][]string{}
	for name := range files {
		byDir[path.Dir(name)] = append(byDir[path.Dir(name)], name)
	}
	results := make(map[string][]fs.FileInfo, len(byDir))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for dir, names := range byDir {
		infos := make([]fs.FileInfo, len(names))
		results[dir] = infos
		group.Go(func() error {
			err := os.MkdirAll(c.Path(dir), 0o755)
			for i := 0; i < len(names) && err == nil; i++ {
				infos[i], err = c.placeOne(ctx, names[i], files[names[i]])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("copy the work tree: %w", err)
	}
	for dir, names := range byDir {
		for i, name := range names {
			c.placed[name] = placed{from: files[name], info: results[dir][i]}
		}
	}
	return nil
}

// placeOne returns nil for a file that has vanished, or is a socket or the like.
func (c *Copy) placeOne(ctx context.Context, name, from string) (fs.FileInfo, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	source, target := filepath.Join(from, filepath.FromSlash(name)), c.Path(name)
	info, err := os.Lstat(source)
	switch {
	case os.IsNotExist(err):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		err = copyFile(source, target, info.Mode().Perm())
	case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a junction on Windows is irregular
		err = c.copyLink(source, name)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return os.Lstat(target)
}

func copyFile(source, target string, mode fs.FileMode) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err := io.Copy(out, in); err != nil {
		_ = out.Close()
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	// The file system's own clock is coarse: a write just after this one could keep its time.
	now := time.Now()
	return os.Chtimes(target, now, now)
}

// copyLink makes a link into the work tree lead into the copy, so that nothing
// is read or written there. A link out of the work tree leads where it did.
func (c *Copy) copyLink(source, name string) error {
	target, err := os.Readlink(source)
	if err != nil {
		return err
	}
	leadsTo := target
	if !filepath.IsAbs(target) {
		leadsTo = filepath.Join(c.source, filepath.FromSlash(path.Dir(name)), target)
	}
	relative, inside := fsdir.Within(c.source, leadsTo)
	switch {
	case !inside:
		target = leadsTo
	case filepath.IsAbs(target):
		target = filepath.Join(c.Root, relative)
	}
	return symlink(target, c.Path(name))
}

func symlink(target, path string) error {
	err := os.Symlink(target, path)
	if err != nil && runtime.GOOS == "windows" {
		return hint.Wrap(err, "turn on Developer Mode, without which Windows lets only an administrator make links")
	}
	return err
}

// Path returns where a slash-separated path lies in the copy.
func (c *Copy) Path(name string) string { return filepath.Join(c.Root, filepath.FromSlash(name)) }
