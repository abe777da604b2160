package process

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
)

var (
	errNoCommand = errors.New("the command is empty")
	errNotFound  = errors.New("command not found")
)

// StartError says that a command never started.
type StartError struct {
	// Status is StatusNotFound or StatusNotExecutable.
	Status  int
	Program string
	Err     error
}

func (e *StartError) Error() string {
	if e.Program == "" {
		return e.Err.Error()
	}
	return e.Program + ": " + e.Err.Error()
}

func (e *StartError) Unwrap() error { return e.Err }

// LookPath returns the absolute path of the executable that Run would start
// for name in dir. As in a shell, a name with a separator and a relative entry
// of PATH are taken from dir. The error is a *StartError.
func LookPath(name, dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", &StartError{Status: StatusNotExecutable, Program: name, Err: err}
	}
	if name == "" {
		return "", &StartError{Status: StatusNotFound, Err: errNoCommand}
	}
	candidates := []string{name}
	if filepath.Base(name) == name {
		candidates = nil
		for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
			candidates = append(candidates, filepath.Join(entry, name))
		}
	}
	var refused error
	for _, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(dir, candidate)
		}
		path, err := exec.LookPath(candidate)
		if err == nil {
			return path, nil
		}
		switch info, err := os.Stat(candidate); {
		case err != nil || refused != nil:
		case !info.IsDir() && runtime.GOOS == "windows":
			refused = hint.Wrap(errors.New("is no program for Windows"), "put its interpreter in front, as in: sh "+name)
		case !info.IsDir():
			refused = hint.Wrap(fs.ErrPermission, "make it executable with: chmod +x "+candidate)
		case filepath.Base(name) != name:
			refused = errors.New("is a directory")
		}
	}
	if refused != nil {
		return "", &StartError{Status: StatusNotExecutable, Program: name, Err: refused}
	}
	return "", &StartError{Status: StatusNotFound, Program: name, Err: notFound(name, dir)}
}

func notFound(name, dir string) error {
	if strings.ContainsAny(name, " |&;") {
		return hint.Wrap(errNotFound, "give the program and each argument as separate words, or use: sh -c 'COMMAND'")
	}
	if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() && !filepath.IsAbs(name) {
		return hint.Wrap(errNotFound, "for the file in this directory, write ./"+name)
	}
	if variable, _, ok := strings.Cut(name, "="); ok && variable != "" {
		return hint.Wrap(errNotFound, "to set a variable, start the command with: env "+variable+"=…")
	}
	return hint.Wrap(errNotFound, "check its spelling, or install it where PATH leads")
}

func checkDir(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("its directory %s does not exist", dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("its directory %s is a file", dir)
	}
	return err
}

// explain turns the system's refusal to start an existing file into a
// StartError. "No such file" then speaks of the interpreter, which misleads.
func explain(name, path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return &StartError{Status: StatusNotExecutable, Program: name, Err: err}
	}
	line, _, _ := bytes.Cut(opening(path), []byte("\n"))
	if interpreter, ok := bytes.CutPrefix(line, []byte("#!")); ok {
		err = fmt.Errorf("its interpreter %q was not found", interpreter)
		if bytes.HasSuffix(interpreter, []byte("\r")) {
			err = hint.Wrap(err, "save the script with LF line ends, not CRLF")
		}
	}
	return &StartError{Status: StatusNotFound, Program: name, Err: err}
}

// opening returns the first bytes of a file, or none if it cannot be read.
func opening(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 256))
	return data
}
