// Package installed looks at the dependencies that are installed for a project:
// whether they match its lock file, and whether they lead to another checkout.
// It reads files and starts no program.
package installed

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/claimpin/claimpin/internal/base/limit"
)

// maxFileSize bounds a lock file or marker that is read.
const maxFileSize = 64 << 20

// Dir returns the directory of installed dependencies that a path lies in, or "".
func Dir(name string) string {
	names := strings.Split(name, "/")
	at := slices.IndexFunc(names, func(name string) bool { return name == "node_modules" || name == ".venv" || name == "venv" })
	return path.Join(names[:at+1]...)
}

// DiffersFromLock reports whether dir, a result of Dir, is known to hold other
// packages than the lock file beside it asks for. It can tell for npm, pnpm, uv,
// Poetry and PDM.
func DiffersFromLock(project fs.FS, dir string) bool {
	lock := func(name string) []byte { return read(project, path.Join(path.Dir(dir), name)) }
	if path.Base(dir) != "node_modules" {
		return slices.ContainsFunc([]string{"uv.lock", "poetry.lock", "pdm.lock"}, func(name string) bool { return pythonDiffers(project, dir, lock(name)) })
	}
	// pnpm keeps a copy of the lock file that it installed from.
	if copied := read(project, dir+"/.pnpm/lock.yaml"); copied != nil {
		return !bytes.Equal(copied, bytes.ReplaceAll(lock("pnpm-lock.yaml"), []byte("\r\n"), []byte("\n")))
	}
	return npmDiffers(read(project, dir+"/.package-lock.json"), lock("package-lock.json"))
}

// read returns nil for a file that is absent, unreadable or too large.
func read(project fs.FS, name string) []byte {
	data, _ := limit.ReadFS(project, name, maxFileSize)
	return data
}

type npmLock struct {
	Packages map[string]struct{ Version, Integrity string }
}

// npmDiffers lets packages be missing, as those for other platforms are.
func npmDiffers(marker, lock []byte) bool {
	var have, want npmLock
	if json.Unmarshal(marker, &have) != nil {
		return false
	}
	_ = json.Unmarshal(lock, &want) // without a lock file, nothing says what was installed
	for name, installed := range have.Packages {
		if installed != want.Packages[name] {
			return true
		}
	}
	return false
}

// pythonDiffers lets further packages be installed, as pip itself is.
func pythonDiffers(project fs.FS, venv string, lock []byte) bool {
	var want struct {
		Package []struct{ Name, Version string }
	}
	if toml.Unmarshal(lock, &want) != nil {
		return false
	}
	normal := func(name string) string {
		return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
	}
	versions := map[string][]string{}
	for _, locked := range want.Package {
		if locked.Version != "" {
			versions[normal(locked.Name)] = append(versions[normal(locked.Name)], locked.Version)
		}
	}
	return slices.ContainsFunc(inSitePackages(project, venv, "*.dist-info"), func(info string) bool {
		name, version, _ := strings.Cut(strings.TrimSuffix(path.Base(info), ".dist-info"), "-")
		locked := versions[normal(name)]
		return len(locked) > 0 && !slices.Contains(locked, version)
	})
}

// inSitePackages finds names in the package directories of a Python installation.
func inSitePackages(files fs.FS, prefix, pattern string) []string {
	unix, _ := fs.Glob(files, path.Join(prefix, "lib/*/*-packages", pattern))
	windows, _ := fs.Glob(files, path.Join(prefix, "Lib/site-packages", pattern))
	return append(unix, windows...)
}
