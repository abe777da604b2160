package ignore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/tree/git"
)

// Stamp is the state of everything outside the work tree that the rules depend
// on. It is opaque, and never empty once Open has made it.
type Stamp string

// unsettled is the sum of files so young that their keys prove nothing.
const unsettled = "-"

// sources is a Stamp, parsed.
type sources struct {
	config, rules, index string // sums over the keys of files
	foldCase             bool   // core.ignoreCase
	excludesFile         string // core.excludesFile
	configFiles          []string
}

func (s sources) stamp() Stamp {
	fields := []string{s.config, s.rules, s.index, strconv.FormatBool(s.foldCase), s.excludesFile}
	return Stamp(strings.Join(append(fields, s.configFiles...), "\x00"))
}

func (s Stamp) parse() sources {
	f := strings.Split(string(s), "\x00")
	if len(f) < 5 {
		return sources{}
	}
	return sources{config: f[0], rules: f[1], index: f[2], foldCase: f[3] == "true", excludesFile: f[4], configFiles: f[5:]}
}

// watch brings old up to date. A change to git's configuration voids earlier
// answers only if it touches one of the two settings that bear on them.
func (r *Rules) watch(old sources, start time.Time) (sources, error) {
	if r.loc.GitDir == "" {
		return sources{rules: "none", index: "none"}, nil
	}
	now, setting := old, r.environment()
	now.config = sum(setting, old.configFiles, start)
	if now.config == unsettled || now.config != old.config {
		var err error
		if now, err = r.readConfig(); err != nil {
			return sources{}, err
		}
		now.config = sum(setting, now.configFiles, start)
	}
	now.rules = sum(fmt.Sprint(r.git != "", now.foldCase), r.excludeFiles(now), start)
	now.index = sum(fmt.Sprint(now.foldCase), []string{filepath.Join(r.loc.GitDir, "index")}, start)
	return now, nil
}

// environment is what decides which configuration git reads.
func (r *Rules) environment() string {
	parts := []string{r.git, r.loc.GitDir, homeDir(), os.Getenv("XDG_CONFIG_HOME")}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GIT_CONFIG_") {
			parts = append(parts, variable)
		}
	}
	slices.Sort(parts[4:])
	return strings.Join(parts, "\x00")
}

// excludeFiles lists the ignore files outside the tree, weakest first.
func (r *Rules) excludeFiles(s sources) []string {
	if r.loc.GitDir == "" {
		return nil
	}
	return []string{s.excludesFile, filepath.Join(r.loc.CommonDir, "info", "exclude")}
}

// sum changes whenever setting or one of the files does, or comes or goes.
func sum(setting string, files []string, start time.Time) string {
	data := []byte(setting)
	for _, path := range files {
		data = append(append(data, 0), path...)
		info, err := fsdir.Stat(path)
		if err != nil || info.Kind == fsdir.Other { // such as /dev/null
			continue
		}
		if !info.Key.Settled(start) {
			return unsettled
		}
		data = strconv.AppendInt(append(data, 0), info.Key.Changed, 16)
		data = strconv.AppendUint(append(data, 0), info.Key.Rest, 16)
	}
	return strconv.FormatUint(xxhash.Sum64(data), 16)
}

// readConfig finds the two settings, and every file that does or could set them.
func (r *Rules) readConfig() (sources, error) {
	s := sources{excludesFile: userFile("ignore")}
	if r.git == "" {
		return s, nil
	}
	out, err := git.Run(r.command("config", "--list", "--show-origin", "-z"))
	if err != nil {
		return s, err
	}
	s.configFiles = []string{
		filepath.Join(r.loc.CommonDir, "config"), filepath.Join(r.loc.GitDir, "config.worktree"),
		filepath.Join(homeDir(), ".gitconfig"), userFile("config"), os.Getenv("GIT_CONFIG_GLOBAL"),
		"/etc/gitconfig", filepath.Join(r.git, "..", "..", "etc", "gitconfig"), os.Getenv("GIT_CONFIG_SYSTEM"),
	}
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 2; fields = fields[2:] {
		origin, inFile := strings.CutPrefix(fields[0], "file:")
		if inFile {
			origin = expand(r.loc.Root, origin)
			s.configFiles = append(s.configFiles, origin)
		}
		key, value, hasValue := strings.Cut(fields[1], "\n")
		switch {
		case key == "core.excludesfile":
			s.excludesFile = expand(r.loc.Root, value)
		case key == "core.ignorecase":
			s.foldCase = !hasValue || !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
		case strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path"):
			s.configFiles = append(s.configFiles, expand(filepath.Dir(origin), value))
			if strings.HasPrefix(key, "includeif.onbranch:") {
				s.configFiles = append(s.configFiles, filepath.Join(r.loc.GitDir, "HEAD"), filepath.Join(r.loc.GitDir, "reftable", "tables.list"))
			}
		}
	}
	if strings.HasPrefix(filepath.ToSlash(s.excludesFile), "~") || strings.HasPrefix(s.excludesFile, "%(") {
		if out, err = git.Run(r.command("config", "--path", "-z", "core.excludesFile")); err != nil {
			return s, err
		}
		s.excludesFile = strings.TrimSuffix(string(out), "\x00")
	}
	slices.Sort(s.configFiles)
	s.configFiles = slices.Compact(s.configFiles)
	return s, nil
}

// expand resolves a path in git's configuration. It leaves the rare forms
// ~user and %(prefix) as they are.
func expand(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(homeDir(), rest)
	}
	if path == "" || filepath.IsAbs(path) || path[0] == '~' || strings.HasPrefix(path, "%(") {
		return path
	}
	return filepath.Join(dir, path)
}

func userFile(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return filepath.Join(homeDir(), ".config", "git", name)
}

// homeDir prefers HOME on Windows too, as git does.
func homeDir() string {
	if home := os.Getenv("HOME"); home != "" {
		return home
	}
	home, _ := os.UserHomeDir()
	return home
}
