// Package textfile reads text the way editors save it, so that a file's
// encoding and line ends never count as content.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// ErrBinary reports bytes that are not text in any encoding that Decode knows.
var ErrBinary = errors.New("not a text file")

// Decode returns data as UTF-8 with LF line ends and no byte order mark. It
// reads UTF-8, UTF-16 and, failing those, Windows-1252, which includes Latin-1.
//
// No byte is ever replaced by a placeholder: two files in one encoding that
// differ in more than line ends decode differently, even if that encoding is
// none of the above.
func Decode(data []byte) (string, error) {
	text, ok := toUTF8(data)
	if !ok || strings.ContainsRune(text, 0) {
		return "", ErrBinary
	}
	text = strings.TrimLeft(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n"), nil
}

func toUTF8(data []byte) (string, bool) {
	if order := utf16Order(data); order != nil {
		return fromUTF16(data, order)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(data) {
		return string(data), true
	}
	return fromWindows1252(data)
}

// utf16Order returns nil unless data is UTF-16: it has the mark, or it opens
// with printable Latin-1 in every other byte.
func utf16Order(data []byte) binary.ByteOrder {
	const sample = 8
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && order.Uint16(data) == 0xfeff {
			return order
		}
		latin := len(data) >= sample
		for i := 0; latin && i < sample; i += 2 {
			unit := order.Uint16(data[i:])
			latin = unit <= unicode.MaxLatin1 && !isControl(byte(unit))
		}
		if latin {
			return order
		}
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) (string, bool) {
	if len(data)%2 != 0 {
		return "", false
	}
	text := make([]byte, 0, len(data)/2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			i += 2
			if i == len(data) {
				return "", false
			}
			r = utf16.DecodeRune(r, rune(order.Uint16(data[i:])))
			if r == utf8.RuneError {
				return "", false
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text), true
}

func fromWindows1252(data []byte) (string, bool) {
	text := make([]byte, 0, len(data))
	for _, b := range data {
		if isControl(b) {
			return "", false
		}
		r := charmap.Windows1252.DecodeByte(b)
		if r == utf8.RuneError {
			r = rune(b) // five bytes are unassigned; keep them apart
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text), true
}

// isControl reports a byte that text does not contain. Tabs, line ends, form
// feeds and the escape of terminal colours are text.
func isControl(b byte) bool {
	return b < ' ' && (b < '\t' || b > '\r') && b != 0x1b
}
