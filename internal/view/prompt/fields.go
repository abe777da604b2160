package prompt

import (
	"reflect"
	"strings"
	"time"

	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/render"
	"github.com/claimpin/claimpin/report"
)

// Note is a lesson that bears on the work, with how it stands now.
type Note struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Kind    string `json:"kind"`
	State   string `json:"state"`
}

// fields is a struct under the names of its JSON, which text/template can
// reach only through a map. Unlike the JSON it has every field, and its text is
// one harmless line.
type fields = map[string]any

// values is a list in fields.
type values = []any

// view returns what a template sees: the report, and its items again in groups.
func view(r *report.Report, notes []Note, empty bool) fields {
	data := structFields(reflect.ValueOf(*r))
	groups := map[string]values{"unclear_effects": nil, "not_verified": nil, "unchanged": nil, "verified": nil}
	for i, shown := range data["items"].(values) {
		group := "not_verified"
		switch item := r.Items[i]; {
		case item.Verdict.Passes():
			group = string(item.Verdict)
		case item.Type == report.TypeEffect && item.Verdict == report.Unknown:
			group = "unclear_effects"
		}
		groups[group] = append(groups[group], shown)
	}
	for name, items := range groups {
		data[name] = items
	}
	data["notes"], data["empty"], data["place"], data["drift"] = convert(reflect.ValueOf(notes)), empty, "", ""
	if r.Checkpoint != nil {
		data["place"], data["drift"] = plain.Line(render.Place(r.Checkpoint)), plain.Line(render.Drift(r.Checkpoint))
	}
	return data
}

func convert(v reflect.Value) any {
	switch value := v.Interface().(type) {
	case time.Time:
		return value.UTC().Format(time.RFC3339)
	case report.Command:
		words := make(report.Command, len(value))
		for i, word := range value {
			words[i] = plain.Line(word)
		}
		return words
	case report.Item:
		shown := structFields(v)
		shown["way_out"] = plain.Line(render.Fix(value))
		return shown
	case report.Reason:
		shown := structFields(v)
		shown["sentence"] = plain.Line(value.String())
		return shown
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return map[string]string(nil) // false to "if", and empty in each field
		}
		return convert(v.Elem())
	case reflect.Struct:
		return structFields(v)
	case reflect.Slice:
		list := make(values, v.Len())
		for i := range list {
			list[i] = convert(v.Index(i))
		}
		return list
	case reflect.String:
		return plain.Line(v.String())
	default:
		return v.Interface()
	}
}

func structFields(v reflect.Value) fields {
	shown := fields{}
	for field, value := range v.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		shown[name] = convert(value)
	}
	return shown
}

// sample is the view of a report with something in every field and group.
func sample() fields {
	var r report.Report
	var notes []Note
	fill(reflect.ValueOf(&r).Elem())
	fill(reflect.ValueOf(&notes).Elem())
	for _, verdict := range []report.Verdict{report.Changed, report.Unknown, report.Unchanged, report.Verified} {
		for _, itemType := range []report.Type{report.TypeClaim, report.TypeCheck, report.TypeRequirement, report.TypeEffect} {
			item := r.Items[0]
			item.Verdict, item.Type = verdict, itemType
			r.Items = append(r.Items, item)
		}
	}
	return view(&r, notes, true)
}

func fill(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case v.Kind() == reflect.Struct:
		for _, value := range v.Fields() {
			fill(value)
		}
	case v.Kind() == reflect.String:
		v.SetString("sample")
	case v.CanInt():
		v.SetInt(1)
	}
}
