package installed

import (
	"testing"
	"testing/fstest"
)

func project(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return fsys
}

func TestDiffersFromLock(t *testing.T) {
	const (
		one    = `{"packages":{"node_modules/a":{"version":"1"}}}`
		two    = `{"packages":{"node_modules/a":{"version":"2"}}}`
		more   = `{"packages":{"":{},"node_modules/a":{"version":"1"},"node_modules/only-on-macos":{"version":"1"}}}`
		uv     = "[[package]]\nname = \"typing-extensions\"\nversion = \"4.1\"\n"
		marker = "web/node_modules/.package-lock.json"
		site   = ".venv/lib/python3.12/site-packages/"
	)
	for name, c := range map[string]struct {
		dir   string
		files fstest.MapFS
		want  bool
	}{
		"npm, the same":     {"web/node_modules", project(marker, one, "web/package-lock.json", more), false},
		"npm, older":        {"web/node_modules", project(marker, one, "web/package-lock.json", two), true},
		"npm, not in lock":  {"web/node_modules", project(marker, more, "web/package-lock.json", one), true},
		"npm, no lock":      {"web/node_modules", project(marker, one), true},
		"pnpm, CRLF":        {"node_modules", project("node_modules/.pnpm/lock.yaml", "a\n", "pnpm-lock.yaml", "a\r\n"), false},
		"pnpm, older":       {"node_modules", project("node_modules/.pnpm/lock.yaml", "a\n", "pnpm-lock.yaml", "b\n"), true},
		"uv, the same":      {".venv", project("uv.lock", uv, site+"typing_extensions-4.1.dist-info/METADATA", "", site+"pip-9.dist-info/METADATA", ""), false},
		"uv, other version": {".venv", project("uv.lock", uv, site+"typing_extensions-4.0.dist-info/METADATA", ""), true},
		"nothing installed": {"node_modules", project("package-lock.json", one), false},
	} {
		if got := DiffersFromLock(c.files, c.dir); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
