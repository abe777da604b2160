package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/claimpin/claimpin/internal/base/when"
)

// keyPath leads to a value. An element of an array of tables is named by its
// index.
type keyPath []string

func (k keyPath) with(key string) keyPath { return append(slices.Clip(k), key) }

// in reports whether a decoded document has the key.
func (k keyPath) in(node any) bool {
	for _, key := range k {
		if fields, ok := node.(map[string]any); ok {
			node = fields[key]
			continue
		}
		elements, _ := asList(node)
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(elements) {
			return false
		}
		node = elements[i]
	}
	return node != nil
}

func asList(value any) ([]any, bool) {
	if tables, ok := value.([]map[string]any); ok {
		list := make([]any, len(tables))
		for i, t := range tables {
			list[i] = t
		}
		return list, true
	}
	list, ok := value.([]any)
	return list, ok
}

// decoder keeps the first fault, so that reading a table needs no error
// handling between its keys.
type decoder struct {
	name, text string
	fault      *Error
}

// table gives typed access to one TOML table. An absent or faulty key reads as
// the zero value.
type table struct {
	*decoder
	path   keyPath
	fields map[string]any
}

// fail records a fault of the key, or of the table itself if key is empty.
func (t table) fail(key, problem, way string) {
	if t.fault != nil {
		return
	}
	path := t.path
	if _, ok := t.fields[key]; ok || key != "" {
		path = path.with(key)
	}
	t.fault = &Error{File: t.name, Line: lineOf(t.text, path), Key: toml.Key(path).String(), Problem: problem, Hint: way}
}

func (t table) keys() []string { return slices.Sorted(maps.Keys(t.fields)) }

// only refuses every key that is not known.
func (t table) only(known []string) table {
	for _, key := range t.keys() {
		if t.fault == nil && !slices.Contains(known, key) {
			t.fail(key, "unknown key", suggest(key, known))
		}
	}
	return t
}

func suggest(key string, known []string) string {
	list := "the keys here are " + strings.Join(known, ", ")
	if slices.Contains(topKeys(), key) {
		return fmt.Sprintf("%q belongs at the top level, before the first [table]; %s", key, list)
	}
	if word := nearest(key, known); word != "" {
		return fmt.Sprintf("did you mean %q?", word)
	}
	switch {
	case slices.Contains(gateKeys(), key):
		return fmt.Sprintf("%q belongs under [gate]; %s", key, list)
	case slices.Contains(checkKeys(), key):
		return fmt.Sprintf("%q belongs under [checks.NAME]; %s", key, list)
	}
	return list
}

// get returns the key's value if it is a T. The example shows what one is.
func get[T any](t table, key, want, example string) T {
	value, ok := t.fields[key].(T)
	if !ok && t.fields[key] != nil {
		t.fail(key, "must be "+want, "for example: "+example)
	}
	return value
}

func (t table) table(key string) table {
	path := t.path.with(key)
	return table{t.decoder, path, get[map[string]any](t, key, "a table", "["+toml.Key(path).String()+"]")}
}

func (t table) tables(key string) []table {
	list, ok := asList(t.fields[key])
	var tables []table
	for i, element := range list {
		fields, isTable := element.(map[string]any)
		ok = ok && isTable
		tables = append(tables, table{t.decoder, t.path.with(key).with(strconv.Itoa(i)), fields})
	}
	if !ok && t.fields[key] != nil {
		t.fail(key, "must be an array of tables", "start each one with [["+key+"]], in double brackets")
	}
	return tables
}

// A cleaner checks one string and returns its canonical form.
type cleaner func(string) (string, error)

func (t table) clean(key, value string, clean cleaner) string {
	if strings.TrimSpace(value) == "" {
		t.fail(key, "has an empty value", "fill it in, or leave it out")
		return ""
	}
	cleaned, err := clean(value)
	if err != nil {
		t.fail(key, err.Error(), "")
	}
	return cleaned
}

func (t table) string(key string, clean cleaner) string {
	if t.fields[key] == nil {
		return ""
	}
	return t.clean(key, get[string](t, key, "a string", key+` = "…"`), clean)
}

// rawStrings returns a list as it is written, empty elements included.
func (t table) rawStrings(key string) []string {
	const want = "a list of strings"
	example := key + ` = ["…", "…"]`
	if single, ok := t.fields[key].(string); ok {
		example = fmt.Sprintf("%s = [%q]", key, single)
	}
	var values []string
	for _, element := range get[[]any](t, key, want, example) {
		value, ok := element.(string)
		if !ok {
			t.fail(key, "must be "+want, "for example: "+example)
		}
		values = append(values, value)
	}
	return values
}

func (t table) strings(key string, clean cleaner) []string {
	values := t.rawStrings(key)
	for i, value := range values {
		values[i] = t.clean(key, value, clean)
	}
	return values
}

func (t table) duration(key string) time.Duration {
	if t.fields[key] == nil {
		return 0
	}
	d, err := when.ParseDuration(get[string](t, key, "a duration in quotes, with its unit", key+` = "10m"`))
	switch {
	case err != nil:
		t.fail(key, err.Error(), "")
	case d == 0:
		t.fail(key, "must be longer than zero", "leave it out to set no limit")
	}
	return d
}
