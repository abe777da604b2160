package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mockAPI stands for a model that makes the calls, one a turn, and then answers
// with the last tool result that it was sent.
func mockAPI(t *testing.T, calls ...string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked request
		if err := json.NewDecoder(r.Body).Decode(&asked); err != nil || r.URL.Path != "/v1/messages" || asked.Tools[0].Type != "memory_20250818" {
			http.Error(w, "not a request for the memory tool", http.StatusBadRequest)
			return
		}
		if turn := len(asked.Messages) / 2; turn < len(calls) {
			fmt.Fprintf(w, `{"role":"assistant","content":[{"type":"tool_use","id":"call%d","name":"memory","input":%s}]}`, turn, calls[turn])
			return
		}
		last, _ := json.Marshal(string(asked.Messages[len(asked.Messages)-1].Content))
		fmt.Fprintf(w, `{"role":"assistant","content":[{"type":"text","text":%s}]}`, last)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestToolLoop(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "github.com/claimpin/claimpin/cmd/claimpin").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	dir := filepath.Join(t.TempDir(), "memories")
	converse := func(want []string, calls ...string) {
		t.Helper()
		c := client{baseURL: mockAPI(t, calls...), model: "mock", claimpin: filepath.Join(bin, "claimpin"), dir: dir}
		answer, err := c.converse(t.Context(), "When do we deploy?")
		for _, part := range want {
			if err != nil || !strings.Contains(answer, part) {
				t.Errorf("the answer %q lacks %q (error: %v)", answer, part, err)
			}
		}
	}
	converse([]string{`"tool_use_id":"call1"`, `"is_error":false`},
		`{"command":"view","path":"/memories"}`, `{"command":"create","path":"/memories/team.md","file_text":"We deploy on Tuesdays.\n"}`)
	if kept, err := os.ReadFile(filepath.Join(dir, "team.md")); string(kept) != "We deploy on Tuesdays.\n" {
		t.Errorf("the memory holds %q (error: %v)", kept, err)
	}
	// A later conversation reads it, and a refused call is a result like any other.
	converse([]string{"We deploy on Tuesdays."}, `{"command":"view","path":"/memories/team.md"}`)
	converse([]string{`"is_error":true`}, `{"command":"view","path":"/memories/../other"}`)
}
