package story

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// environment returns the user's variables, less those that would tie the story
// to the user's own repository, records or CI job.
func environment(home, bin string) ([]string, error) {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"CLAIMPIN_", "GIT_", "GITHUB_", "GITLAB_", "CI_", "CI=", "XDG_"}, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
	// Go keeps its caches under the real home; without them "go test" would
	// first compile the standard library.
	output, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	var goEnv map[string]string
	if err == nil {
		err = json.Unmarshal(output, &goEnv)
	}
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	path := []string{bin, filepath.Join(goEnv["GOROOT"], "bin"), os.Getenv("PATH")}
	return append(env,
		"PATH="+strings.Join(path, string(os.PathListSeparator)),
		"HOME="+home, "USERPROFILE="+home, "APPDATA="+home,
		"GOCACHE="+goEnv["GOCACHE"], "GOMODCACHE="+goEnv["GOMODCACHE"], "GOFLAGS=", "GOWORK=off", "GOTOOLCHAIN=local",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Example", "GIT_AUTHOR_EMAIL=example@example.com",
		"GIT_COMMITTER_NAME=Example", "GIT_COMMITTER_EMAIL=example@example.com",
	), nil
}
