package atomicfile

import (
	"errors"
	"io/fs"
	"runtime"
	"syscall"
	"time"
)

const (
	// busyWait is how long a rename on Windows waits for a file to be closed.
	busyWait = 2 * time.Second
	// errSharingViolation is ERROR_SHARING_VIOLATION of Windows.
	errSharingViolation = syscall.Errno(32)
)

// rename replaces one file by another. Windows refuses that while a program has
// either of them open, as another claimpin or a virus scanner briefly does.
func rename(in files, from, to string) error {
	deadline := time.Now().Add(busyWait)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := in.Rename(from, to)
		if !mayBeOpenElsewhere(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

func mayBeOpenElsewhere(err error) bool {
	return runtime.GOOS == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, errSharingViolation))
}
