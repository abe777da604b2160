package spec_test

import (
	"strings"
	"testing"

	"github.com/claimpin/claimpin/internal/model/spec"
)

func TestFormattingIsNoChange(t *testing.T) {
	for name, pair := range map[string][2]string{
		"ticked":           {"- [ ] a\n- [ ] b", "* [x] a\n\n+ [-] b"},
		"ticked, linked":   {"- [ ] [a](b)", "- [x] [a](b)"},
		"wrapped":          {"a b `c d`", "a  \nb `c\nd`"},
		"wrapped quote":    {"> a b", "> a\nb"},
		"wrapped Chinese":  {"最多重试 2 次。然后放弃", "最多重\n试\n2 次。\n然后放弃"},
		"emphasis":         {"MUST not", "**MUST** _not_"},
		"headings":         {"## A\n### B", "A\n=\nB\n-"},
		"numbering":        {"1. a\n2. b", "1) a\n1) b"},
		"indentation":      {"- a\n  - b", "-   a\n\t- b"},
		"code fence":       {"    a\n     b", "~~~\na\n b  \n~~~"},
		"table":            {"a|b\n-|-\n1|2", "| a  | b |\n|:--:|--:|\n| 1  | 2 |"},
		"link style":       {"[a](/b) <http://c>", "[a][x] http://c\n\n[X]: /b"},
		"escapes":          {"a_b & c", `a\_b &amp; c`},
		"accents":          {"é a", "e\u0301\u00a0a"},
		"layout":           {"a b", "<!-- prettier-ignore -->\na<br>b\n\n---\n<a id=\"next\"></a>"},
		"footnote label":   {"a[^1]\n\n[^1]: b c", "a[^note]\n\n[^note]: b\n    c"},
		"saved on Windows": {"# A\nb\n", "\ufeff# A\r\nb"},
	} {
		if a, b := spec.Normalize(pair[0]), spec.Normalize(pair[1]); a != b {
			t.Errorf("%s: %q differs from %q", name, a, b)
		}
	}
}

// Records hold pins, so another spelling would turn every stored claim to changed.
func TestTheSpellingOfAPinIsFixed(t *testing.T) {
	const source = `---
status: draft
---
Retries
-------

* [x] Retry **at most** ` + "`2`" + ` times,
  see [RFC][r] and ![plan](p.png "Plan").[^why]
    * ~~Never~~ log 2*3*4 &amp; <https://example.com>.

#### Limits

3) First
4) Second

| Case | Wait |
|------|-----:|
| 429  | 5 s  |

> \# 最多
> 重试

<!-- A   remark -->

~~~go
  x := 1
~~~

[r]: https://example.com/rfc
[^why]: Load.
`
	const want = `---
status: draft
---
# Retries
- Retry at most ` + "`2`" + ` times, see [RFC](https://example.com/rfc) and ![plan](p.png "Plan").[^]
  - ~~Never~~ log 2*3*4 & https://example.com.
## Limits
3. First
4. Second
| Case | Wait |
| 429 | 5 s |
> \#最多重试
<!-- A remark -->
` + "```go\n  x := 1\n```" + `
[^]: Load.`
	if got := spec.Normalize(source); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestMeaningIsAChange(t *testing.T) {
	for name, pair := range map[string][2]string{
		"case":             {"MUST", "must"},
		"sign":             {"x < 5", "x > 5"},
		"struck":           {"not now", "~~not~~ now"},
		"struck for real":  {`\~\~not\~\~`, "~~not~~"},
		"struck in HTML":   {"not now", "<del>not</del> now"},
		"commented out":    {"a\n\nb", "a\n\n<!-- b -->"},
		"comment":          {"<!--\nx\n-->", "<!--\ny\n-->"},
		"link target":      {"[a][x]\n\n[x]: /b", "[a][x]\n\n[x]: /c"},
		"link named x":     {"- [x](/a)", "- [x](/b)"},
		"image":            {"![a](1.png)", "![a](2.png)"},
		"arithmetic":       {"2*3*4", "234"},
		"space in code":    {"`a b`", "`a  b`"},
		"tag in code":      {"`a<br>b`", "`a<br/>b`"},
		"code indentation": {"```\nif a:\n  b\n```", "```\nif a:\nb\n```"},
		"box in code":      {"```\n- [ ] a\n```", "```\n- [x] a\n```"},
		"nesting":          {"- a\n- b", "- a\n  - b"},
		"order":            {"1. a\n2. b", "1. b\n2. a"},
		"first number":     {"3. times", "4. times"},
		"subsection":       {"# A\n## B\n## C", "# A\n## B\n### C"},
		"cell moved":       {"a|b\n-|-\nx| ", "a|b\n-|-\n| |x"},
		"surplus cell":     {"a|b\n-|-\n1|`x|y`", "a|b\n-|-\n1|`x|z`"},
		"footnote":         {"a[^1]\n\n[^1]: twice", "a[^1]\n\n[^1]: once"},
		"front matter":     {"---\nlimit: 2\n---\na", "---\nlimit: 1\n---\na"},
		"Korean spacing":   {"아버지가 방에", "아버지 가방에"},
		"unused [a]: b":    {"[a]: b c d", "[a]: b c e"},
	} {
		if a, b := spec.Normalize(pair[0]), spec.Normalize(pair[1]); a == b {
			t.Errorf("%s: both are %q", name, a)
		}
	}
}

func TestAPinFollowsWhatItsTextDependsOn(t *testing.T) {
	const doc = "## ADDED Requirements\n### A\nSee [it][x].[^n]\n## B\nOther.\n\n[x]: /one\n[^n]: Twice only.\n"
	pin := func(doc string) string { return resolve(t, reader("s.md", doc), "s.md#a").Text }
	for old, changes := range map[string]bool{"one": true, "Twice": true, "ADDED": true, "Other": false} {
		if got := pin(strings.Replace(doc, old, "REMOVED", 1)) != pin(doc); got != changes {
			t.Errorf("replacing %q: changed is %v", old, got)
		}
	}
}

func TestOtherFilesArePinnedWhole(t *testing.T) {
	pin := func(content string) string { return resolve(t, reader("a.txt", content), "a.txt").Text }
	if pin("a\nb\n") != pin("\ufeffa\r\nb") {
		t.Error("line ends changed the pin")
	}
	large := strings.Repeat("a", spec.MaxFileSize+5)
	for _, pair := range [][2]string{{"a b", "a\nb"}, {"- a", "* a"}, {"\x00a", "\x00b"}, {large + "a", large + "b"}} {
		if pin(pair[0]) == pin(pair[1]) {
			t.Errorf("%.20q and %.20q have one pin", pair[0], pair[1])
		}
	}
}

func TestChange(t *testing.T) {
	for _, c := range [][3]string{
		{"a", "a", ""},
		{"# R\n- Retry failed requests at most twice.", "# R\n- Retry failed requests at most once.", `"requests at most twice." is now "requests at most once."`},
		{"It must retry.", "It must not retry.", `"It must retry." is now "It must not retry."`},
		{"- a\n- c", "- a\n- b b\n- c", `"- b b" was added`},
		{"- a\n- b b\n- c", "- a\n- c", `"- b b" was removed`},
		{"a", "a\nb\nc", `"b / c" was added`},
		{"a\nb", "b", `"a" was removed`},
		{"请求最多重试两次然后放弃", "请求最多重试一次然后放弃", `"多重试两次然后" is now "多重试一次然后"`},
		{"if a:\n  b", "if a:\nb", `the spacing or indentation of "b" changed`},
		{"1 a b c d e f g h 2", "3 a b c d e f g h 4", `"1 a b c" is now "3 a b c"; "f g h 2" is now "f g h 4"`},
	} {
		if got := spec.Change(c[0], c[1]); got != c[2] {
			t.Errorf("%q to %q:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
	long := strings.Repeat("one two three four five six\n", 500)
	if got := spec.Change(long, strings.ReplaceAll(long, "one", strings.Repeat("x", 500))); len(got) > 1200 || !strings.HasSuffix(got, " more") {
		t.Errorf("not bounded: %s", got)
	}
}

func TestExcerptsKeepTheDifference(t *testing.T) {
	filler := strings.Repeat("the same line\n", 1000)
	old, now := spec.Excerpts(filler+"twice\n"+filler, filler+"never\n"+filler)
	if len(old) > 200 || !strings.Contains(old, "line\ntwice\nthe") || now != strings.Replace(old, "twice", "never", 1) {
		t.Errorf("got %q and %q", old, now)
	}
}
