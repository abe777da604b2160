package main

import (
	"encoding/json"
	"os"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"
)

// [!] conforms FILE wants JSON that the published report schema accepts.
func conforms(ts *testscript.TestScript, negated bool, args []string) {
	data, err := os.ReadFile("../../schemas/report.schema.json")
	ts.Check(err)
	var schema jsonschema.Schema
	ts.Check(json.Unmarshal(data, &schema))
	resolved, err := schema.Resolve(nil)
	ts.Check(err)
	var printed any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &printed))
	if err := resolved.Validate(printed); (err != nil) != negated {
		ts.Fatalf("the schema says: %v", err)
	}
}
