package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"
	"golang.org/x/text/unicode/norm"
)

// maxJSONDepth is how deep in a file entries are looked for.
const maxJSONDepth = 8

// namedFeatureList reports feature_list.json, also spelled with a hyphen.
func namedFeatureList(file string) bool {
	return strings.EqualFold(strings.ReplaceAll(path.Base(file), "-", "_"), "feature_list.json")
}

// parseFeatureList makes a unit of each entry of a feature list: an array of
// objects that have "passes", or the features of a feature_list.json. Other
// JSON is pinned whole.
func parseFeatureList(file, source string) *document {
	notAList := undivided(file, `not a feature list, whose entries have "passes"`, source)
	if !namedFeatureList(file) && !strings.Contains(source, `"passes"`) {
		return notAList
	}
	// The standard parser goes first: it limits nesting, and refuses comments,
	// which would be in no pin.
	err := json.Unmarshal([]byte(source), new(json.RawMessage))
	var value hujson.Value
	if err == nil {
		value, err = hujson.Parse([]byte(source))
	}
	if err != nil {
		where := ""
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			where = fmt.Sprintf(" at line %d", 1+strings.Count(source[:syntax.Offset], "\n"))
		}
		return malformed(file, fmt.Sprintf("not valid JSON%s: %v", where, err), source)
	}
	b := listBuilder{doc: newDocument(file, featureList), source: source, lineEnds: lineEndsOf(source)}
	b.search(value, nil)
	if len(b.doc.units) == 0 {
		return notAList
	}
	b.doc.verbatim = source
	return b.doc.finish()
}

// listBuilder turns JSON into a document. Keys are sorted and escapes resolved,
// so a program that rewrites the file changes no pin.
type listBuilder struct {
	doc      *document
	source   string
	lineEnds lineEnds
}

func (b *listBuilder) emit(at hujson.Value, text string) {
	b.doc.lines = append(b.doc.lines, line{text: text, number: b.lineEnds.lineAt(at.StartOffset)})
}

// search looks for entries in a value, and gives all else a line of its own.
// The keys lead from the top of the file to the value.
func (b *listBuilder) search(v hujson.Value, keys []string) {
	object, isObject := v.Value.(*hujson.Object)
	array, isArray := v.Value.(*hujson.Array)
	switch {
	case isArray && b.holdsEntries(array, keys):
		for i, element := range array.Elements {
			b.entry(element, i+1)
		}
	case isArray && len(keys) < maxJSONDepth:
		for _, element := range array.Elements {
			b.search(element, append(slices.Clip(keys), "[]"))
		}
	case isObject && len(keys) < maxJSONDepth:
		members := slices.Clone(object.Members)
		slices.SortStableFunc(members, func(a, b hujson.ObjectMember) int { return cmp.Compare(keyOf(a), keyOf(b)) })
		for _, member := range members {
			b.search(member.Value, append(slices.Clip(keys), shorten(keyOf(member), quoteLength)))
		}
	default:
		b.emit(v, oneLine(strings.Join(keys, "."))+": "+oneLine(b.decode(v)))
	}
}

func keyOf(member hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String()
}

// holdsEntries reports an array of objects that have "passes". In a
// feature_list.json, "features" and an array at the top need not have it.
func (b *listBuilder) holdsEntries(array *hujson.Array, keys []string) bool {
	named := namedFeatureList(b.doc.path)
	if named && len(keys) > 0 && keys[len(keys)-1] == "features" {
		return true
	}
	return slices.ContainsFunc(array.Elements, func(element hujson.Value) bool {
		object, isObject := element.Value.(*hujson.Object)
		return isObject && (hasKey(object, "passes") || named && len(keys) == 0 && !hasKey(object, "features"))
	})
}

func hasKey(object *hujson.Object, key string) bool {
	return slices.ContainsFunc(object.Members, func(member hujson.ObjectMember) bool { return keyOf(member) == key })
}

func (b *listBuilder) decode(v hujson.Value) any {
	decoder := json.NewDecoder(strings.NewReader(b.source[v.StartOffset:v.EndOffset]))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // the whole file is known to be valid
	return value
}

// entry adds one feature. It is named by its "id" or, without one, by its position.
func (b *listBuilder) entry(v hujson.Value, position int) {
	u := &unit{kind: listItem, entry: true, parent: b.doc.root, span: Span{From: len(b.doc.lines)}}
	value := withoutProgressKeys(b.decode(v))
	fields, _ := value.(map[string]any)
	if len(fields) == 0 {
		b.emit(v, oneLine(value))
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		steps, isList := fields[key].([]any)
		if !isList {
			b.emit(v, oneLine(key)+": "+oneLine(fields[key]))
			continue
		}
		b.emit(v, oneLine(key)+":")
		for _, step := range steps {
			b.emit(v, "- "+oneLine(step))
		}
	}
	first := b.doc.lines[u.span.From]
	u.line, u.span.To, u.opening = first.number, len(b.doc.lines), first.text
	for _, key := range []string{"description", "name", "title"} {
		if title, _ := fields[key].(string); title != "" {
			u.opening = collapse(title)
			u.aliases = append(u.aliases, slug(u.opening))
		}
	}
	if id := entryID(fields["id"]); id != "" {
		u.label = label{id: id, defines: true, listed: true}
	} else {
		u.number = strconv.Itoa(position)
	}
	b.doc.units = append(b.doc.units, u)
}

// entryID returns an "id" as one step of a fragment, or "".
func entryID(id any) string {
	switch id.(type) {
	case string, json.Number:
		words := strings.FieldsFunc(fmt.Sprint(id), func(r rune) bool {
			return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune("/#%", r)
		})
		return norm.NFC.String(strings.Join(words, "-"))
	}
	return ""
}

// withoutProgressKeys removes "passes", and a "status" that isProgress knows,
// from an entry and from the objects in its lists of steps.
func withoutProgressKeys(value any) any {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			withoutProgressKeys(element)
		}
	case map[string]any:
		maps.DeleteFunc(value, isProgressField)
		if steps, ok := value["steps"].([]any); ok {
			withoutProgressKeys(steps)
		}
	}
	return value
}

func isProgressField(key string, field any) bool {
	switch field := field.(type) {
	case string:
		return (key == "passes" || key == "status") && isProgress(field)
	case bool, nil:
		return key == "passes"
	}
	return false
}

// oneLine writes plain text without its stray and unusual spaces, and any other
// value as compact JSON. Text that would read as JSON, such as "30", keeps its quotes.
func oneLine(value any) string {
	text, isText := value.(string)
	text = strings.Trim(strings.Map(plainSpace, text), " ")
	if isText && !strings.ContainsFunc(text, unicode.IsControl) && !json.Valid([]byte(text)) {
		return norm.NFC.String(text)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSuffix(out.String(), "\n")
}
