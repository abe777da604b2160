package split

import (
	"bytes"
	"strings"
)

// mentionedPaths returns the paths in a source text that contain the marker. It
// reads the arguments of a call like Join("..", "b", "x") as one path. It knows
// no syntax, so it also finds paths in comments, which costs only a rerun.
func mentionedPaths(text []byte, marker string) []string {
	var paths []string
	for at := 0; ; {
		found := bytes.Index(text[at:], []byte(marker))
		if found < 0 {
			return paths
		}
		start, end := pathStart(text, at, at+found), pathEnd(text, at+found+len(marker))
		paths = append(paths, joinArguments(string(text[start:end])))
		// What stands before the marker's own string may be no part of the path.
		if quote := bytes.LastIndexAny(text[start:at+found], `"'`); quote >= 0 {
			paths = append(paths, joinArguments(string(text[start+quote+1:end])))
		}
		at = end
	}
}

// pathStart returns where the path that holds text[at] starts, but no less than least.
func pathStart(text []byte, least, at int) int {
	for at > least {
		gap := argumentGap(text[least:at], bytes.HasSuffix)
		if gap == 0 && !isPathByte(text[at-1]) {
			break
		}
		at -= max(gap, 1)
	}
	return at
}

func pathEnd(text []byte, at int) int {
	for at < len(text) {
		gap := argumentGap(text[at:], bytes.HasPrefix)
		if gap == 0 && !isPathByte(text[at]) {
			break
		}
		at += max(gap, 1)
	}
	return at
}

// argumentGaps are what stands between two quoted arguments.
var argumentGaps = [...]string{`", "`, `','`, `', '`, `","`, `").join("`}

// argumentGap returns the length of the gap that text starts or ends with, or 0.
func argumentGap(text []byte, has func(text, gap []byte) bool) int {
	for _, gap := range argumentGaps {
		if has(text, []byte(gap)) {
			return len(gap)
		}
	}
	return 0
}

func joinArguments(text string) string {
	for _, gap := range argumentGaps {
		text = strings.ReplaceAll(text, gap, "/")
	}
	return strings.TrimLeft(text, "/")
}

func isPathByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80 || strings.IndexByte("/._-@+", c) >= 0
}
