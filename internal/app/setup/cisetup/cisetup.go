// Package cisetup generates the CI job that runs the gate.
//
// The job lists no signers and reruns the checks itself. It covers merge
// queues, and passes --accept-policy and --reviewed only when a person says so.
// It never builds claimpin from files that the change under judgement could have edited.
package cisetup

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/claimpin/claimpin/internal/base/hint"
)

const (
	// policyLabel lets a change bring its own policy.
	policyLabel = "claimpin-accept-policy"
	// reviewLabel passes, on GitHub, what waits for a reviewer.
	reviewLabel = "claimpin-reviewed"
)

const (
	githubFile = ".github/workflows/claimpin.yml"
	gitlabFile = ".gitlab-ci.yml"
	// gitlabInclude takes the job where the project has a pipeline already.
	gitlabInclude = ".gitlab/claimpin.yml"
)

//go:embed templates
var templates embed.FS

// Files returns the set-up for host, "github" or "gitlab", by path from the
// root. from says where CI gets claimpin: a git URL or OWNER/REPO, each with
// @REF, or a path from the root to its source or its binary.
func Files(host, from string) (map[string][]byte, error) {
	name, known := map[string]string{"github": githubFile, "gitlab": gitlabFile}[host]
	if !known {
		return nil, hint.Wrap(fmt.Errorf("unknown CI host %q", host), "use --ci github or --ci gitlab")
	}
	s, err := parseSource(from)
	if err != nil {
		return nil, err
	}
	if host == "github" && strings.Count(s.Project, "/") > 1 {
		return nil, hint.Wrap(fmt.Errorf("--from: %s is not OWNER/REPO", s.Project), sourceForms)
	}
	content, err := expand(host, host+".yml.tmpl", s)
	if err != nil {
		return nil, err
	}
	return map[string][]byte{name: []byte(content)}, nil
}

func expand(host, name string, s source) (string, error) {
	t, err := template.New("").Delims("<%", "%>").Funcs(template.FuncMap{
		"policyLabel": func() string { return policyLabel },
		"reviewLabel": func() string { return reviewLabel },
		"fetchingGit": func() string { return map[string]string{"github": "git", "gitlab": "git_with_token"}[host] },
		"script": func(name string, indent int) (string, error) {
			script, err := expand(host, name, s)
			return strings.ReplaceAll(script, "\n", "\n"+strings.Repeat(" ", indent)), err
		},
	}).ParseFS(templates, "templates/*")
	if err != nil {
		return "", err
	}
	var content strings.Builder
	err = t.ExecuteTemplate(&content, name, s)
	return content.String(), err
}

// Plan is Files for the repository at root, with the steps left to a person.
// It never proposes to replace a GitLab pipeline: the job then goes in a file
// of its own, for the pipeline to include. Plan writes nothing.
func Plan(root, host, from string) (files map[string][]byte, steps []string, err error) {
	if files, err = Files(host, from); err != nil {
		return nil, nil, err
	}
	if host == "github" {
		return files, []string{
			`make the "gate" job a required status check`,
			"require a code owner's review of " + githubFile + ", which a change could edit",
			"create the label " + policyLabel + "; the change that adds the first policy needs it too",
			"create the label " + reviewLabel + ", with which a reviewer passes a crosscheck's findings",
		}, nil
	}
	pipeline, err := os.ReadFile(filepath.Join(root, gitlabFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if err == nil && !bytes.Equal(pipeline, files[gitlabFile]) {
		files = map[string][]byte{gitlabInclude: files[gitlabFile]}
		if !bytes.Contains(pipeline, []byte(gitlabInclude)) {
			steps = append(steps, "add to "+gitlabFile+": include: [{local: "+gitlabInclude+"}]")
		}
	}
	return files, append(steps,
		`turn on "Pipelines must succeed" for merge requests`,
		"require a code owner's review of the pipeline's files, which a change could edit",
		"create the label "+policyLabel+"; the change that adds the first policy needs it too",
	), nil
}
