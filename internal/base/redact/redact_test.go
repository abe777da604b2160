package redact

import (
	"bytes"
	"encoding/base64"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// The fixtures are put together here, so that no scanner takes them for leaks.
var (
	github  = "ghp_" + strings.Repeat("aB3d", 9)
	aws     = "AKIA" + strings.Repeat("Q7", 8)
	jwt     = "eyJ" + "hbGciOiJub25lIn0.eyJzdWIiOiJ4In0." + strings.Repeat("s1G", 9)
	keyLine = strings.Repeat("MIIEvQ0B", 8)
	header  = "-----BEGIN RSA " + "PRIVATE KEY-----"
	key     = header + "\n" + keyLine + "\n" + keyLine + "\nAb==\n-----END RSA PRIVATE KEY-----"
	environ = []string{"API_TOKEN=s3cr<et&\"value", "DB_PASS=hunter2", "LONG_TOKEN=hunter2-and-more", "DATABASE_URL=mysql://app:pa%24%24w0rd-x@db/app",
		"SIGNING_KEY=first line of the secret\nsecond line of the secret\n", "PWD=/home/someone/project", "SSH_AUTH_SOCK=/tmp/ssh-abc/agent.1",
		"USE_TOKEN=true", "POSTGRES_PASSWORD=postgres", "SECRET=abc", "GIT_AUTHOR_NAME=Some Person", "EMPTY_TOKEN=", "NO_EQUALS"}
)

func TestSecretsAreReplaced(t *testing.T) {
	r := New(environ)
	for text, want := range map[string]string{
		"using " + github + ".":                          "using #.",
		"\x1b[31m" + aws + "\x1b[0m":                     "\x1b[31m#\x1b[0m",
		`{"out":"a\n` + jwt + `"}`:                       `{"out":"a\n#"}`,
		"glpat-" + strings.Repeat("x1", 10) + ".":        "#.",
		"Authorization: Bearer " + keyLine:               "Authorization: Bearer #",
		"git clone https://me:p@ss@host/x":               "git clone https://me:#@host/x",
		"https://" + github + ":x-oauth-basic@host":      "https://#:#@host",
		"redis://:opensesame@cache":                      "redis://:#@cache",
		"a\n" + key + "\nb":                              "a\n#\nb",
		strings.ReplaceAll(key, "\n", `\n`):              "#",
		strings.ReplaceAll(key, "\n", "\r\n  x_test: "):  "#",
		header + "\n" + keyLine + "\nMIIE":               "#",
		header + "\n" + keyLine + "\nFAIL: cut off here": "#\nFAIL: cut off here",
		`s3cr<et&"value s3cr&lt;et&amp;&quot;value`:      "# #",
		`s3cr<et&\"value s3cr%3Cet%26%22value`:           "# #",
		"hunter2-and-more, hunter2":                      "#, #",
		"the password is pa$$w0rd-x":                     "the password is #",
		"> second line of the secret":                    "> #",

		base64.StdEncoding.EncodeToString([]byte("hunter2")): "#",
	} {
		want = strings.ReplaceAll(want, "#", Mark)
		if got := r.String(text); got != want || r.String(got) != got {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	r := New(environ)
	for _, text := range []string{
		"", "a", "/home/someone/project /tmp/ssh-abc/agent.1 true abc Some Person", "psql -U postgres postgres://postgres:postgres@localhost:5432/x",
		"task-" + strings.Repeat("a1", 20), "sk-learn-is-a-rather-long-name-for-a-branch-2", "npm_config_registry npm_package_dependencies_typescript_eslint",
		"hf_hub_download", "EURASIA" + strings.Repeat("A", 16), "ghp_short", "expected " + header + " but got nothing",
		"https://example.com:8080/a@b ssh://git@host:22/x", "https://x:${TOKEN}@host https://x:$TOKEN@host https://x:***@host",
		"-----BEGIN CERTIFICATE-----\n" + keyLine + "\n-----END CERTIFICATE-----", "Bearer token is missing", "eyJhbGciOiJub25lIn0 alone",
		"commit 4f1c2ab9d0e8f7a6b5c4d3e2f1a0b9c8d7e6f5a4",
	} {
		if got := r.String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSecretName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "GITHUB_TOKEN TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD DB_PASS api_key apiKey OPENAI_API_KEY_2 SECRET_KEY_BASE " +
			"NPM_CONFIG__AUTH GH_PAT SLACK_WEBHOOK_URL SENTRY_DSN STRIPE_KEY AZURE_STORAGE_CONNECTION_STRING",
		false: "PWD OLDPWD PATH SSH_AUTH_SOCK GIT_AUTHOR_NAME XAUTHORITY TOKEN_FILE MAX_TOKENS TOKENIZERS_PARALLELISM GIT_ASKPASS KEYMAP " +
			"GIT_CONFIG_KEY_0 SSH_PUBLIC_KEY CACHE_KEY PASSWORD_STORE_DIR AUTH_MODE GOPRIVATE GOFLAGS BYPASS _ DATABASE_URL",
	} {
		for name := range strings.FieldsSeq(names) {
			if SecretName(name) != want {
				t.Errorf("SecretName(%s) is not %v", name, want)
			}
		}
	}
	if !Secret("DATABASE_URL", "mysql://a:opensesame@db") || Secret("DATABASE_URL", "mysql://db") {
		t.Error("Secret does not go by the value")
	}
}

func TestArgs(t *testing.T) {
	for given, want := range map[string]string{
		"deploy|--token|opensesame|--password=open sesame|" + github:    "deploy|--token|#|--password=#|#",
		"env|MY_SECRET=opensesame|make":                                 "env|MY_SECRET=#|make",
		`sh|-c|A_TOKEN='open sesame' x --api-key opensesame; y hunter2`: `sh|-c|A_TOKEN='#' x --api-key #; y #`,

		`sh|-c|A_TOKEN=$(cat token-file) x --token "$SOME_TOKEN" --secret ${OTHER_ONE}`: "",
		"psql|--no-password|production_db|--password|--verbose-mode|--auth|tests/a.py":  "",
		"go|test|-run=TestToken|-run|TestPassword|./internal/token|./internal/secret":   "",
	} {
		if want == "" {
			want = given
		}
		if diff := cmp.Diff(strings.Split(strings.ReplaceAll(want, "#", Mark), "|"), New(environ).Args(strings.Split(given, "|"))); diff != "" {
			t.Error(diff)
		}
	}
}

func streamed(t testing.TB, r *Redactor, text []byte, chunk int) string {
	var out bytes.Buffer
	w := r.Writer(&out)
	for part := range slices.Chunk(text, chunk) {
		if n, err := w.Write(part); n != len(part) || err != nil {
			t.Fatal(n, err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSecretAtEveryOffsetOfABatchEdge(t *testing.T) {
	r := New(environ)
	for _, secret := range []string{aws, "hunter2", key} {
		for offset := -1; offset <= len(secret)+1; offset++ {
			before, after := strings.Repeat(" ", batchSize-offset), strings.Repeat(" ", 2*maxShape)
			if streamed(t, r, []byte(before+secret+after), 4096) != before+Mark+after {
				t.Fatalf("%.10q leaks when it starts %d bytes before the edge", secret, offset)
			}
		}
	}
}

func TestStreamEqualsStringHoweverItIsDivided(t *testing.T) {
	r, random := New(environ), rand.New(rand.NewPCG(1, 2))
	pieces := []string{github, aws, jwt, key, header, keyLine, "hunter2", "-and-more", "://", "a:b", "@", " ", "\n", "x", "\xff"}
	for _, chunk := range []int{1, 3, 4097, 1 << 20} {
		var text []byte
		for len(text) < 3*batchSize {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		got := streamed(t, r, text, chunk)
		if got != r.String(string(text)) || strings.Contains(got, github) || strings.Contains(got, "hunter2") {
			t.Errorf("writes of %d bytes give another result, or a secret is left", chunk)
		}
	}
}

func TestUTF16ReportStaysUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, bom := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			text, _ := unicode.UTF16(order, bom).NewEncoder().String("<out>é " + github + "</out>")
			want, _ := unicode.UTF16(order, bom).NewEncoder().String("<out>é " + Mark + "</out>")
			if got := streamed(t, New(nil), []byte(text), 3); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{"", "ab", github, key, jwt, "a://b:c@d", "--token='a b' X_TOKEN=", header + keyLine} {
		f.Add(seed)
	}
	r := New(environ)
	f.Fuzz(func(t *testing.T, text string) {
		r.Args([]string{"--token", text, text})
		text = "log: " + text + " " + github
		got := r.String(text)
		if strings.Contains(got, github) || got != streamed(t, r, []byte(text), 5) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

// The repeated anchors show that no rule takes quadratic time on one long line.
func BenchmarkWriter(b *testing.B) {
	for _, unit := range []string{"=== RUN   TestRetry/gives_up_after_two (0.01s)\n", "x", "eyJ", "sk-", "://", "-----BEGIN ", header, "ya29.", github + " "} {
		b.Run(strings.TrimSpace(unit[:min(len(unit), 14)]), func(b *testing.B) {
			text, w := []byte(strings.Repeat(unit, 1<<20/len(unit))), New(environ).Writer(io.Discard)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = w.Write(text)
			}
		})
	}
}
