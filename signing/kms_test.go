package signing

import (
	"crypto/rsa"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"
	"github.com/sigstore/sigstore/pkg/signature/kms"
	"github.com/sigstore/sigstore/pkg/signature/kms/cliplugin/handler"
)

// TestMain lets the test binary stand in for a plugin whose keys are files.
func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "sigstore-kms-") {
		os.Exit(m.Run())
	}
	if err := servePlugin(); err != nil {
		_ = handler.WriteErrorResponse(os.Stdout, err)
	}
}

type plugin struct {
	unused
	signature.Signer
}

// unused fills in the methods that claimpin never calls.
type unused struct{ kms.SignerVerifier }

func servePlugin() error {
	args, err := handler.GetPluginArgs(os.Args)
	if err != nil {
		return err
	}
	if args.InitOptions.KeyResourceID == "empty-answer" {
		_, err := io.WriteString(os.Stdout, "{}")
		return err
	}
	file, err := os.ReadFile(args.InitOptions.KeyResourceID)
	if err != nil {
		return err
	}
	private, err := cryptoutils.UnmarshalPEMToPrivateKey(file, nil)
	if err != nil {
		return err
	}
	signer, err := signature.LoadSigner(private, args.InitOptions.HashFunc)
	if key, ok := private.(*rsa.PrivateKey); ok {
		signer, err = signature.LoadRSAPSSSigner(key, args.InitOptions.HashFunc, nil)
	}
	if err != nil {
		return err
	}
	_, err = handler.Dispatch(os.Stdout, os.Stdin, args, plugin{Signer: signer})
	return err
}

func TestAKeyServiceSignsThroughItsPlugin(t *testing.T) {
	dir := t.TempDir()
	self, _ := os.Executable()
	if err := os.Symlink(self, filepath.Join(dir, "sigstore-kms-files"+strings.TrimPrefix(filepath.Ext(self), ".test"))); err != nil {
		t.Skip(err)
	}
	t.Setenv("PATH", dir)
	for n, private := range privateKeys(t) {
		path := filepath.Join(dir, fmt.Sprint(n))
		file, _ := cryptoutils.MarshalPrivateKeyToPEM(private)
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		key, err := KMSKey(t.Context(), "files://"+path)
		if err != nil {
			t.Fatal(err)
		}
		inMemory, _ := NewKey(private)
		wantSigners(t, stored(t, seal(t, key)), inMemory.ID())
	}
	for ref, want := range map[string]string{
		"other://key":          "install the plugin sigstore-kms-other",
		"files://absent":       "sigstore-kms-files: plugin returned error",
		"files://empty-answer": "holds no result",
		"dir/files://key":      "not of the form",
	} {
		_, err := KMSKey(t.Context(), ref)
		wantError(t, err, want)
	}
}
