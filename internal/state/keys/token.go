package keys

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/retry"
)

const (
	tokenTimeout   = 15 * time.Second
	maxTokenAnswer = 1 << 20
)

// IdentityToken returns an OIDC token for keyless signing: SIGSTORE_ID_TOKEN,
// else one from the service that GitHub Actions names in the environment.
func IdentityToken(ctx context.Context) (string, error) {
	if token := os.Getenv("SIGSTORE_ID_TOKEN"); token != "" {
		return token, nil
	}
	service, bearer := os.Getenv("ACTIONS_ID_TOKEN_REQUEST_URL"), os.Getenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
	if service == "" || bearer == "" {
		return "", hint.Wrap(errors.New("there is no identity token"),
			"set SIGSTORE_ID_TOKEN to one for the audience sigstore; in GitHub Actions, give the job the permission `id-token: write`")
	}
	token, err := retry.Do(ctx, func() (string, error) { return actionsToken(ctx, service, bearer) })
	if err != nil {
		return "", fmt.Errorf("get an identity token from GitHub Actions: %w", err)
	}
	return token, nil
}

func actionsToken(ctx context.Context, service, bearer string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, service, nil)
	if err != nil {
		return "", err
	}
	query := request.URL.Query()
	query.Set("audience", "sigstore")
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Authorization", "Bearer "+bearer)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return "", retry.Again(fmt.Errorf("it answered %s", response.Status))
	case status != http.StatusOK:
		return "", fmt.Errorf("it answered %s", response.Status)
	}
	var answer struct{ Value string }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxTokenAnswer)).Decode(&answer); err != nil || answer.Value == "" {
		return "", errors.New("its answer holds no token")
	}
	return answer.Value, nil
}
