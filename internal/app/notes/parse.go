package notes

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/claimpin/claimpin/internal/app/notes/markdown"
	"github.com/claimpin/claimpin/internal/base/digest"
	"github.com/claimpin/claimpin/internal/base/textfile"
)

var errGenerated = errors.New("not a note, but a generated file")

// parse reads the note in file. A file without front matter is a note too,
// summed up by its first line.
func parse(file string, data []byte) (*Note, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	if isGenerated(text) {
		return nil, errGenerated
	}
	n := &Note{Name: nameOf(file), FileName: file}
	n.header, n.Body, err = splitHeader(text)
	if err != nil {
		return nil, err
	}
	mapping, err := parseHeader(n.header)
	if err == nil {
		err = n.readFields(mapping)
	}
	if err != nil {
		if strings.Contains(n.header, "\u00a0") {
			err = fmt.Errorf("%w (it has no-break spaces, which YAML does not read as spaces)", err)
		}
		return nil, fmt.Errorf("broken front matter: %w", err)
	}
	if n.Summary == "" {
		n.Summary, n.Heading = markdown.FirstLine(n.Body)
	}
	n.Summary = shortLine(n.Summary, maxSummaryRunes*utf8.UTFMax)
	linked := map[string]bool{}
	for _, target := range markdown.Links(n.Summary + "\n" + n.Body) {
		if !linked[key(target)] {
			n.Links, linked[key(target)] = append(n.Links, target), true
		}
	}
	n.TextDigest = digest.Short(n.Summary + "\n" + n.Body)
	return n, nil
}

const conflictMarker = "<<<<<<<"

// isGenerated allows for git's conflict marker, which comes first where two branches made an index.
func isGenerated(text string) bool {
	if strings.HasPrefix(text, conflictMarker) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.HasPrefix(text, GeneratedMark)
}

// splitHeader separates the front matter from the body.
func splitHeader(text string) (header, body string, err error) {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if strings.HasPrefix(first, conflictMarker) {
		return "", "", errors.New("it starts with an unresolved merge conflict")
	}
	if strings.TrimSpace(first) != "---" {
		return "", strings.TrimSpace(text), nil
	}
	var lines strings.Builder
	for line := range strings.Lines(rest) {
		// Stray spaces must not become part of a pinned text.
		rest, line = rest[len(line):], strings.TrimRight(line, " \t\n")
		if line == "---" {
			return lines.String(), strings.Trim(rest, "\n"), nil
		}
		lines.WriteString(line + "\n")
	}
	return "", "", errors.New(`broken front matter: the closing "---" is missing`)
}

// parseHeader returns the mapping in header, with the file's line numbers.
func parseHeader(header string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("\n"+header), &document); err != nil {
		retryErr := yaml.Unmarshal([]byte("\n"+quoteDescription(header)), &document)
		if retryErr != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
	}
	if len(document.Content) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New(`want lines of the form "key: value"`)
	}
	return document.Content[0], nil
}

// quoteDescription repairs what agents often write in their own memory, and
// read back: a name, title or description with a bare colon in it.
func quoteDescription(header string) string {
	var out strings.Builder
	for line := range strings.Lines(header) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if (name == "name" || name == "title" || name == "description") && value != "" && !strings.ContainsAny(value[:1], `"'[{|>`) {
			line = name + ": " + strconv.Quote(value) + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func nameOf(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
