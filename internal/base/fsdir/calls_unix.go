//go:build unix && !(linux && (amd64 || arm64))

package fsdir

import "golang.org/x/sys/unix"

func lstatat(dir int, nameNUL string, st *unix.Stat_t) error {
	return retry(func() error { return unix.Fstatat(dir, nameNUL[:len(nameNUL)-1], st, unix.AT_SYMLINK_NOFOLLOW) })
}

func openDirectory(dir int, nameNUL string) (int, error) {
	return openat(dir, nameNUL[:len(nameNUL)-1], unix.O_DIRECTORY|unix.O_NOFOLLOW)
}

func statDirectory(fd int, st *unix.Stat_t) error {
	return retry(func() error { return unix.Fstat(fd, st) })
}

func closeDirectory(fd int) { _ = unix.Close(fd) }
