package audit

import (
	"strings"
	"testing"
)

func TestRoles(t *testing.T) {
	for want, scripts := range map[string][]string{
		"tests": {
			"npm t", "yarn test:unit", "pnpm --filter web run test", "make -j 4 check", "cargo +nightly nextest run", "go -C api test ./...",
			"python3 -W error -m unittest", "python manage.py test", "bash scripts/run_tests.sh", "./test.sh", "node --test", "time pytest",
			"./gradlew :app:test", "claimpin run unit -- jest", "for p in a b; do go test ./$p; done", "out=$(pytest)", `if ($?) { dotnet build-server shutdown }; dotnet test`,
			"docker compose exec web pytest",
		},
		"builds":       {"make", "make -j8 CC=clang", "npm run build:prod", "npx tsc -p .", "cmake --build out", "mvn package -DskipTests", "cargo check", "./build.sh"},
		"tests builds": {"mvn -q verify", "make all test"},
		"":             {"make lint", "npm install test", "test -f a", "go test -c", "python -c 'import test'", "./latest.sh", "ls tests", "git checkout -b test", "black --check .", "git stash list"},
		"a.go":         {"perl -pi -e s/a/b/ a.go", "cp b.go a.go", "git rm a.go", "echo x | tee -a a.go", "echo x >>a.go"},
		anyFile:        {"git stash", "git reset --hard", "git checkout -- a.go", "patch -p1 <fix", "cargo fmt", "npx prettier --write ."},
	} {
		for _, script := range scripts {
			var got []string
			for _, s := range parseScript(script) {
				if s.tests {
					got = append(got, "tests")
				}
				if s.builds {
					got = append(got, "builds")
				}
				got = append(got, s.edits...)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %q, want %q", script, got, want)
			}
		}
	}
}
