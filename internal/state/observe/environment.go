package observe

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/base/fsdir"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/run/checkrun"
	"github.com/claimpin/claimpin/internal/run/process"
	"github.com/claimpin/claimpin/internal/state/keys"
	"github.com/claimpin/claimpin/internal/state/store"
)

const (
	executablesCache = "executables"
	maxExecutables   = 100
	probesDir        = "probes"
)

// Variable reports whether a pinned environment variable still has its value.
func (p *Present) Variable(v evidence.Variable) (holds, known bool) {
	key, _ := p.Project.Key() // Judge has reported any error
	if key == nil {
		return v.Holds(nil)
	}
	return v.Holds(key)
}

// probe is a command whose output stands for a tool's version.
type probe struct{ dir, command string }

// Tool runs a probe, if this machine has run it before or the caller trusts it.
func (p *Present) Tool(dir, command string, ranHere bool) (evidence.Tool, error) {
	if !ranHere && !p.probeAllowed(probe{dir, command}) {
		if !p.Options.Trust {
			return evidence.Tool{}, judge.ErrUntrustedProbe
		}
		p.AllowProbe(dir, command)
	}
	return p.tools.Get(probe{dir, command}, func(probe) (evidence.Tool, error) {
		return evidence.Probe(p.ctx, p.Project.InTree(dir), command)
	})
}

// AllowProbe lets this machine run a probe from now on. If that cannot be
// stored, the user is only asked to trust the probe again.
func (p *Present) AllowProbe(dir, command string) {
	key, err := p.Project.EnsureKey()
	if allowed := (probe{dir, command}); err == nil && !p.probeAllowed(allowed) {
		_ = p.Project.Store.Write(allowed.marker(key), nil)
	}
}

func (p *Present) probeAllowed(asked probe) bool {
	key, _ := p.Project.Key()
	home := p.Project.Store.Home()
	if key == nil || home == "" {
		return false
	}
	_, err := fsdir.Stat(filepath.Join(home, filepath.FromSlash(asked.marker(key))))
	return err == nil
}

// marker names the file in the store that allows the probe. Only this machine's
// key can compute the name.
func (p probe) marker(key *keys.Machine) string {
	return probesDir + "/" + key.MAC([]byte(strings.Join([]string{"probe", p.dir, p.command}, "\x00")))
}

// Executable hashes a program, or fails with fs.ErrNotExist.
func (p *Present) Executable(path string) (gitstate.Digest, error) {
	return p.executables.Get(path, p.hashExecutable)
}

// Program says which program a command would start now, if any, and whether
// that is the one at ran. Two virtual environments link to one interpreter and
// still differ, so only the links to a program's directory are followed.
func (p *Present) Program(d evidence.Definition, ran string) (path string, same bool) {
	path, err := checkrun.Program(d.Command, d.Shell, p.Project.InTree(d.Dir))
	if err != nil {
		return "", false
	}
	// For a script whose first word is not found, Program names the shell.
	if name := filepath.Base(path); d.Shell && name != filepath.Base(ran) && name == filepath.Base(process.Shell("")[0]) {
		return "", false
	}
	if !filepath.IsAbs(ran) {
		ran = p.Project.InTree(ran)
	}
	return path, path == ran || filepath.Base(path) == filepath.Base(ran) && fsdir.Resolve(filepath.Dir(path)) == fsdir.Resolve(filepath.Dir(ran))
}

type hashed struct {
	Stamp  fsdir.Key
	Digest gitstate.Digest
}

// hashExecutable caches its results in the store, since a compiler or a runtime
// is larger than most work trees' edits.
func (p *Present) hashExecutable(path string) (gitstate.Digest, error) {
	if !filepath.IsAbs(path) {
		path = p.Project.InTree(path)
	}
	at := time.Now()
	info, err := fsdir.Stat(path)
	if err != nil {
		return "", err
	}
	known := store.ReadCache[map[string]hashed](p.Project.Store, executablesCache)
	if h, ok := known[path]; ok && h.Stamp == info.Key {
		return h.Digest, nil
	}
	digest, err := evidence.HashExecutable(path)
	if err == nil && info.Key.Settled(at) {
		if len(known) == 0 || len(known) > maxExecutables {
			known = map[string]hashed{}
		}
		known[path] = hashed{info.Key, digest}
		store.WriteCache(p.Project.Store, executablesCache, known)
	}
	return digest, err
}
