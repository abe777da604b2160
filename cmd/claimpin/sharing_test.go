package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/claimpin/claimpin/internal/dev/sigstoretest"
)

// commit commits all that is in the work tree.
func commitEverything(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-qm", "Change"))
}

// machine NAME enters a clone of the fixture that has a home, and so a key, of
// its own. The first call makes it; "machine repo" goes back.
func enterMachine(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	dir, home := filepath.Join(work, args[0]), filepath.Join(work, ".home")
	if args[0] != "repo" {
		home += "-" + args[0]
	}
	if _, err := os.Stat(dir); err != nil {
		ts.Check(ts.Exec("git", "clone", "-q", filepath.Join(work, "repo"), dir))
	}
	ts.Setenv("HOME", home)
	ts.Setenv("AppData", home)
	ts.Check(ts.Chdir(dir))
}

// sigstore FILE starts a Sigstore at $SIGSTORE and writes its trust root. At
// $ACTIONS the bearer "job" gets a token for ci@example.com, and $GUEST_TOKEN
// is one for guest@example.com.
func startSigstore(ts *testscript.TestScript, _ bool, args []string) {
	instance, err := sigstoretest.New()
	ts.Check(err)
	ts.Defer(instance.Close)
	root, err := instance.TrustRoot(sigstoretest.Listing{Rekor: true})
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(root), 0o644))
	actions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer job" || r.URL.RawQuery != "api-version=2&audience=sigstore" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, `{"value":"`+sigstoretest.Token("ci@example.com")+`"}`)
	}))
	ts.Defer(actions.Close)
	ts.Setenv("SIGSTORE", instance.URL)
	ts.Setenv("ACTIONS", actions.URL)
	ts.Setenv("GUEST_TOKEN", sigstoretest.Token("guest@example.com"))
}
