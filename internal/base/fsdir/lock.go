package fsdir

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"github.com/claimpin/claimpin/internal/base/digest"
)

// NewLock returns a lock, not yet taken, for a directory. It adds no file to
// that directory, so nothing new shows in git status.
//
// The directory itself is the lock. Windows cannot lock one, so there it is an
// empty file in the temporary directory, which the processes must share.
func NewLock(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	name := "claimpin-" + digest.Short(strings.ToLower(Resolve(dir))) + ".lock"
	return flock.New(filepath.Join(os.TempDir(), name))
}
