package testresult

import (
	"slices"
	"strings"
)

// maxGroupDepth bounds the groups that a test lies in.
const maxGroupDepth = 50

// outline follows the groups of a runner that prints each group's title above
// its tests, and indents those.
type outline []heading

type heading struct {
	indent int
	title  string
}

// looksPrinted reports whether a line is a piece of an object or a stack trace
// that a test printed, and so no group's title. "GET /users/{id}" is a title.
func looksPrinted(text string) bool {
	switch text[len(text)-1] {
	case ',', ';', '{', '[':
		return true
	case '}', ']':
		return len(text) <= 2 || strings.Contains(text, ": ") || text[len(text)-2] == ' '
	}
	return strings.HasPrefix(text, "at ") && strings.Contains(text, ":")
}

// enter starts a group.
func (o *outline) enter(indent int, title string) {
	o.leave(indent)
	if len(*o) < maxGroupDepth {
		*o = append(*o, heading{indent, title})
	}
}

func (o *outline) leave(indent int) {
	for len(*o) > 0 && (*o)[len(*o)-1].indent >= indent {
		*o = (*o)[:len(*o)-1]
	}
}

// name returns a test's title behind those of its groups.
func (o *outline) name(indent int, title string) string {
	o.leave(indent)
	for _, group := range slices.Backward(*o) {
		title = group.title + groupMark + title
	}
	return title
}
