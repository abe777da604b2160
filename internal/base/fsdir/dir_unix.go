//go:build unix

package fsdir

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Dir is an open directory. It is safe for concurrent use.
type Dir struct{ fd int }

// Open opens the directory at path, which may be a symlink.
func Open(path string) (Dir, error) {
	fd, err := openat(unix.AT_FDCWD, path, unix.O_DIRECTORY)
	return Dir{fd}, err
}

// Sub opens a directory in d. The name ends in a NUL, as in Lstat.
func (d Dir) Sub(nameNUL string) (Dir, error) {
	fd, err := openDirectory(d.fd, nameNUL)
	return Dir{fd}, err
}

// Close releases the handle.
func (d Dir) Close() { closeDirectory(d.fd) }

// Stat describes d itself.
func (d Dir) Stat() (Info, error) {
	var st unix.Stat_t
	err := statDirectory(d.fd, &st)
	return describe(&st), err
}

// Lstat describes an entry of d. The name ends in a NUL, so that it can go to
// the kernel without a copy.
func (d Dir) Lstat(nameNUL string) (Info, error) {
	var st unix.Stat_t
	err := lstatat(d.fd, nameNUL, &st)
	return describe(&st), err
}

// Stat describes the file at path, following symlinks.
func Stat(path string) (Info, error) {
	var st unix.Stat_t
	err := retry(func() error { return unix.Stat(path, &st) })
	return describe(&st), err
}

// Identity tells the directory at path from a copy that took its place.
func Identity(path string) uint64 {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return 0
	}
	return st.Ino
}

// List returns the entries of d, which lies at path, in no order.
func (d Dir) List(path string) ([]Name, error) {
	fd, err := openat(d.fd, ".", unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), path)
	defer file.Close()
	entries, err := file.ReadDir(-1)
	return names(entries), err
}

// Readlink returns the text of the symlink at a path below d.
func (d Dir) Readlink(path string, buf []byte) ([]byte, error) {
	n, err := unix.Readlinkat(d.fd, path, buf)
	return buf[:max(n, 0)], err
}

// Read passes the regular file at a path below d to use, a buffer at a time.
func (d Dir) Read(path string, buf []byte, use func([]byte) error) error {
	fd, err := openat(d.fd, path, unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var st unix.Stat_t
	if err := retry(func() error { return unix.Fstat(fd, &st) }); err != nil {
		return err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return ErrNotRegular
	}
	for {
		n, err := unix.Read(fd, buf)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || n == 0 {
			return err
		}
		if err := use(buf[:n]); err != nil {
			return err
		}
	}
}

func openat(dir int, path string, flags int) (fd int, err error) {
	err = retry(func() error {
		fd, err = unix.Openat(dir, path, flags|unix.O_RDONLY|unix.O_CLOEXEC, 0)
		return err
	})
	return fd, err
}

// retry repeats a call that a signal interrupted, as network file systems allow.
func retry(call func() error) error {
	for {
		if err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func describe(st *unix.Stat_t) Info {
	mode := uint32(st.Mode) //nolint:unconvert // 16 bits on macOS
	info := Info{Key: newKey(st.Ctim.Nano(), st.Mtim.Nano(), st.Size, st.Ino, mode), Size: st.Size}
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Kind, info.ReadOnly = File, mode&0o222 == 0
		if mode&unix.S_IXUSR != 0 {
			info.Kind = Executable
		}
	case unix.S_IFCHR:
		info.Device = true
	case unix.S_IFLNK:
		info.Kind = Symlink
	case unix.S_IFDIR:
		info.Kind = Directory
	}
	return info
}
