package cisetup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/claimpin/claimpin/internal/base/hint"
)

// maxSourceBytes bounds the SOURCE argument.
const maxSourceBytes = 2048

// source says where CI gets claimpin. Exactly one of URL, Project and Path is
// set. Every field holds only characters that mean nothing to YAML's double
// quotes, a shell, or either host's variable expansion.
type source struct {
	URL     string // a git repository
	Project string // OWNER/REPO on the CI's own forge
	Ref     string // of URL or Project
	Path    string // in the gated repository
}

const sourceForms = "give a git URL with a tag or commit (https://git.example.com/tools/claimpin.git@v1), " +
	"OWNER/REPO@REF on the same forge, or a path in this repository (tools/claimpin)"

func parseSource(text string) (source, error) {
	s, err := splitSource(strings.ReplaceAll(strings.TrimSpace(text), `\`, "/"))
	if err != nil {
		// The text is not shown: it may hold a password.
		return source{}, hint.Wrap(fmt.Errorf("--from: %w", err), sourceForms)
	}
	return s, nil
}

func splitSource(text string) (source, error) {
	if text == "" {
		return source{}, errors.New("claimpin is not published, so CI must be told where to get it")
	}
	if len(text) > maxSourceBytes {
		return source{}, fmt.Errorf("longer than %d bytes", maxSourceBytes)
	}
	if at := strings.IndexFunc(text, isUnsafe); at >= 0 {
		return source{}, fmt.Errorf("%q cannot be written into a CI script", []rune(text[at:])[0])
	}
	place, ref := cutRef(text)
	first, _, _ := strings.Cut(place, "/")
	switch {
	case place == "" || place[0] == '-' || strings.HasPrefix(ref, "-") || ref == "" && place != text || strings.Contains(place+ref, "#"):
		return source{}, errors.New("the repository or its ref is malformed")
	case place[0] == '/' || place[0] == '~' || len(first) == 2 && first[1] == ':':
		return source{}, errors.New("CI cannot reach a path of this machine")
	case strings.Contains(first, ":"):
		if u, err := url.Parse(place); strings.Contains(place, "://") && (err != nil || u.User != nil && u.Scheme != "ssh") {
			return source{}, errors.New("the URL is malformed or holds a credential, which would be committed")
		}
		return source{URL: place, Ref: cmp.Or(ref, "HEAD")}, nil
	case first != place && first[0] != '.' && strings.Contains(first, ".") && (ref != "" || strings.Count(place, "/") > 1):
		return source{URL: "https://" + place, Ref: cmp.Or(ref, "HEAD")}, nil
	case ref != "" && first != place && first[0] != '.':
		return source{Project: strings.TrimSuffix(place, ".git"), Ref: ref}, nil
	case ref != "":
		return source{}, errors.New("a path in this repository takes no ref")
	case !fs.ValidPath(path.Clean(place)):
		return source{}, errors.New("the path leaves the repository")
	}
	return source{Path: path.Clean(place)}, nil
}

// cutRef splits off "#REF" or "@REF". An @ before the path starts is a user name.
func cutRef(text string) (place, ref string) {
	if place, ref, ok := strings.Cut(text, "#"); ok {
		return place, ref
	}
	start := 0
	if scheme, _, ok := strings.Cut(text, "://"); ok {
		start = len(scheme + "://")
		start += max(strings.Index(text[start:], "/"), 0)
	} else {
		start = max(strings.IndexAny(text, ":/"), 0)
	}
	if at := strings.Index(text[start:], "@"); at >= 0 {
		return text[:start+at], text[start+at+1:]
	}
	return text, ""
}

func isUnsafe(r rune) bool {
	plain := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !plain && !strings.ContainsRune("-_./:@#+~", r)
}
