package report

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// The published schema must name exactly the fields, types and words that the
// Go types can print.
func TestTheSchemaDescribesTheReport(t *testing.T) {
	root, requirements := readSchema(t, "report"), readSchema(t, "requirements")
	maps.Copy(root.Defs, requirements.Defs)
	words := vocabulary(t)
	var compare func(path string, typ reflect.Type, schema *jsonschema.Schema)
	compare = func(path string, typ reflect.Type, schema *jsonschema.Schema) {
		if schema != nil && schema.Ref != "" {
			_, name, _ := strings.Cut(schema.Ref, "#/$defs/")
			schema = root.Defs[name]
		}
		if schema == nil {
			t.Errorf("%s is not in the schema", path)
			return
		}
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		want := map[reflect.Kind]string{reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean", reflect.Slice: "array", reflect.Struct: "object"}[typ.Kind()]
		if typ == reflect.TypeFor[time.Time]() {
			want = "string"
		}
		if schema.Type != want {
			t.Errorf("%s is %q in the schema, want %q", path, schema.Type, want)
		}
		if !reflect.DeepEqual(schema.Enum, words[typ.Name()]) {
			t.Errorf("%s allows %v, want %v", path, schema.Enum, words[typ.Name()])
		}
		switch want {
		case "array":
			compare(path+"[]", typ.Elem(), schema.Items)
		case "object":
			extra := maps.Clone(schema.Properties)
			for field := range typ.Fields() {
				name, omit, _ := strings.Cut(field.Tag.Get("json"), ",")
				if name == "-" || !field.IsExported() {
					continue
				}
				if required := slices.Contains(schema.Required, name); required != (omit == "") {
					t.Errorf("%s.%s: required is %v in the schema", path, name, required)
				}
				compare(path+"."+name, field.Type, schema.Properties[name])
				delete(extra, name)
			}
			for name := range extra {
				t.Errorf("%s.%s is only in the schema", path, name)
			}
		}
	}
	compare("report", reflect.TypeFor[Report](), root)
	compare("requirements", reflect.TypeFor[Requirements](), requirements)
}

func readSchema(t *testing.T, name string) *jsonschema.Schema {
	data, err := os.ReadFile("../schemas/" + name + ".schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	return &schema
}

// vocabulary returns the values of the typed constants, by the type's name.
func vocabulary(t *testing.T) map[string][]any {
	file, err := parser.ParseFile(token.NewFileSet(), "vocabulary.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	words := map[string][]any{}
	for node := range ast.Preorder(file) {
		if constant, ok := node.(*ast.ValueSpec); ok && len(constant.Values) == 1 {
			typ, typed := constant.Type.(*ast.Ident)
			if value, literal := constant.Values[0].(*ast.BasicLit); typed && literal {
				words[typ.Name] = append(words[typ.Name], strings.Trim(value.Value, `"`))
			}
		}
	}
	return words
}
