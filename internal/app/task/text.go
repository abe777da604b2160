package task

import (
	"fmt"
	"os"
	"strings"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/redact"
)

// maxText bounds a claim, a todo, a summary and the like, in bytes.
const maxText = 64 << 10

// cleanText returns a person's words trimmed and without secrets.
func cleanText(what, text string) (string, error) {
	if len(text) > maxText {
		return "", fault.New(fault.ErrInvalid, fmt.Sprintf("the %s has %d bytes, and the limit is %d", what, len(text), maxText), "put the details in a file, and name that")
	}
	return redact.New(os.Environ()).String(strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))), nil
}

// requiredText is cleanText for a text that must not be empty.
func requiredText(what, text string) (string, error) {
	text, err := cleanText(what, text)
	if err == nil && text == "" {
		err = fault.New(fault.ErrInvalid, "the "+what+" has no text", "say it in one sentence, in quotes")
	}
	return text, err
}
