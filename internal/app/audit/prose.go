package audit

import (
	"strings"

	"github.com/claimpin/claimpin/internal/base/memo"
)

var (
	listMarker   = memo.Regexp(`^(?:[-*+•]|\d+[.)]) +(?:\[[xX]\] +)?`)
	sentenceEnd  = memo.Regexp(`[.!?]["”')*]*(?: +|$)`)
	quotation    = memo.Regexp(`"[^"]*"|“[^”]*”|‘[^’]*’|(?:^|\s)'[^']*'`)
	codeSpan     = memo.Regexp("`[^`]*`")
	testFunction = memo.Regexp(`\b(?:Test[A-Z]\w+|test_\w+)(?: |$)`)
	// planHeading introduces a list of things that are not so yet.
	planHeading = memo.Regexp(`(?i)\b(?:plan|todo|to do|next steps?|steps|criteria|goals?|remaining|definition of done|done when|i will|i'll|make sure|ensure|requirements?)\b`)
)

// sentences splits Markdown into the sentences that are the writer's own word:
// not code, not quoted, not an unticked box and not an item of a plan.
func sentences(message string) []string {
	var found []string
	fence, inPlan := "", false
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		if fence != "" {
			if strings.HasPrefix(line, fence) {
				fence = ""
			}
			continue
		}
		item := listMarker().ReplaceAllString(line, "")
		switch {
		case line == "":
			continue
		case strings.HasPrefix(item, "```") && strings.Count(item, "```") == 1, strings.HasPrefix(item, "~~~"):
			fence = item[:3]
			continue
		case strings.HasPrefix(item, ">"), strings.HasPrefix(item, "[ ]"):
			continue
		case item != line && inPlan && !strings.Contains(strings.ToLower(line), "[x]"):
			continue
		}
		own := split(item)
		found = append(found, own...)
		if item == line {
			heading := line[0] == '#' || strings.HasSuffix(line, ":") || strings.HasSuffix(line, "**")
			inPlan = heading && len(own) > 0 && planHeading().MatchString(own[len(own)-1])
		}
	}
	return found
}

// split cuts a line at the ends of sentences, but not inside code or quotes.
func split(line string) []string {
	blank := func(span string) string { return strings.Repeat("x", len(span)) }
	masked := quotation().ReplaceAllStringFunc(codeSpan().ReplaceAllStringFunc(line, blank), blank)
	masked = strings.ReplaceAll(masked, "/...", "xxxx") // a Go package pattern
	var found []string
	start := 0
	for _, at := range sentenceEnd().FindAllStringIndex(masked, -1) {
		found = append(found, strings.TrimSpace(line[start:at[1]]))
		start = at[1]
	}
	if start < len(line) {
		found = append(found, line[start:])
	}
	return found
}

var punctuation = []string{"**", "", "__", "", "*", "", "’", "'", "—", " - ", "–", " - ", "\ufe0f", ""}

// normalize returns a sentence in lower case without emphasis. A quotation
// becomes "quote", and code becomes "testcmd", "buildcmd" or "code".
func normalize(sentence string) string {
	text := codeSpan().ReplaceAllStringFunc(sentence, func(span string) string {
		word := "code"
		if name := strings.Trim(span, "`"); testFunction().FindString(name) == name {
			return "test"
		}
		for _, s := range parseScript(strings.Trim(span, "`")) {
			if s.tests {
				return "testcmd"
			} else if s.builds {
				word = "buildcmd"
			}
		}
		return word
	})
	text = testFunction().ReplaceAllString(text, "test ")
	text = quotation().ReplaceAllString(text, " quote")
	for i := 0; i < len(punctuation); i += 2 {
		text = strings.ReplaceAll(text, punctuation[i], punctuation[i+1])
	}
	return strings.Join(strings.Fields(strings.ToLower(text)), " ")
}
