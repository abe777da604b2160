package memtool

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"
)

func send(tool *Tool, input string) Result {
	call, err := ParseCall(strings.NewReader(input))
	if err != nil {
		return Failure(err)
	}
	return tool.Call(call)
}

// exchange is a call and a part of its result. "Error: " starts that of a failure.
type exchange struct{ call, want string }

func converse(t *testing.T, tool *Tool, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		got := send(tool, e.call)
		want, fails := strings.CutPrefix(e.want, "Error: ")
		if got.IsError != fails || !strings.Contains(got.Content, want) || strings.Contains(got.Content, tool.dir) {
			t.Errorf("%.200s\ngot  %.300q (error: %v)\nwant %q", e.call, got.Content, got.IsError, e.want)
		}
	}
}

func put(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func holds(t *testing.T, dir, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestSixCommands(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	converse(t, New(dir, Options{}), []exchange{
		{`{"command":"view","path":"/memories"}`, "0B\t/memories"},
		{`{"command":"view","path":"/memories/a.md"}`, "Error: /memories/a.md does not exist"},
		{`{"command":"create","path":"/memories/p/a.md","file_text":"one\ntwo\none","later":1}`, "Created /memories/p/a.md"},
		{`{"command":"create","path":"/memories/p/a.md","file_text":""}`, "Error: already exists"},
		{`{"command":"create","path":"/memories/p/a.md/b","file_text":""}`, "Error: is a file"},
		{`{"command":"create","path":"/memories/b.md"}`, "Error: file_text is missing"},
		{`{"command":"view","path":"/memories/p/a.md"}`, ":\n     1\tone\n     2\ttwo\n     3\tone"},
		{`{"command":"view","path":"/memories/p/a.md","view_range":[2,-1]}`, ":\n     2\ttwo\n     3\tone"},
		{`{"command":"view","path":"/memories/p/a.md","view_range":[3,99]}`, ":\n     3\tone"},
		{`{"command":"view","path":"/memories/p/a.md","view_range":[4,5]}`, "Error: has 3 lines"},
		{`{"command":"view","path":"/memories/p/a.md","view_range":[1]}`, "Error: view_range"},
		{`{"command":"str_replace","path":"/memories/p/a.md","old_str":"one","new_str":"1"}`, "Error: at lines 1, 3;"},
		{`{"command":"str_replace","path":"/memories/p/a.md","old_str":"six"}`, "Error: does not appear"},
		{`{"command":"str_replace","path":"/memories/p/a.md"}`, "Error: old_str is missing"},
		{`{"command":"str_replace","path":"/memories/p","old_str":"a"}`, "Error: is a directory"},
		{`{"command":"str_replace","path":"/memories/p/a.md","old_str":"two\n"}`, "     2\tone"},
		{`{"command":"insert","path":"/memories/p/a.md","insert_line":2,"insert_text":"end\n"}`, "     3\tend"},
		{`{"command":"insert","path":"/memories/p/a.md","insert_line":0,"insert_text":"top"}`, "     1\ttop"},
		{`{"command":"insert","path":"/memories/p/a.md","insert_line":5,"insert_text":"x"}`, "Error: from 0 to 4"},
		{`{"command":"insert","path":"/memories/p/a.md","insert_text":"x"}`, "Error: insert_line"},
		{`{"command":"rename","old_path":"/memories/p","new_path":"/memories/p/q"}`, "Error: into itself"},
		{`{"command":"rename","old_path":"/memories/p/a.md","new_path":"/memories/p"}`, "Error: already exists"},
		{`{"command":"rename","old_path":"/memories/","new_path":"/memories/q"}`, "Error: itself cannot"},
		{`{"command":"rename","old_path":"/memories/p/a.md","new_path":"/memories/q/100% é.md"}`, "Renamed"},
		{`{"command":"delete","path":"/memories/./"}`, "Error: itself cannot"},
		{`{"command":"delete","path":"/memories/p"}`, "Deleted"},
		{`{"command":"delete","path":"/memories/p"}`, "Error: does not exist"},
		{`{"command":"undo"}`, "Error: unknown command"},
		{`{"command":"insert","insert_line":"1"}`, "Error: insert_line cannot be a JSON string"},
		{`{"command":`, "Error: one JSON object"},
		{"\ufeff" + `{"command":"view","path":"/memories/q/"}` + "\r\n", "16B\t/memories/q/100% é.md"},
	})
	holds(t, dir, "q/100% é.md", "top\none\none\nend\n")
}

func TestListingShowsTwoLevels(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, map[string]string{"a/b/deep.md": "12", "top.md": "1", ".hidden": "x", "node_modules/x": "x"})
	_, got, _ := strings.Cut(send(New(dir, Options{}), `{"command":"view","path":"/memories"}`).Content, "\n")
	if want := "3B\t/memories\n2B\t/memories/a/\n2B\t/memories/a/b/\n1B\t/memories/top.md"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoCommandLeavesTheDirectory(t *testing.T) {
	outer := t.TempDir()
	put(t, outer, map[string]string{"outside.md": "private\n", "memories/a.md": "a\n"})
	dir := filepath.Join(outer, "memories")
	paths := []string{"/memories/../outside.md", "/memories/%2e%2e/outside.md", "/memories/%252E%252e%252foutside.md", `/memories/..\outside.md`,
		"/memories/．．/outside.md", "/memories/a\x00", "/memories-other/a.md", "outside.md", filepath.Join(outer, "outside.md")}
	_ = os.Symlink("..", filepath.Join(dir, "up"))
	_ = os.Symlink("../outside.md", filepath.Join(dir, "link"))
	if _, err := os.Readlink(filepath.Join(dir, "up")); err == nil { // Wine reports success and makes no link
		paths = append(paths, "/memories/up/outside.md", "/memories/up/new/file.md")
	}
	tool, text, line := New(dir, Options{}), "overwritten", 0
	try := func(path string, commands ...string) {
		for _, command := range commands {
			call := Call{Command: command, Path: path, FileText: &text, OldStr: "private", InsertLine: &line, InsertText: &text, OldPath: "/memories/a.md", NewPath: path}
			if got := tool.Call(call); !got.IsError {
				t.Errorf("%s %q: %s", command, path, got.Content)
			}
		}
	}
	for _, path := range paths {
		try(path, "view", "create", "str_replace", "insert", "delete", "rename")
		if got := tool.Call(Call{Command: "rename", OldPath: path, NewPath: "/memories/taken.md"}); !got.IsError {
			t.Errorf("rename from %q: %s", path, got.Content)
		}
	}
	try("/memories/link", "view", "str_replace", "insert")
	tool.Call(Call{Command: "delete", Path: "/memories/up"})
	holds(t, outer, "outside.md", "private\n")
	if entries, _ := os.ReadDir(outer); len(entries) != 2 {
		t.Errorf("outside there is now %v", entries)
	}
}

func TestSecretsAreStripped(t *testing.T) {
	dir, half := t.TempDir(), strings.Repeat("aB3d", 5)
	converse(t, New(dir, Options{Environ: []string{"DB_PASSWORD=opensesame"}}), []exchange{
		{`{"command":"create","path":"/memories/a.md","file_text":"opensesame ghp_` + half + `!"}`, "stored as [redacted]"},
		{`{"command":"str_replace","path":"/memories/a.md","old_str":"!","new_str":"` + half + `"}`, "stored as [redacted]"},
		{`{"command":"create","path":"/memories/opensesame.md","file_text":""}`, "Error: secret"},
	})
	holds(t, dir, "a.md", "[redacted] [redacted]")
}

func TestFilesSavedOnWindows(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, map[string]string{"crlf.md": "a\r\nb\r\n", "wide.md": "\xff\xfea\x00\n\x00"})
	converse(t, New(dir, Options{}), []exchange{
		{`{"command":"str_replace","path":"/memories/crlf.md","old_str":"a\nb","new_str":"c\nd"}`, "     2\td"},
		{`{"command":"view","path":"/memories/wide.md"}`, "     1\ta"},
	})
	holds(t, dir, "crlf.md", "c\r\nd\r\n")
}

func TestWhatCreateAcceptsCanBeViewed(t *testing.T) {
	path := "/memories/" + strings.Repeat(strings.Repeat("d", 200)+"/", 5) + "a.md"
	line := strings.Repeat("é", maxLine-3) + "end"
	converse(t, New(t.TempDir(), Options{}), []exchange{
		{`{"command":"create","path":"` + path + `","file_text":"x` + line + `"}`, "Error: break it into lines"},
		{`{"command":"create","path":"` + path + `","file_text":"` + line + `"}`, "Created"},
		{`{"command":"view","path":"` + path + `"}`, line},
		{`{"command":"str_replace","path":"` + path + `","old_str":"end","new_str":"ending"}`, "Error: break it into lines"},
	})
}

func TestAWholeToolUseBlock(t *testing.T) {
	dir := t.TempDir()
	converse(t, New(dir, Options{}), []exchange{
		{`{"type":"tool_use","id":"a","name":"memory","input":{"command":"create","path":"/memories/a.md","file_text":"DB_PASSWORD=hunter2x9"}}`, "stored as [redacted]"},
		{`{"type":"tool_use","name":"memory","input":{"command":"view","path":1}}`, "Error: the parameter path cannot"},
		{`{"type":"tool_use","name":"editor","input":{"command":"delete","path":"/memories/a.md"}}`, "Error: not memory"},
	})
	holds(t, dir, "a.md", "DB_PASSWORD=[redacted]")
}

func TestLimits(t *testing.T) {
	dir, over := t.TempDir(), strings.Repeat("x", maxFileSize+1)
	put(t, dir, map[string]string{"lines.md": strings.Repeat("é\n", 5000), "full.md": over[1:], "over.md": over})
	converse(t, New(dir, Options{}), []exchange{
		{`{"command":"view","path":"/memories/lines.md"}`, ", 5000] for the rest]"},
		{`{"command":"view","path":"/memories/full.md"}`, "too long to show whole]"},
		{`{"command":"view","path":"/memories/over.md"}`, "Error: too large"},
		{`{"command":"insert","path":"/memories/full.md","insert_line":0,"insert_text":"x"}`, "Error: over the limit"},
		{`{"command":"create","path":"/memories/new.md","file_text":"` + over + `"}`, "Error: over the limit"},
		{`{"command":"view","path":"/memories` + strings.Repeat("/a", 40) + `"}`, "Error: over the limit"},
		{strings.Repeat(" ", maxCallSize+1), "Error: too large"},
	})
}

func TestExpiryGoesByTheLastUseAndReadOnlyChangesNothing(t *testing.T) {
	dir, longAgo := t.TempDir(), time.Now().Add(-48*time.Hour)
	put(t, dir, map[string]string{"read.md": "a", "sub/unread.md": "b", ".git/config": "c"})
	for _, name := range []string{"read.md", "sub/unread.md", ".git/config"} {
		if err := os.Chtimes(filepath.Join(dir, name), longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
	}
	converse(t, New(dir, Options{ReadOnly: true, Expire: time.Hour}), []exchange{
		{`{"command":"delete","path":"/memories/read.md"}`, "Error: read-only"},
		{`{"command":"view","path":"/memories"}`, "unread.md"},
	})
	converse(t, New(dir, Options{}), []exchange{{`{"command":"view","path":"/memories/read.md"}`, "1\ta"}})
	converse(t, New(dir, Options{Expire: time.Hour}), []exchange{{`{"command":"view","path":"/memories/sub/unread.md"}`, "Error: does not exist"}})
	holds(t, dir, "read.md", "a")
	holds(t, dir, ".git/config", "c")
}

func TestConcurrentEditsLoseNothing(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, map[string]string{"a.md": ""})
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			converse(t, New(dir, Options{}), []exchange{{`{"command":"insert","path":"/memories/a.md","insert_line":0,"insert_text":"x"}`, "Edited"}})
		})
	}
	writers.Wait()
	holds(t, dir, "a.md", strings.Repeat("x\n", 20))
}

func FuzzCall(f *testing.F) {
	for _, command := range []string{"view", "create", "str_replace", "insert", "delete", "rename"} {
		f.Add(fmt.Sprintf(`{"command":%q,"path":"/memories/a.md","view_range":[1,2],"file_text":"x","old_str":"a","insert_line":1,`+
			`"insert_text":"y","old_path":"/memories/a.md","new_path":"/memories/%%2e./b"}`, command))
	}
	f.Fuzz(func(t *testing.T, input string) {
		outer := t.TempDir()
		put(t, outer, map[string]string{"memories/a.md": "a\nb\n"})
		got := send(New(filepath.Join(outer, "memories"), Options{}), input)
		entries, _ := os.ReadDir(outer)
		if _, err := json.Marshal(got); err != nil || got.Content == "" || utf8.RuneCountInString(got.Content) > maxView || len(entries) != 1 {
			t.Errorf("got %+v, and %v outside", got, entries)
		}
	})
}
