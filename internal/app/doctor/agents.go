package doctor

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/claimpin/claimpin/gitstate"
	"github.com/claimpin/claimpin/internal/app/setup"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/base/sandbox"
	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/inputs"
	"github.com/claimpin/claimpin/internal/state/observe"
)

// maxHidden is how many hidden files a finding names.
const maxHidden = 5

func (e *examination) places() setup.Places {
	home, _ := os.UserHomeDir() // Without one, only the project's settings count.
	return setup.Places{Root: e.project.Tree.Root, Dir: e.project.Dir, Home: home, CodexHome: os.Getenv("CODEX_HOME")}
}

func (e *examination) hooks() {
	var absent []string
	for _, f := range setup.Inspect(e.places()) {
		switch f.State {
		case setup.NotInstalled:
			absent = append(absent, string(f.Host))
		case setup.Working:
			e.add(Hooks, OK, f.Fix, "%s: %s", f.Host, f.Detail)
		case setup.Broken:
			e.add(Hooks, Problem, f.Fix, "%s: %s", f.Host, f.Detail)
		default:
			e.add(Hooks, Warning, f.Fix, "%s: %s", f.Host, f.Detail)
		}
	}
	if len(absent) > 0 {
		e.add(Hooks, OK, "", "not installed for %s; `claimpin init --agent HOST` does that", strings.Join(absent, ", "))
	}
}

// sandboxes warns of what an agent's sandbox keeps from the checks. Inside one
// it goes by what it meets, and outside by the agents' settings.
func (e *examination) sandboxes(ctx context.Context) {
	cache := e.goCache()
	if cache != "" && sandbox.ReadOnly(cache) {
		e.warnOfGoCache(sandbox.Suspect(), cache)
	}
	if sandbox.Detect() != "" {
		e.hiddenInputsHere(ctx)
		return
	}
	for _, box := range setup.Sandboxes(e.places()) {
		if cache != "" && !box.AllowsWriting(cache) && !sandbox.ReadOnly(cache) {
			e.warnOfGoCache(box.Name, cache)
		}
		if key, _ := e.project.Key(); key != nil && box.HiddenBy(key.Path()) != "" {
			e.add(Sandbox, Warning, "take that rule out", "%s may hide the key from claimpin, because of %s", box.Name.Settings().Title, box.HiddenBy(key.Path()))
		}
		if box.Name == sandbox.Claude {
			e.hiddenInputs(ctx, box)
		}
	}
}

// goCache returns Go's build cache, or "" unless this is a Go project and the
// cache lies outside it.
func (e *examination) goCache() string {
	if _, err := os.Stat(filepath.Join(e.project.Tree.Root, "go.mod")); err != nil {
		return ""
	}
	cache := os.Getenv("GOCACHE")
	if user, err := os.UserCacheDir(); cache == "" && err == nil {
		cache = filepath.Join(user, "go-build")
	}
	if inside, err := filepath.Rel(e.project.Tree.Root, cache); err != nil || filepath.IsLocal(inside) {
		return ""
	}
	return cache
}

func (e *examination) warnOfGoCache(name sandbox.Name, cache string) {
	settings := name.Settings()
	e.add(Sandbox, Warning, "add it to "+settings.Writing, "%s keeps Go from writing its cache, %s, so Go checks cannot build there", settings.Title, cache)
}

// hiddenInputs names the inputs that the sandbox's settings hide.
func (e *examination) hiddenInputs(ctx context.Context, box setup.Sandbox) {
	byRule := map[string][]string{}
	for _, manifest := range e.checkInputs(ctx) {
		for file := range manifest.Files() {
			if rule := box.HiddenBy(filepath.Join(e.project.Tree.Root, file.Path)); rule != "" {
				byRule[rule] = append(byRule[rule], file.Path)
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		e.warnOfHidden(box.Name, byRule[rule], rule)
	}
}

// hiddenInputsHere names the inputs that this process cannot see.
func (e *examination) hiddenInputsHere(ctx context.Context) {
	var hidden []string
	for _, manifest := range e.checkInputs(ctx) {
		for _, file := range manifest.Unreadable() {
			if errors.Is(file.Err, sandbox.ErrHidden) {
				hidden = append(hidden, file.Path)
			}
		}
	}
	if len(hidden) > 0 {
		e.warnOfHidden(sandbox.Detect(), hidden, sandbox.Detect().Settings().Hiding)
	}
}

func (e *examination) warnOfHidden(name sandbox.Name, files []string, cause string) {
	e.add(Sandbox, Warning, "if no check needs them, list them under exclude in "+config.FileName+"; else take that rule out",
		"%s hides the inputs %s, so no run in it can verify; the cause is %s",
		name.Settings().Title, plain.Some(list.Distinct(files), maxHidden), cause)
}

// checkInputs returns the inputs of each configured check or, without any, those
// of a check that names none. It returns nothing where git's finding says why.
func (e *examination) checkInputs(ctx context.Context) []*gitstate.Manifest {
	snapshot, err := observe.Now(ctx, e.project, observe.Options{}).Snapshot()
	if err != nil {
		return nil
	}
	checks := slices.Collect(maps.Values(e.project.Config.Checks))
	if len(checks) == 0 {
		checks = []config.Check{{}}
	}
	var manifests []*gitstate.Manifest
	for _, check := range checks {
		if manifest, err := snapshot.Select(inputs.Of(e.project.Config, check.Definition())); err == nil {
			manifests = append(manifests, manifest)
		}
	}
	return manifests
}
