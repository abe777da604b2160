package exchange_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	testresult "github.com/in-toto/attestation/go/predicates/test_result/v0"
	intoto "github.com/in-toto/attestation/go/v1"
	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/secure-systems-lab/go-securesystemslib/signerverifier"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/claimpin/claimpin/checkpoint"
	"github.com/claimpin/claimpin/internal/app/exchange"
	"github.com/claimpin/claimpin/internal/state/observe"
	"github.com/claimpin/claimpin/internal/state/project"
	"github.com/claimpin/claimpin/signing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const checks = `
[checks.pass]
command = "mkdir -p out; echo built >out/program"
artifacts = ["out/program"]
[checks.exit]
command = "exit 3"
[checks.reported]
command = "printf 'TAP version 13\\n1..2\\nok 1 - fine\\nnot ok 2 - broken\\n' >out/report.tap"
report = "out/report.tap"
[checks.unreported]
command = "true"
report = "out/absent.xml"
[checks.writes]
command = "echo more >>input"
`

// TestStrangersCanReadAnExport reads it with nothing of claimpin's: the public
// key in PEM form, secure-systems-lab's DSSE, and in-toto's own validator.
func TestStrangersCanReadAnExport(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData", "CLAIMPIN_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	must(exec.Command("git", "init", "-q", dir).Output())
	must(0, os.WriteFile(filepath.Join(dir, "claimpin.toml"), []byte(checks), 0o600))
	task := must(checkpoint.Open(checkpoint.Options{Dir: dir, Task: "fix"}))
	want := map[string]string{"pass": "PASSED", "exit": "FAILED", "reported": "FAILED", "unreported": "FAILED", "writes": "FAILED"}
	must(task.Run(t.Context(), checkpoint.RunOptions{Checks: []string{"pass", "exit", "reported", "unreported", "writes"}}))
	must(task.Todo(t.Context(), "Later", ""))
	must(task.Save(t.Context(), checkpoint.SaveOptions{}))

	present := observe.Now(t.Context(), must(project.Open(project.Options{Dir: dir, Task: "fix"})), observe.Options{})
	release, _, err := signing.GenerateKey(signing.ECDSA, nil)
	must(0, err)
	must(exchange.Sign(t.Context(), present, release, false))
	var export bytes.Buffer
	sent := must(exchange.ExportStream(t.Context(), present, &export, false))

	machineKey := must(signerverifier.LoadKey(must(present.Project.Key()).Public().PEM()))
	releaseKey := must(signerverifier.LoadKey(release.Public().PEM()))
	machineKey.KeyID, releaseKey.KeyID = "", "" // so that the library derives them, as DSSE tools do
	verifier := must(dsse.NewMultiEnvelopeVerifier(2,
		must(signerverifier.NewED25519SignerVerifierFromSSLibKey(machineKey)), must(signerverifier.NewECDSASignerVerifierFromSSLibKey(releaseKey))))

	got, records := map[string]string{}, 0
	for line := range bytes.Lines(export.Bytes()) {
		var envelope dsse.Envelope
		if must(0, json.Unmarshal(line, &envelope)); envelope.PayloadType != "application/vnd.in-toto+json" {
			continue
		}
		if _, err := verifier.Verify(t.Context(), &envelope); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		var statement intoto.Statement
		must(0, protojson.Unmarshal(must(envelope.DecodeB64Payload()), &statement))
		if err := statement.Validate(); err != nil {
			t.Errorf("%s: %v", statement.GetPredicateType(), err)
		}
		if statement.GetPredicateType() != "https://in-toto.io/attestation/test-result/v0.1" {
			records++
			continue
		}
		var result testresult.TestResult
		must(0, protojson.Unmarshal(must(protojson.Marshal(statement.GetPredicate())), &result))
		check := result.GetConfiguration()[0]
		must(0, check.Validate())
		got[check.GetName()] = result.GetResult()
		if check.GetName() == "reported" && len(result.GetFailedTests()) != 1 {
			t.Errorf("failed tests: %v", result.GetFailedTests())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || records != sent.Records || records != len(want)+2 {
		t.Errorf("%d of %d records; %s", records, sent.Records, diff)
	}
}
