//go:build unix

package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/claimpin/claimpin/internal/model/config"
)

// TestConfigExamples runs every check that the manual shows, on a project whose
// tests pass, and wants it verified. Go is the real program. Any other is a
// stand-in that writes the check's outputs.
func TestConfigExamples(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	dir, block := t.TempDir(), regexp.MustCompile("(?s)```toml\r?\n(.*?)```")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for i, match := range block.FindAllStringSubmatch(string(text), -1) {
			if !strings.Contains(match[1], "[checks.") {
				continue
			}
			parsed, err := config.Parse(page, []byte(match[1]))
			if err != nil {
				t.Fatal(err)
			}
			name := fmt.Sprint(strings.TrimSuffix(filepath.Base(page), ".md"), "-", i+1, ".txtar")
			if err := os.WriteFile(filepath.Join(dir, name), []byte(exampleStory(match[1], parsed)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: storyCommands, Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "HOME="+env.WorkDir, "GOCACHE="+strings.TrimSpace(string(goCache)), "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
			"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
		env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":"+env.Getenv("PATH"))
		return nil
	}})
}

func exampleStory(example string, parsed *config.Config) string {
	files := map[string]string{
		"repo/claimpin.toml": example,
		"repo/go.mod":        "module example.com/shop\n\ngo 1.24\n",
		"repo/main.go":       "package main\n\nfunc main() {}\n",
		"repo/main_test.go":  "package main\n\nimport \"testing\"\n\nfunc TestShop(t *testing.T) {}\n",
	}
	var runs []string
	for _, name := range slices.Sorted(maps.Keys(parsed.Checks)) {
		addExampleCheck(files, parsed.Checks[name])
		runs = append(runs, "exec claimpin run "+name, "says "+name+" verified")
	}
	var setUp, archive []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(files[name], "#!") {
			setUp = append(setUp, "chmod 755 "+name)
		}
		archive = append(archive, "-- "+name+" --", strings.TrimSuffix(files[name], "\n"))
	}
	return strings.Join(slices.Concat(setUp, []string{"fixture"}, runs, archive), "\n") + "\n"
}

// addExampleCheck adds the files that a check names, and stand-ins for its programs.
func addExampleCheck(files map[string]string, check config.Check) {
	literal := strings.NewReplacer("**", "any", "*", "any").Replace
	files[path.Join("repo", check.Dir, "present.txt")] = ""
	for _, input := range check.Inputs {
		file := path.Join("repo", literal(input))
		if path.Ext(file) == "" {
			file += "/present.txt"
		}
		if _, exists := files[file]; !exists && path.Ext(file) == ".go" {
			files[file] = "package main\n"
		} else if !exists {
			files[file] = ""
		}
	}
	// A stand-in serves every check that starts it, and tells them apart by their arguments.
	words := append(strings.Fields(check.Script), check.Argv...)
	writes := "echo '1..1'; echo 'ok 1 - adds'"
	for _, output := range append(slices.Clone(check.Artifacts), check.Report) {
		if output != "" {
			file := "$WORK/repo/" + literal(output)
			writes += fmt.Sprintf(`; mkdir -p "%s"; echo '<testsuite><testcase name="adds"/></testsuite>' >"%s"`, path.Dir(file), file)
		}
	}
	for _, word := range words {
		if words[0] == "go" && strings.HasPrefix(word, "./cmd/") {
			files[path.Join("repo", check.Dir, word, "main.go")] = files["repo/main.go"]
		}
	}
	addStandIn(files, check.Dir, words, writes)
	for _, tool := range check.Tools {
		addStandIn(files, check.Dir, strings.Fields(tool), "echo 1.0")
	}
}

func addStandIn(files map[string]string, dir string, words []string, action string) {
	program := path.Join("bin", words[0])
	switch {
	case words[0] == "go":
		return
	case strings.Contains(words[0], "/"):
		program = path.Join("repo", dir, words[0])
	}
	if files[program] == "" {
		files[program] = "#!/bin/sh\n"
	}
	first := strings.Join(words[1:min(len(words), 3)], " ")
	files[program] += fmt.Sprintf("case \"$*\" in '%s'*) %s ;; esac\n", strings.ReplaceAll(first, "'", ""), action)
}
