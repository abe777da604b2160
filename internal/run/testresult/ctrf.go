package testresult

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

func startsCTRF(head []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(head, " \t"), []byte("{"))
	if !ok || !bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`)) {
		return false
	}
	// A stray line of JSON that ends before the key is not the report's start.
	at := bytes.Index(head, []byte(`"reportFormat"`))
	if at < 0 {
		at = bytes.Index(head, []byte(`"results"`))
	}
	return at >= 0 && !json.Valid([]byte(firstLineOf(head[:at])))
}

// ctrf counts the entries of results.tests, one in memory at a time.
type ctrf struct {
	json     *json.Decoder
	result   *Result
	hasTests bool
	summary  struct{ Failed json.Number } // which some reporters quote
}

func parseCTRF(in *bufio.Reader, firstLine int, result *Result) error {
	source := &shortStrings{in: in, line: firstLine}
	c := ctrf{json: json.NewDecoder(source), result: result}
	var err error
	for more := true; more && err == nil; more = err == nil && c.anotherReport() {
		err = c.object(func(key string) error {
			if key == "results" {
				return c.object(c.results)
			}
			return c.skip()
		})
	}
	failures, _ := c.summary.Failed.Float64()
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return cutOff(source.line, "before the JSON is complete")
	case err != nil:
		unread, _ := io.ReadAll(c.json.Buffered())
		return fmt.Errorf("near line %d: %w", source.line-bytes.Count(unread, []byte("\n")), err)
	case !c.hasTests:
		*result = Result{}
		return fmt.Errorf("%w: this JSON has no results.tests", ErrUnknownFormat)
	case failures > 0 && !result.Fails():
		result.problem("the summary reports a failure that no test case shows")
	}
	return nil
}

// anotherReport reports whether a second object follows, as after `cat *.json`.
func (c *ctrf) anotherReport() bool {
	if !c.json.More() {
		return false
	}
	var next [1]byte
	_, _ = c.json.Buffered().Read(next[:]) // More has buffered this byte
	return next[0] == '{'
}

func (c *ctrf) results(key string) error {
	switch key {
	case "summary":
		return c.json.Decode(&c.summary)
	case "tests":
		c.hasTests = true
		return c.members('[', c.test)
	}
	return c.skip()
}

func (c *ctrf) test() error {
	// Reporters differ in the types of all but the name and the status.
	var test struct {
		Name, Status                    string
		Suite, FilePath, Message, Flaky json.RawMessage
	}
	if err := c.json.Decode(&test); err != nil {
		return err
	}
	prefix, name := filePrefix(ctrfText(test.FilePath)), test.Name
	if suite := ctrfText(test.Suite); suite != "" && !strings.HasPrefix(name, suite) {
		name = suite + groupMark + name
	}
	switch status := strings.ToLower(strings.TrimSpace(test.Status)); {
	case status == "passed" && string(test.Flaky) == "true":
		c.result.count(Flaky, prefix, name)
	case status == "passed":
		c.result.count(Passed, prefix, name)
	case status == "failed":
		c.result.count(Failed, prefix, name)
		c.result.explain(prefix, name, ctrfText(test.Message))
	case status == "skipped" || status == "pending" || status == "other":
		c.result.count(Skipped, prefix, name)
	default:
		return fmt.Errorf("test %q has the status %q, which CTRF does not define", printable(test.Name), printable(test.Status))
	}
	return nil
}

// ctrfText reads a string, or a list of groups. Anything else is no text.
func ctrfText(value json.RawMessage) string {
	var text string
	var groups []string
	if json.Unmarshal(value, &text) != nil && json.Unmarshal(value, &groups) == nil {
		return strings.Join(groups, groupMark)
	}
	return text
}

// object calls value for each key, with the decoder before that key's value.
func (c *ctrf) object(value func(key string) error) error {
	return c.members('{', func() error {
		token, err := c.json.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return value(key)
	})
}

func (c *ctrf) members(open json.Delim, member func() error) error {
	token, err := c.json.Token()
	if err != nil {
		return err
	}
	if token != open {
		return fmt.Errorf("CTRF has %q here, not %q", open.String(), printable(fmt.Sprint(token)))
	}
	for c.json.More() {
		if err := member(); err != nil {
			return err
		}
	}
	_, err = c.json.Token()
	return err
}

func (c *ctrf) skip() error { return c.json.Decode(new(json.RawMessage)) }

// shortStrings passes JSON on with every string cut to about maxValueSize and
// its raw control bytes replaced, so that a log pasted into a message neither
// fills the memory nor spoils the report.
type shortStrings struct {
	in       io.Reader
	line     int
	inString bool
	size     int  // of the string so far
	escaped  bool // the last byte was a backslash that escapes this one
	hexLeft  int  // digits left of a \u escape
	dropping bool
}

func (s *shortStrings) Read(p []byte) (int, error) {
	for {
		n, err := s.in.Read(p)
		kept := 0
		for _, c := range p[:n] {
			if c == '\n' {
				s.line++
			}
			if s.keeps(c) {
				if s.inString && c < ' ' {
					c = ' '
				}
				p[kept] = c
				kept++
			}
		}
		if kept > 0 || n == 0 || err != nil {
			return kept, err
		}
	}
}

func (s *shortStrings) keeps(c byte) bool {
	switch {
	case !s.inString:
		s.inString, s.size = c == '"', 0
		return true
	case s.escaped:
		s.escaped = false
		if c == 'u' {
			s.hexLeft = 4
		}
	case c == '"':
		s.inString, s.dropping, s.hexLeft = false, false, 0
	case s.hexLeft > 0:
		s.hexLeft--
	default:
		s.escaped, s.dropping = c == '\\', s.size > maxValueSize
	}
	s.size++
	return !s.dropping
}
