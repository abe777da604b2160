package config

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/jsonschema-go/jsonschema"
)

func readSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	data, err := os.ReadFile("../../../schemas/config.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(t *testing.T, schema *jsonschema.Resolved, config string) error {
	t.Helper()
	var tree map[string]any
	if _, err := toml.Decode(config, &tree); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(tree)
}

func TestTheSchemaHasTheParsersKeys(t *testing.T) {
	schema := readSchema(t).Schema()
	for table, keys := range map[*jsonschema.Schema][]string{
		schema: topKeys(), schema.Defs["check"]: checkKeys(), schema.Defs["signer"]: signerKeys(),
	} {
		slices.Sort(keys)
		if got := slices.Sorted(maps.Keys(table.Properties)); !slices.Equal(got, keys) {
			t.Errorf("the schema has %v, the parser %v", got, keys)
		}
	}
}

func TestTheSchemaRefusesWhatTheParserDoes(t *testing.T) {
	schema := readSchema(t)
	for _, f := range faults {
		if validate(t, schema, f.config) == nil {
			t.Errorf("the schema accepts %q", f.config)
		}
	}
}

func TestBothAcceptTheManualsExamples(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	configs := []string{everyKey}
	for _, block := range regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllSubmatch(manual, -1) {
		configs = append(configs, string(block[1]))
	}
	if len(configs) == 1 {
		t.Fatal("the manual has no example")
	}
	schema := readSchema(t)
	for _, config := range configs {
		if _, err := Parse(FileName, []byte(config)); err != nil {
			t.Errorf("parser: %v\n%s", err, config)
		}
		if err := validate(t, schema, config); err != nil {
			t.Errorf("schema: %v\n%s", err, config)
		}
	}
}
