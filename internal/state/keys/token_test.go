package keys

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestTheTokenServiceIsAskedAgainAfterAServerError(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, `{"value":"token"}`)
	}))
	defer server.Close()
	t.Setenv("SIGSTORE_ID_TOKEN", "")
	t.Setenv("ACTIONS_ID_TOKEN_REQUEST_URL", server.URL)
	t.Setenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "job")
	if token, err := IdentityToken(t.Context()); token != "token" || requests.Load() != 2 {
		t.Errorf("got %q and %v after %d requests", token, err, requests.Load())
	}
}
