package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 drops a byte order mark and turns UTF-16, marked or not, into UTF-8.
// Other bytes pass as they are.
func UTF8(r io.Reader) io.Reader {
	in := bufio.NewReader(r)
	head, err := in.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return failingReader{err}
	}
	utf16 := func(order unicode.Endianness) io.Reader {
		return transform.NewReader(in, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		_, _ = in.Discard(3) // these bytes are buffered
	case len(head) < 4:
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0 && head[3] == 0:
		return utf16(unicode.LittleEndian)
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0 && head[2] == 0:
		return utf16(unicode.BigEndian)
	}
	return in
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
