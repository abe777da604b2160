package redact

import (
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// batchSize is how much text is gathered for one scan.
const batchSize = 256 << 10

// Writer returns a writer that passes what it gets to w without its secrets,
// however the writes divide them, in bounded memory. It holds text back until
// Close, which does not close w. A stream in UTF-16, as Windows tools write
// their reports, is redacted too and stays UTF-16.
func (r *Redactor) Writer(w io.Writer) io.WriteCloser {
	return &sniffer{redactor: r, to: w}
}

// sniffer waits for the first bytes, which tell the encoding.
type sniffer struct {
	redactor *Redactor
	to       io.Writer
	opening  []byte
	// stages are the writers that text passes through, first to last.
	stages []io.WriteCloser
}

const sniffSize = 4

func (s *sniffer) Write(data []byte) (int, error) {
	taken := 0
	if s.stages == nil {
		taken = min(len(data), sniffSize-len(s.opening))
		s.opening = append(s.opening, data[:taken]...)
		if len(s.opening) < sniffSize {
			return taken, nil
		}
		if err := s.begin(); err != nil {
			return 0, err
		}
	}
	n, err := s.stages[0].Write(data[taken:])
	return taken + n, err
}

func (s *sniffer) begin() error {
	if wide := wideEncoding(s.opening); wide == nil {
		s.stages = []io.WriteCloser{&scanner{redactor: s.redactor, to: s.to}}
	} else {
		encoder := transform.NewWriter(s.to, wide.NewEncoder())
		text := &scanner{redactor: s.redactor, to: encoder}
		s.stages = []io.WriteCloser{transform.NewWriter(text, wide.NewDecoder()), text, encoder}
	}
	_, err := s.stages[0].Write(s.opening)
	return err
}

func (s *sniffer) Close() error {
	var err error
	if s.stages == nil {
		err = s.begin()
	}
	for _, stage := range s.stages {
		err = errors.Join(err, stage.Close())
	}
	return err
}

// wideEncoding knows UTF-16 by a byte order mark or "<", followed by an ASCII
// character. Less would mistake binary output for it.
func wideEncoding(b []byte) encoding.Encoding {
	if len(b) < sniffSize {
		return nil
	}
	first := string(b[:2])
	switch {
	case (first == "\xff\xfe" || first == "<\x00") && b[2] != 0 && b[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case (first == "\xfe\xff" || first == "\x00<") && b[2] == 0 && b[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// scanner redacts a stream. It decides about a position only when it holds all
// that a rule could read from there, so the result is that of String.
type scanner struct {
	redactor *Redactor
	to       io.Writer
	// text[:seen] is already written, and kept for rules that look behind.
	text, clean []byte
	seen        int
	err         error
}

func (s *scanner) Write(data []byte) (int, error) {
	full := batchSize + s.redactor.reach
	for rest := data; len(rest) > 0 && s.err == nil; {
		n := min(len(rest), full-len(s.text))
		s.text, rest = append(s.text, rest[:n]...), rest[n:]
		if len(s.text) == full {
			s.emit(batchSize)
		}
	}
	if s.err != nil {
		return 0, s.err
	}
	return len(data), nil
}

func (s *scanner) Close() error {
	s.emit(len(s.text))
	return s.err
}

func (s *scanner) emit(to int) {
	s.clean, to = s.redactor.scan(s.clean[:0], s.text, s.seen, to)
	if len(s.clean) > 0 && s.err == nil {
		_, s.err = s.to.Write(s.clean)
	}
	s.seen = min(to, lookBehind)
	s.text = append(s.text[:0], s.text[to-s.seen:]...)
}
