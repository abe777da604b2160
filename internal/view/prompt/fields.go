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

// Extras is what a template sees beside the report.
type Extras struct {
	Notes       []Note
	Uncommitted Uncommitted
	// Commands has the present command of each check that does not pass.
	Commands map[string]string
}

// Uncommitted is the work that is not in HEAD.
type Uncommitted struct {
	Files []string `json:"files"`
	// Added and Deleted count lines, in the files that git tracks.
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
}

// fields is a struct under the names of its JSON, which text/template can
// reach only through a map. Unlike the JSON it has every field, and its text is
// one harmless line.
type fields = map[string]any

// values is a list in fields.
type values = []any

// view returns what a template sees: the report, and its items again in groups.
func view(r *report.Report, extras Extras, empty bool) fields {
	data := structFields(reflect.ValueOf(*r))
	groups := map[string]values{"unclear_effects": nil, "not_verified": nil, "unchanged": nil, "verified": nil}
	for i, shown := range data["items"].(values) {
		group := "not_verified"
		switch item := r.Items[i]; {
		case item.Verdict.Passes():
			group = string(item.Verdict)
		case isUnclearEffect(item):
			group = "unclear_effects"
		}
		groups[group] = append(groups[group], shown)
	}
	for name, items := range groups {
		data[name] = items
	}
	data["notes"], data["uncommitted"] = convert(reflect.ValueOf(extras.Notes)), convert(reflect.ValueOf(extras.Uncommitted))
	data["causes"], data["awaiting_review"] = causes(r, extras.Commands)
	data["empty"], data["place"], data["drift"] = empty, "", ""
	if r.Checkpoint != nil {
		data["place"], data["drift"] = plain.Line(render.Place(r.Checkpoint)), plain.Line(render.Drift(r.Checkpoint))
	}
	return data
}

func isUnclearEffect(item report.Item) bool {
	return item.Type == report.TypeEffect && item.Verdict == report.Unknown
}

// causes returns the items that do not pass, the gate's too, in groups with one
// fix each: those that need work, and those that only a reviewer can clear.
func causes(r *report.Report, commands map[string]string) (needWork, awaitReview values) {
	for _, group := range render.Groups(r.WithForecast()) {
		if isUnclearEffect(group.Members[0].Item) {
			continue // it has a section of its own
		}
		var members values
		for _, member := range group.Members {
			shown := convert(reflect.ValueOf(member.Item)).(fields)
			shown["label"], shown["remark"], shown["command"] = member.Label, plain.Line(member.Remark), ""
			shown["at_gate"] = member.Index >= len(r.Items)
			if member.Type == report.TypeCheck {
				shown["command"] = plain.Line(commands[member.ID])
			}
			members = append(members, shown)
		}
		shown := fields{"reasons": convert(reflect.ValueOf(group.Causes)), "items": members, "way_out": plain.Line(group.Fix)}
		if group.Members[0].AwaitsReview() {
			awaitReview = append(awaitReview, shown)
		} else {
			needWork = append(needWork, shown)
		}
	}
	return needWork, awaitReview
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
		shown["way_out"], shown["rests_on"] = plain.Line(render.Fix(value)), plain.Line(render.Tests(value))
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
		converted := make(values, v.Len())
		for i := range converted {
			converted[i] = convert(v.Index(i))
		}
		return converted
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
	var extras Extras
	fill(reflect.ValueOf(&r).Elem())
	fill(reflect.ValueOf(&extras).Elem())
	for _, verdict := range []report.Verdict{report.Changed, report.Unknown, report.Unchanged, report.Verified} {
		for _, itemType := range []report.Type{report.TypeClaim, report.TypeCheck, report.TypeRequirement, report.TypeEffect} {
			item := r.Items[0]
			item.Verdict, item.Type = verdict, itemType
			r.Items = append(r.Items, item)
		}
	}
	r.Gate.Items[0].Reasons[0].Review = true
	return view(&r, extras, true)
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
