package jsonedit

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func addRule(t *testing.T, doc *Document) error {
	t.Helper()
	rules, err := doc.Root().Array("rules")
	if err != nil {
		return err
	}
	return rules.Append(json.RawMessage(`{"new":1}`))
}

func removeRule(doc *Document) {
	rules := doc.Root().Get("rules")
	rules.DeleteFunc(func(n Node) bool { return n.Get("new").Exists() })
	if rules.Empty() {
		doc.Root().Delete("rules")
	}
}

var layouts = map[string]struct{ before, after string }{
	"empty":   {"{}\n", "{\n  \"rules\": [\n    {\n      \"new\": 1\n    }\n  ]\n}\n"},
	"compact": {`{"z":1.50,"a":"\u003c"}`, `{"z":1.50,"a":"\u003c","rules":[{"new":1}]}`},
	"tabs, CRLF and a byte order mark": {
		"\ufeff{\r\n\t\"z\": 1\r\n}",
		"\ufeff{\r\n\t\"z\": 1,\r\n\t\"rules\": [\r\n\t\t{\r\n\t\t\t\"new\": 1\r\n\t\t}\r\n\t]\r\n}",
	},
	"array on one line": {"{\n    \"rules\": [1, 2]\n}", "{\n    \"rules\": [1, 2,{\"new\":1}]\n}"},
	"comment stays with its entry": {
		"{\n \"rules\": [\n  1 // one\n ]\n}",
		"{\n \"rules\": [\n  1, // one\n  {\n   \"new\": 1\n  }\n ]\n}",
	},
	"trailing comma": {`{"rules":[1,],}`, `{"rules":[1,{"new":1},],}`},
	"repeated key":   {`{"rules":[1],"rules":[2]}`, `{"rules":[1],"rules":[2,{"new":1}]}`},
}

func TestAnEditFollowsTheLayoutAndCanBeUndone(t *testing.T) {
	for name, test := range layouts {
		t.Run(name, func(t *testing.T) {
			doc, err := Parse([]byte(test.before))
			if err != nil {
				t.Fatal(err)
			}
			if err := addRule(t, doc); err != nil {
				t.Fatal(err)
			}
			if got := string(doc.Bytes()); got != test.after {
				t.Fatalf("added:\n got %q\nwant %q", got, test.after)
			}
			if doc, err = Parse(doc.Bytes()); err != nil {
				t.Fatal(err)
			}
			removeRule(doc)
			if got := string(doc.Bytes()); got != test.before {
				t.Errorf("removed:\n got %q\nwant %q", got, test.before)
			}
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": }":                       "line 2",
		"[]":                                "not a JSON object",
		"\xff\xfe{\x00}\x00":                "UTF-16",
		`{"rules":{}}`:                      `"rules" is not an array`,
		"//\"\n" + strings.Repeat("[", 1e6): "deeper than 200",
	} {
		doc, err := Parse([]byte(text))
		if err == nil {
			err = addRule(t, doc)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzEdit holds that an edit never breaks a document, loses a key or turns
// standard JSON into something that a strict reader rejects.
func FuzzEdit(f *testing.F) {
	for _, test := range layouts {
		f.Add(test.before)
		f.Add(test.after)
	}
	f.Add("{\"rules\":[1 ,// a\n{\"new\":1}/*b*/,2 ,{\"new\":2}]}")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Parse([]byte(text))
		if err != nil {
			return
		}
		standard, keys := doc.Standard(), doc.Root().Keys()
		check := func(step string) {
			again, err := Parse(doc.Bytes())
			if err != nil || standard && !again.Standard() {
				t.Fatalf("%s: %q became %q: %v", step, text, doc.Bytes(), err)
			}
			for _, key := range keys {
				if key != "rules" && !slices.Contains(again.Root().Keys(), key) {
					t.Fatalf("%s: %q lost %q", step, text, key)
				}
			}
		}
		if addRule(t, doc) != nil {
			return
		}
		check("add")
		removeRule(doc)
		check("remove")
	})
}
