package sandbox

import (
	"strings"
	"testing"
)

func inside(t testing.TB, variable string) {
	for _, name := range []string{"SANDBOX_RUNTIME", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_THREAD_ID", "SANDBOX"} {
		t.Setenv(name, "")
	}
	if variable != "" {
		t.Setenv(variable, "1")
	}
}

func TestRefusalsAreFoundOnlyInsideASandbox(t *testing.T) {
	for line, want := range map[string]string{
		"open cache/go-build/0a/1-d: read-only file system":         "writable_roots",
		"Error: EROFS: read-only file system, mkdir 'npm'":          "writable_roots",
		"listen tcp 127.0.0.1:0: socket: operation not permitted":   "network_access",
		"fatal: Could not resolve host: example.com":                "network_access",
		"PermissionError: [Errno 1] Operation not permitted: 'out'": "writable_roots",
		"sh: ./test.sh: Permission denied":                          "",
		"--- FAIL: TestSuperMan (0.00s)":                            "",
	} {
		output := []byte("first\n  " + line + "\nlast")
		inside(t, "")
		if got := FindRefusal(output, t.TempDir()); got != nil {
			t.Errorf("outside a sandbox: got %+v", got)
		}
		inside(t, "CODEX_SANDBOX_NETWORK_DISABLED")
		got := FindRefusal(output, t.TempDir())
		if (got == nil) != (want == "") || got != nil && (got.Line != line || !strings.Contains(got.Advice(), want)) {
			t.Errorf("%s: got %+v, want advice on %q", line, got, want)
		}
	}
}

func FuzzFindRefusal(f *testing.F) {
	inside(f, "SANDBOX_RUNTIME")
	f.Add([]byte("cat: '.env': Permission denied\n\xff EROFS: x"))
	f.Fuzz(func(t *testing.T, output []byte) {
		if got := FindRefusal(output, "."); got != nil && (got.Line == "" || len(got.Line) > maxLine || strings.Contains(got.Line, "\n")) {
			t.Errorf("got %+v", got)
		}
	})
}
