package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// branch NAME starts a branch and checks it out.
func startBranch(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "checkout", "-qb", args[0]))
}

// clone NAME [FLAG]... enters a clone of $WORK/repo, as a machine with a home and
// key of its own.
func cloneAsCI(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	ts.Setenv("HOME", work+"/"+args[0]+"-home")
	ts.Check(ts.Exec("git", append([]string{"clone", "-q", "file://" + work + "/repo", work + "/" + args[0]}, args[1:]...)...))
	ts.Check(ts.Chdir(work + "/" + args[0]))
}

// mockForge stands for GitHub and GitLab in every story, so that none can reach
// a real one. It answers 404 to all that it was not told.
type mockForge struct {
	server *httptest.Server

	mu       sync.Mutex
	replies  map[string][]string
	requests []string
}

type mockForgeKey struct{}

func startForge(env *testscript.Env) {
	f := &mockForge{replies: map[string][]string{}}
	f.server = httptest.NewServer(f)
	env.Defer(f.server.Close)
	env.Values[mockForgeKey{}] = f
	env.Vars = append(env.Vars, "GITHUB_API_URL="+f.server.URL, "CI_API_V4_URL="+f.server.URL)
}

func (f *mockForge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = append(f.requests, r.URL.EscapedPath()+" "+r.Header.Get("Authorization")+r.Header.Get("Private-Token")+r.Header.Get("Job-Token"))
	reply, ok := f.replies[r.URL.EscapedPath()]
	if !ok {
		reply = []string{"404", ""}
	}
	for _, header := range reply[2:] {
		name, value, _ := strings.Cut(header, "=")
		w.Header().Set(name, value)
	}
	status, _ := strconv.Atoi(reply[0])
	w.WriteHeader(status)
	fmt.Fprint(w, reply[1])
}

// forge PATH STATUS BODY [HEADER=VALUE]... sets a reply. forge requests prints,
// and forgets, the requests with their tokens. forge stop ends the server.
func scriptForge(ts *testscript.TestScript, _ bool, args []string) {
	f := ts.Value(mockForgeKey{}).(*mockForge)
	if args[0] == "stop" {
		f.server.Close()
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if args[0] == "requests" {
		fmt.Fprint(ts.Stdout(), strings.Join(f.requests, "\n"))
		f.requests = nil
		return
	}
	f.replies[args[0]] = args[1:]
}
