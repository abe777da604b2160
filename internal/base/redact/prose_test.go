package redact

import (
	"strings"
	"testing"
)

func TestProseTakesLabelledValues(t *testing.T) {
	const secret = "hunter2hunter2x9"
	for _, text := range []string{
		"DB_PASSWORD=%s", "export DB_PASSWORD='%s'", "password: %s", "Password = \"%s\"", `{"api_key": "%s", "a": 1}`,
		"- **API key:** `%s`", "**Password**: %s (rotate it)", "The admin password is %s.", "Use `MYSQL_PWD=%s` there",
		"login: password: %s", "psql --password %s", "client_secret := \"%s\"",
	} {
		got := New(nil).Prose(strings.Replace(text, "%s", secret, 1))
		if want := strings.Replace(text, "%s", Mark, 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := New(nil).Prose("password: correcthorsebattery\n"); got != "password: "+Mark+"\n" {
		t.Errorf("letters alone: %q", got)
	}
}

func TestProseKeepsSentencesAboutSecrets(t *testing.T) {
	for _, text := range []string{
		"The password is rotated monthly.", "The token is short-lived.", "Password: whatever Vault returns", "token: $DEPLOY_TOKEN",
		"password: <from the vault>", "TOKEN_FILE=/run/secrets/token1", "token = os.Getenv(\"TOKEN\")", "max_tokens: 4096000",
		"secret: process.env.SECRET", "The token is `GITHUB_TOKEN`", "password: postgres", "password: " + Mark, "Auth: https://example.com/login",
	} {
		if got := New(nil).Prose(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzProse(f *testing.F) {
	f.Add("token: \"a1b2c3d4 password=e5f6g7h8\" secret is `")
	f.Fuzz(func(t *testing.T, text string) {
		if got := New(nil).Prose(text); got != text && !strings.Contains(got, Mark) {
			t.Errorf("%q became %q without a mark", text, got)
		}
	})
}
