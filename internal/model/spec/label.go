package spec

import (
	"slices"
	"strings"
	"unicode"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// label is the ID that a unit opens with, such as FR-001.
type label struct {
	id      string
	defines bool // set off by markup or punctuation, unlike a passing mention
	listed  bool // a requirement's ID, unlike "UTF-8"; see markListed
	series  bool // the document has other IDs of its family
}

var idPattern = memo.Regexp(`^\p{Lu}[\p{Lu}0-9]*?(?:[-_][\p{Lu}0-9]+)*?[-_]?[0-9]+(?:[.-][0-9]+)*[a-zA-Z]?$`)

func readLabel(words phrase) label {
	text := strings.TrimLeftFunc(words.plain, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) })
	text = plainHyphens(text)
	if rest, ok := cutRequirementWord(text); ok {
		text = strings.TrimLeft(rest, ": ")
	}
	end := strings.IndexFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Upper, unicode.Lower, unicode.Digit) && !strings.ContainsRune("-_.", r)
	})
	if end < 0 {
		end = len(text)
	}
	id := strings.TrimRight(text[:end], "-_.")
	if words.linksInside || !strings.ContainsAny(id, "0123456789") || !idPattern().MatchString(id) {
		return label{}
	}
	after := strings.TrimSpace(text[len(id):])
	setOff := after == "" || strings.IndexAny(after, ":：.-–—)]([|") == 0
	return label{id: id, defines: setOff || strings.Contains(plainHyphens(words.lead), id)}
}

// plainHyphens replaces the hyphens that word processors put into an ID.
func plainHyphens(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\u2010", "-"), "\u2011", "-")
}

// family returns the part of an ID before its number: "FR-" of "FR-008a".
func (l label) family() string {
	return l.id[:strings.IndexAny(l.id+"0", "0123456789")]
}

// markListed decides which IDs make up a checklist. One taken by mistake would
// displace all the headings of a document that has no IDs, so "UTF-8" and "S3"
// must not count. All of them can still be named in a REF.
func markListed(units []*unit) {
	members := map[string]map[string]bool{}
	for _, u := range units {
		if l := u.label; l.id != "" {
			if members[l.family()] == nil {
				members[l.family()] = map[string]bool{}
			}
			members[l.family()][l.id] = true
		}
	}
	for _, u := range units {
		l := u.label
		if l.id == "" {
			continue
		}
		number := l.id[len(l.family()):]
		padded := len(number) > 1 && number[0] == '0'
		series := len(members[l.family()]) > 1
		u.label.series = series
		hyphenated := strings.ContainsAny(l.id, "-_")
		title := u.span.From == u.parent.span.From && u.depth == 1 && u.hasSubsections && !series
		switch {
		case technicalTerm(l.family()) && !padded, title:
		case hyphenated:
			u.label.listed = padded || series || l.defines || u.kind == section
		default:
			u.label.listed = padded || series && (l.defines || u.kind == section)
		}
	}
}

// technicalTerm reports the prefixes of standards, products, priorities,
// quarters and versions, which look like IDs.
func technicalTerm(family string) bool {
	const alone = "P Q V H L"
	const anyhow = "UTF UCS SHA MD AES RSA CRC ISO IEC IEEE RFC PEP JSR ECMA ES CVE CWE FIPS SOC WCAG HTTP TLS SSL GPT COVID BSD GPL RS HS EC"
	return slices.Contains(strings.Fields(alone), family) || slices.Contains(strings.Fields(anyhow), strings.TrimRight(family, "-_"))
}

// requirementWords is "requirement" in the languages that specs are most often
// written in.
var requirementWords = [...]string{
	"requirement", "anforderung", "exigence", "requisito", "requerimiento", "vereiste", "wymaganie", "gereksinim", "krav",
	"требование", "вимога", "需求", "要件", "要求", "요구사항",
}

func cutRequirementWord(text string) (rest string, ok bool) {
	for _, word := range requirementWords {
		if len(text) > len(word) && strings.EqualFold(text[:len(word)], word) {
			return text[len(word):], true
		}
	}
	return "", false
}

// requirementHeading returns the short name of a heading like "Requirement 3:
// Replay" ("Requirement 3") or "Requirement: Sorting" ("Sorting"), else "".
func requirementHeading(heading string) string {
	rest, ok := cutRequirementWord(heading)
	if !ok {
		return ""
	}
	rest = strings.TrimLeft(rest, " #")
	if name := strings.TrimLeft(rest, ":："); name != rest {
		return strings.TrimSpace(name)
	}
	if after := strings.TrimLeft(rest, "0123456789."); after != rest {
		return heading[:len(heading)-len(after)]
	}
	return ""
}

var storyPattern = memo.Regexp(`(?i)^[^\pL\pN]*((?:user )?story #?[0-9]+(?:[.-][0-9]+)*)`)

// storyHeading returns the short name of a heading like "Story 1.2: Print a
// label" or "User Story 3 - Log in", else "".
func storyHeading(heading string) string {
	if !strings.Contains(strings.ToLower(heading), "story ") {
		return ""
	}
	match := storyPattern().FindStringSubmatch(heading)
	if match == nil {
		return ""
	}
	return match[1]
}

// removedHeading recognises the part of an OpenSpec delta that withdraws
// requirements.
func removedHeading(heading string) bool {
	return heading == "REMOVED" || strings.EqualFold(heading, "removed requirements")
}
