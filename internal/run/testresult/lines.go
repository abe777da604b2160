package testresult

import (
	"bytes"
	"io"
)

// maxLineSize is how much of a line is looked at. No runner puts a verdict
// further in.
const maxLineSize = 16 << 10

const escape = 0x1b

// line is one line of text as a terminal would show it.
type line struct {
	text string // without escape sequences and trailing space
	// body is text without its indent of spaces. Only a reader gets these two.
	body   string
	indent int
	number int
	// redraws is set where the line moves the cursor up, as a live display
	// does to erase what it drew before.
	redraws bool
}

// lineWriter cuts a stream into lines. It takes LF, CRLF and a lone CR as the
// end of one.
type lineWriter struct {
	each    func(line)
	partial []byte
	number  int
	afterCR bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for chunk := range bytes.Lines(p) {
		for len(chunk) > 0 {
			end := bytes.IndexByte(chunk, '\r')
			if end < 0 && chunk[len(chunk)-1] == '\n' {
				end = len(chunk) - 1
			}
			if end < 0 {
				w.keep(chunk)
				break
			}
			w.keep(chunk[:end])
			if len(w.partial) > 0 || !w.afterCR {
				w.endLine()
			}
			w.afterCR = chunk[end] == '\r'
			chunk = chunk[end+1:]
		}
	}
	return len(p), nil
}

func (w *lineWriter) keep(text []byte) {
	w.partial = append(w.partial, text[:min(len(text), maxLineSize-len(w.partial))]...)
}

func (w *lineWriter) endLine() {
	text, redraws := stripEscapes(w.partial)
	for len(text) > 0 && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	w.number++
	w.partial = w.partial[:0]
	w.each(line{text: string(text), number: w.number, redraws: redraws})
}

// flush delivers a last line that has no line end.
func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.endLine()
	}
}

// eachLine calls each for every line of r, and returns the number of the last.
// The first is numbered firstLine.
func eachLine(r io.Reader, firstLine int, each func(line)) (lastLine int, err error) {
	w := lineWriter{each: each, number: firstLine - 1}
	_, err = io.Copy(&w, r)
	w.flush()
	return w.number, err
}

// stripEscapes removes terminal escape sequences from text, in place. What
// stands before a move to the first column goes too, since it is overwritten.
func stripEscapes(text []byte) (plain []byte, cursorUp bool) {
	i := bytes.IndexByte(text, escape)
	if i < 0 {
		return text, false
	}
	plain = text[:i]
	for i < len(text) {
		if text[i] != escape {
			plain = append(plain, text[i])
			i++
			continue
		}
		sequence := text[i : i+escapeSize(text[i:])]
		i += len(sequence)
		switch {
		case string(sequence) == "\x1b[1G" || string(sequence) == "\x1b[G" || string(sequence) == "\x1b[0G":
			plain = plain[:0]
		case string(sequence) == "\x1b[1E": // what follows is on the next line, and is drawn again
			return plain, cursorUp
		case len(sequence) > 2 && sequence[1] == '[':
			final := sequence[len(sequence)-1]
			cursorUp = cursorUp || final == 'A' || final == 'F'
		}
	}
	return plain, cursorUp
}

// escapeSize is the length of the escape sequence with which text starts.
func escapeSize(text []byte) int {
	if len(text) < 2 {
		return len(text)
	}
	switch text[1] {
	case '[': // a control sequence ends with its first letter
		for i := 2; i < len(text); i++ {
			if text[i] >= '@' && text[i] <= '~' {
				return i + 1
			}
		}
		return len(text)
	case ']': // a title or a link ends with BEL or with the next escape
		if end := bytes.IndexAny(text[2:], "\a\x1b"); end >= 0 && text[2+end] == '\a' {
			return 3 + end
		} else if end >= 0 {
			return 2 + end
		}
		return len(text)
	case '(', ')':
		return min(3, len(text))
	}
	return 2
}
