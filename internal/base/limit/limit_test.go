package limit

import (
	"errors"
	"strings"
	"testing"
)

func TestReadAllTakesExactlyTheLimit(t *testing.T) {
	text := strings.Repeat("x", 2048)
	if data, err := ReadAll(strings.NewReader(text), 2048); err != nil || string(data) != text {
		t.Errorf("at the limit: %d bytes, %v", len(data), err)
	}
	if _, err := ReadAll(strings.NewReader(text+"x"), 2048); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "2 KiB") {
		t.Errorf("over the limit: %v", err)
	}
}
