//go:build linux && (amd64 || arm64)

package fsdir

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These four calls are nearly all that a scan of an unchanged tree does. They
// skip the copy of the name and the scheduler's bookkeeping, which together
// cost a good part of what the kernel takes to answer from its caches.

func lstatat(dir int, nameNUL string, st *unix.Stat_t) error {
	for {
		_, _, errno := syscall.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(dir), uintptr(unsafe.Pointer(unsafe.StringData(nameNUL))),
			uintptr(unsafe.Pointer(st)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
		if errno != unix.EINTR {
			return asError(errno)
		}
	}
}

func openDirectory(dir int, nameNUL string) (int, error) {
	for {
		fd, _, errno := syscall.RawSyscall6(unix.SYS_OPENAT, uintptr(dir), uintptr(unsafe.Pointer(unsafe.StringData(nameNUL))),
			unix.O_RDONLY|unix.O_CLOEXEC|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0, 0, 0)
		if errno != unix.EINTR {
			return int(fd), asError(errno)
		}
	}
}

func statDirectory(fd int, st *unix.Stat_t) error {
	for {
		_, _, errno := syscall.RawSyscall(unix.SYS_FSTAT, uintptr(fd), uintptr(unsafe.Pointer(st)), 0)
		if errno != unix.EINTR {
			return asError(errno)
		}
	}
}

func closeDirectory(fd int) { _, _, _ = syscall.RawSyscall(unix.SYS_CLOSE, uintptr(fd), 0, 0) }

func asError(errno syscall.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}
