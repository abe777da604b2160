package detect

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

type packageJSON struct {
	Scripts        map[string]string `json:"scripts"`
	PackageManager string            `json:"packageManager"`
}

func (t *Tree) packageJSON(dir string) (pkg packageJSON) {
	_ = json.Unmarshal([]byte(t.text(dir, "package.json")), &pkg) // a field of another type leaves the rest filled
	return pkg
}

func detectNode(t *Tree, dir string) (Check, bool) {
	scripts := t.packageJSON(dir).Scripts
	script, flags, ok := testScript(scripts)
	if !ok {
		return Check{}, false
	}
	manager := t.packageManager(dir)
	words := []string{manager, "run", script}
	if script == "test" && manager != "bun" { // bun test is Bun's own runner
		words = []string{manager, script}
	}
	if flags != "" {
		if manager == "npm" {
			words = append(words, "--")
		}
		words = append(words, flags)
	}
	check := Check{Source: path.Join(dir, "package.json"), Command: strings.Join(words, " "), Required: true}
	if strings.Contains(t.text(dir, "package.json"), `ependencies"`) {
		check.outputs = []string{"**/node_modules/.cache/**", "**/node_modules/.vite*/**"}
	}
	if slices.ContainsFunc([]string{"coverage", "nyc", "c8 "}, func(s string) bool { return strings.Contains(scripts[script], s) }) {
		check.outputs = append(check.outputs, path.Join(dir, "coverage/**"), path.Join(dir, ".nyc_output/**"))
	}
	return check, true
}

// testScript picks a script that runs the tests once, with the flag that stops
// it from watching for edits where it otherwise would.
func testScript(scripts map[string]string) (name, flags string, ok bool) {
	for _, name := range []string{"test", "test:ci", "test:run", "test:unit"} {
		body := scripts[name]
		words := strings.Fields(body[strings.LastIndexAny(body, "&|;")+1:])
		has := func(wanted ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
		}
		switch {
		case len(words) == 0 || strings.Contains(body, "no test specified"):
		case has("jest") && has("--watch", "--watchAll"):
			if scripts["test:ci"] == "" {
				return name, "--watch=false --watchAll=false", true
			}
		case has("--watch", "--watchAll", "watch"):
		case has("vitest") && !has("run", "--run"):
			return name, "--run", true
		case has("react-scripts", "craco", "react-app-rewired") && !has("--watchAll=false"):
			return name, "--watchAll=false", true
		case has("ng") && !has("--watch=false", "--no-watch"):
			return name, "--watch=false", true
		default:
			return name, "", true
		}
	}
	return "", "", false
}

// packageManager goes by the nearest declaration or lock file, since a
// workspace keeps them at its top.
func (t *Tree) packageManager(dir string) string {
	byLock := map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun", "package-lock.json": "npm"}
	for ; ; dir = path.Dir(dir) {
		declared, _, _ := strings.Cut(t.packageJSON(dir).PackageManager, "@")
		if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, declared) {
			return declared
		}
		lock := t.first(dir, "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json")
		if lock != "" || dir == "." {
			return cmp.Or(byLock[path.Base(lock)], "npm")
		}
	}
}
