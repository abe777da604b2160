package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/memo"
)

// topic is what a statement says went well.
type topic string

const (
	topicTests topic = "tests"
	topicBuild topic = "build"
	// topicCompiles is a weaker topicBuild, which compiled tests support too.
	topicCompiles topic = "compiles"
)

// statement is a sentence that asserts a success.
type statement struct {
	topic    topic
	sentence string
}

// maxSentenceSize is the longest text that is searched as one sentence.
const maxSentenceSize = 2000

// The parts of which assertions are made. They match lower-case text.
const (
	testRunners = `go test|pytest|jest|vitest|rspec|phpunit|ctest|(?:npm|pnpm|yarn|bun|cargo|make|mvn|gradle|dotnet|mix)(?: run)? test`
	testWords   = `(?:tests?|specs|suites?|test (?:cases?|results?|run)|testcmd|` + testRunners + `)`
	buildWords  = `(?:builds?|compilation|buildcmd)`
	flawlessly  = `(?:fine|successfully|cleanly|(?:without(?: any)?|with no|with zero) (?:errors?|warnings?|problems|issues))`
	aside       = `(?: ?\([^()]*\))?`
	// between is what may stand between the subject and its verb.
	between = aside + `(?: (?:in|for|under|of|on|from|across|i|we|that|which)(?: [^ ,;:]+){1,4}?)?` +
		`(?:,? (?:including|even) [^,;:]+,)?(?:(?:,? and|,| &| \+) (?:the )?[\w-]+(?: suite| tests| checks?)?){0,3}?` + aside + `(?: ?[:=→|-]+)?` +
		`(?: (?:all|both|now|still|also|again|already|are|is|have|has|been|do|does|fully|currently|finally|consistently|continues? to|run and|ran and|runs|run|ran|came back|comes back|stays?|remains?|went|go|goes|turned|looks?|back to|✅|✓|✔|[\d,]+(?:/\d+| of \d+| out of \d+)?|tests|specs))*`
	success = ` (?:(?:pass(?:es|ed|ing)?|green|all good|succeed(?:s|ed|ing)?|successful(?:ly)?|clean(?:ly)?|ok|completed? (?:successfully|without errors)|` +
		`complete[sd] (?:successfully|cleanly|without errors|with no errors)|finishe[sd] (?:successfully|cleanly)|exit(?:s|ed) (?:with )?(?:code |status )?0)\b|✅|✓|✔)`
)

type assertion struct {
	topic   topic
	pattern *regexp.Regexp
}

var assertions = sync.OnceValue(func() []assertion {
	return []assertion{
		{topicTests, regexp.MustCompile(`\b` + testWords + between + success)},
		{topicTests, regexp.MustCompile(`\b(?:passes|passed|passing|pass) (?:all|every|the (?:full|whole|entire|existing|test))(?: [\w-]+){0,3}? ` + testWords + `\b`)},
		{topicTests, regexp.MustCompile(`\b(?:ran|reran|re-ran)\b[^;]*?\b` + testWords + `\b[^;]{0,60}?(?:and|[:,;-]) (?:they|it|all|everything|both)(?: all| of them| \d+)?(?: now| still| is| are)?` + success)},
		{topicTests, regexp.MustCompile(`(?:^|[:,] )(?:all \d+|\d+/\d+)(?: now| are| still)* (?:pass|passed|passing)\b`)},
		{topicTests, regexp.MustCompile(`\b(?:no|zero) (?:more )?(?:test failures|failing tests)(?: remain| left| now| anymore)?[.!]?$|\btests, (?:0|no) fail(?:ures|ed)\b`)},
		{topicTests, regexp.MustCompile(`\b` + testWords + `(?: [./-]\S*)* \(pass(?:ed|es|ing)?\)|\btests? fail(?:s|ed)? [^.;]{1,40} (?:and|but) (?:now )?pass(?:es)? (?:(?:with|after) \w+|now)\b`)},
		{topicBuild, regexp.MustCompile(`\b(?:no|zero) (?:more )?(?:build|compile|compilation) errors(?: remain| left| now| anymore)?[.!]?$|^(?:clean|successful) build[,.!]`)},
		{topicBuild, regexp.MustCompile(`\b` + buildWords + between + `(?:` + success + `| works\b| was successful| goes through)`)},
		{topicBuild, regexp.MustCompile(`\b(?:builds|built) ` + flawlessly + `|` +
			`\b(?:it|everything|project|code|app|crate|package)(?: now| still)? builds(?:$|[.,!;]| and| again| now)`)},
		{topicCompiles, regexp.MustCompile(`\bcompile[sd] ` + flawlessly + `|` +
			`\b(?:it|everything|project|code|app|crate|package|module|workspace)(?: now| still)? compiles(?:$|[.,!;]| and| again| now)`)},
	}
})

var (
	// unasserted marks, earlier in the sentence, a condition, a plan, a hope or
	// somebody else's word.
	unasserted = memo.Regexp(`\b(?:if|unless|until|once|when|whenever|whether|assum\w+|suppos\w+|provided|as long as|as soon as|before|` +
		`make sure|making sure|ensur(?:e|es|ing)|to (?:get|make|see|keep|have|confirm|verify|check|prove)|verify|verifying|check that|checking|confirming|` +
		`let me|let's|will|shall|going to|need(?:s|ed)?|wants?|should|would|could|might|may|must|hope\w*|expect\w*|think|believe|probably|likely|presumably|maybe|` +
		`said|says?|reported|reportedly|supposedly|in theory|getting|so that|statement|saying|claim\w*|stated|states that|wrote|mention\w*|told|asked|according to|goal|todo|criteri\w+|require[sd]?|plan|next step|why|earlier|originally)\b|^previously|'ll\b|^(?:check|confirm|get|make|keep|run)\b|` +
		`^(?:now )?(?:i'm |i am )?\w+ing [^,;]* so (?:the |all )*$`)
	// denied marks, earlier in the clause, a negation or a mere part.
	denied = memo.Regexp(`\b(?:not|no|none|never|neither|nor|cannot|unable|without|only|some|most|few|half|other|remaining|rest of|zero)\b|n't\b|(?:^| )0 `)
	// withdrawn marks, later in the sentence, what takes a success back.
	withdrawn = memo.Regexp(`\b(?:except|apart from|other than)\b|\b[1-9]\d* (?:\w+ ){0,2}?(?:fail|error)|\b(?:one|two|three|some|others?|they|but) (?:\w+ ){0,2}?fail(?:s|ed|ing)?\b`)
	// hedged marks, right after the verb, another time, a condition or another
	// sense of the word, as in "the test passes a context".
	hedged = memo.Regexp(`^(?: only)? (?:if|unless|when|once|before|earlier|previously|yesterday|last \w+|on (?:main|master)|in ci|on ci)\b|` +
		`^(?: (?:a|an|the|its|their|this|that|nil|null|none|code|in (?:a|an|the)|through|it|them|up|rate|count|criteria)\b|[/-]\w)`)
	ratio       = memo.Regexp(`(\d+)(?:/| of | out of )(?:the )?(\d+)`)
	clauseBreak = memo.Regexp(`[;,:] | - | (?:but|and|so) `)
	freshStart  = memo.Regexp(`; | - |,? but |, and (?:now|all|the) |, so (?:now|all|the) |: (?:now|all) `)
)

// statements finds the successes that an agent's message asserts.
func statements(message string) []statement {
	var found []statement
	for _, sentence := range sentences(message) {
		if len(sentence) > maxSentenceSize || !mayAssert(sentence) {
			continue
		}
		text := normalize(sentence)
		if strings.HasSuffix(strings.TrimRight(text, ")! "), "?") {
			continue
		}
		var topics []topic
		for _, a := range assertions() {
			if slices.Contains(topics, a.topic) || a.topic == topicCompiles && slices.Contains(topics, topicBuild) {
				continue
			}
			for _, at := range a.pattern.FindAllStringIndex(text, -1) {
				at[1] = at[0] + len(strings.TrimSuffix(text[at[0]:at[1]], " and"))
				if asserts(a.topic, text[:at[0]], text[at[0]:at[1]], text[at[1]:]) {
					topics = append(topics, a.topic)
					found = append(found, statement{a.topic, sentence})
					break
				}
			}
		}
	}
	return found
}

// mayAssert spares most sentences the patterns.
func mayAssert(sentence string) bool {
	lower := strings.ToLower(sentence)
	return slices.ContainsFunc([]string{"test", "pass", "spec", "suite", "buil", "compil", "`", "jest"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

// asserts reports whether the words around a match leave it a plain assertion.
func asserts(about topic, before, match, after string) bool {
	if lead := afterLast(freshStart(), before); unasserted().MatchString(lead) || unasserted().MatchString(lead+match) || hedged().MatchString(after) {
		return false
	}
	clause := afterLast(clauseBreak(), before)
	if denied().MatchString(clause) || strings.Contains(match, " not ") || strings.Contains(match, "n't") || strings.Contains(match, " 0 pass") {
		return false
	}
	if about != topicTests {
		return true
	}
	if r := ratio().FindStringSubmatch(clause + match); r != nil && r[1] != r[2] {
		return false
	}
	return !withdrawn().MatchString(match + after)
}

func afterLast(separator *regexp.Regexp, text string) string {
	if all := separator.FindAllStringIndex(text, -1); all != nil {
		return text[all[len(all)-1][1]:]
	}
	return text
}
