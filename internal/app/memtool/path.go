package memtool

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"
)

const (
	// mount is where the model believes the directory to be.
	mount       = "/memories"
	maxPathSize = 1024
	maxDepth    = 32
)

// location is a clean, slash-separated path inside the directory. Links are
// not its concern: os.Root refuses those that lead out.
type location string

// top is the directory itself.
const top location = "."

// String is the path as the model knows it.
func (l location) String() string { return path.Join(mount, string(l)) }

func (l location) native() string { return filepath.FromSlash(string(l)) }

func (l location) parent() location { return location(path.Dir(string(l))) }

// parsePath checks the value of the named parameter.
func parsePath(parameter, given string) (location, error) {
	rest, inside := strings.CutPrefix(given, mount)
	switch {
	case given == "":
		return "", fmt.Errorf("the parameter %s is missing", parameter)
	case len(given) > maxPathSize || strings.Count(rest, "/") > maxDepth:
		return "", fmt.Errorf("%s is over the limit of %d bytes or %d levels", parameter, maxPathSize, maxDepth)
	case !inside || rest != "" && rest[0] != '/':
		return "", fmt.Errorf("the path %q is outside %s: every path must start with %s/", given, mount, mount)
	case !utf8.ValidString(rest) || strings.ContainsFunc(rest, unicode.IsControl):
		return "", fmt.Errorf("the path %q holds a control character", given)
	case mayEscape(rest):
		return "", fmt.Errorf("the path %q could lead outside %s: write it without \"..\", backslashes or encoded separators", given, mount)
	}
	return location(path.Clean("./" + rest)), nil
}

// mayEscape reports whether a path has a ".." or a disguised separator, in any
// spelling. No such spelling is decoded here, but another program that handles
// the name later might do so.
func mayEscape(name string) bool {
	separators := strings.Count(name, "/")
	plain := strings.NewReplacer("．", ".", "․", ".", "‥", "..", "／", "/", "∕", "/", "＼", `\`, "%u002e", ".", "%c0%ae", ".", "%c0%af", "/")
	for previous := ""; name != previous; {
		previous = name
		name = unescape(plain.Replace(strings.ToLower(name)))
	}
	for part := range strings.SplitSeq(name, "/") {
		if strings.TrimSpace(part) == ".." {
			return true
		}
	}
	return strings.ContainsAny(name, "\\\x00") || strings.Count(name, "/") != separators
}

// unescape decodes each percent escape, and leaves a stray "%" as it is.
func unescape(name string) string {
	parts := strings.Split(name, "%")
	for i := 1; i < len(parts); i++ {
		parts[i] = "%" + parts[i]
		if decoded, err := url.PathUnescape(parts[i]); err == nil {
			parts[i] = decoded
		}
	}
	return strings.Join(parts, "")
}

// describe words a file system's error for the model.
func describe(at location, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the path %s does not exist: view %s to see what does", at, mount)
	case errors.Is(err, syscall.ENOTDIR), errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s: a part of the path is a file, not a directory", at)
	}
	for {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
			err = cause.Err
		} else {
			return fmt.Errorf("%s: %w", at, err)
		}
	}
}
