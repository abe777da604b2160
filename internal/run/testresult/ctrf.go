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
	err := c.reports()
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

// reports reads one report after another.
func (c *ctrf) reports() error {
	for {
		err := c.object(func(key string) error {
			if key == "results" {
				return c.object(c.results)
			}
			return c.skip()
		})
		if err != nil || !c.anotherReport() {
			return err
		}
	}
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
