package testresult

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

// Bounds on an XML report. Text and longer values are passed over, not refused.
const (
	maxDepth      = 1000
	maxAttributes = 256
	maxValueSize  = 2048
)

// tag is the start or the end of an element. Names have no namespace prefix.
type tag struct {
	name       string
	end        bool
	attributes []attribute
}

type attribute struct{ name, value string }

// get returns the value of an attribute, or "".
func (t tag) get(name string) string {
	for _, a := range t.attributes {
		if a.name == name {
			return strings.TrimSpace(html.UnescapeString(a.value))
		}
	}
	return ""
}

// xmlScanner reads the tags of a document and checks that they nest.
//
// encoding/xml does not fit: it holds each run of text in memory, where tests
// dump whole logs, and it refuses the raw control bytes that those contain.
type xmlScanner struct {
	in      *bufio.Reader
	line    int
	open    []string
	scratch []byte
}

// eachTag calls visit for every start and end of an element, until it returns
// false. The attributes of a tag are valid during that call.
func eachTag(in *bufio.Reader, firstLine int, visit func(tag) bool) error {
	s := xmlScanner{in: in, line: firstLine}
	var t tag
	for seen := false; ; {
		if err := s.skipPast("<"); err != nil {
			if errors.Is(err, io.EOF) && seen && len(s.open) == 0 {
				return nil
			}
			return s.explain(err)
		}
		isEmpty, err := s.markup(&t)
		if err != nil {
			return s.explain(err)
		}
		if t.name == "" {
			continue
		}
		seen = true
		if !visit(t) || isEmpty && !visit(tag{name: t.name, end: true}) {
			return nil
		}
	}
}

func (s *xmlScanner) explain(err error) error {
	switch {
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("line %d: %w", s.line, err)
	case len(s.open) == 0:
		return cutOff(s.line, "before an element is complete")
	}
	return cutOff(s.line, "inside <%s>", s.open[len(s.open)-1])
}

// markup reads what follows a "<" into t, whose name stays empty unless it is
// a tag.
func (s *xmlScanner) markup(t *tag) (isEmpty bool, err error) {
	*t = tag{attributes: t.attributes[:0]}
	next, err := s.in.Peek(8)
	switch {
	case len(next) == 0:
		return false, err
	case bytes.HasPrefix(next, []byte("![CDATA[")):
		return false, s.skipPast("]]>")
	case bytes.HasPrefix(next, []byte("!--")):
		return false, s.skipPast("-->")
	case next[0] == '!' || next[0] == '?':
		return false, s.skipPast(">")
	case next[0] == '/':
		t.end = true
		_, _ = s.in.Discard(1) // this byte is buffered
	case !startsName(next[0]):
		return false, nil // a "<" that should have been escaped
	}
	name, stop, err := s.readUntil(" \t\r\n/>")
	if err != nil {
		return false, err
	}
	t.name = name[strings.LastIndexByte(name, ':')+1:]
	for stop != '>' {
		isEmpty = stop == '/'
		if name, stop, err = s.readUntil("\"'/>"); err != nil {
			return false, err
		}
		if stop != '"' && stop != '\'' {
			continue
		}
		value, _, err := s.readUntil(string(stop))
		if err != nil {
			return false, err
		}
		if len(t.attributes) < maxAttributes {
			t.attributes = append(t.attributes, attribute{strings.Trim(name, " \t\r\n="), value})
		}
	}
	return isEmpty, s.nest(t, isEmpty)
}

func (s *xmlScanner) nest(t *tag, isEmpty bool) error {
	depth := len(s.open)
	switch {
	case t.end && isEmpty:
		return fmt.Errorf("</%s/> is not a tag", printable(t.name))
	case t.end && depth == 0:
		return fmt.Errorf("</%s> closes nothing", printable(t.name))
	case t.end && s.open[depth-1] != t.name:
		return fmt.Errorf("<%s> is closed by </%s>", printable(s.open[depth-1]), printable(t.name))
	case t.end:
		s.open = s.open[:depth-1]
	case depth == maxDepth:
		return fmt.Errorf("elements nest more than %d deep", maxDepth)
	case !isEmpty:
		s.open = append(s.open, t.name)
	}
	return nil
}

func startsName(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// readUntil returns the start of the text before the next of the stop bytes.
func (s *xmlScanner) readUntil(stops string) (text string, stop byte, err error) {
	s.scratch = s.scratch[:0]
	for {
		if _, err := s.in.Peek(1); err != nil {
			return "", 0, err
		}
		chunk, _ := s.in.Peek(s.in.Buffered())
		end := bytes.IndexAny(chunk, stops)
		size := len(chunk)
		if end >= 0 {
			size, stop = end, chunk[end]
		}
		s.scratch = append(s.scratch, chunk[:min(size, maxValueSize-len(s.scratch))]...)
		if end >= 0 {
			s.consume(chunk[:end+1])
			return string(s.scratch), stop, nil
		}
		s.consume(chunk)
	}
}

// skipPast reads to the end of the next marker.
func (s *xmlScanner) skipPast(marker string) error {
	for {
		if rest, err := s.in.Peek(len(marker)); err != nil {
			s.consume(rest)
			return err
		}
		chunk, _ := s.in.Peek(s.in.Buffered())
		if at := bytes.Index(chunk, []byte(marker)); at >= 0 {
			s.consume(chunk[:at+len(marker)])
			return nil
		}
		s.consume(chunk[:len(chunk)-len(marker)+1])
	}
}

func (s *xmlScanner) consume(buffered []byte) {
	s.line += bytes.Count(buffered, []byte("\n"))
	_, _ = s.in.Discard(len(buffered))
}

// rootElement names the first element of the document that head starts, or
// returns "".
func rootElement(head []byte) (name string) {
	if !bytes.HasPrefix(bytes.TrimLeft(head, " \t"), []byte("<")) {
		return ""
	}
	// An error leaves the name empty, which is the answer then.
	_ = eachTag(bufio.NewReader(bytes.NewReader(head)), 1, func(t tag) bool {
		name = t.name
		return false
	})
	return name
}
