package main

import (
	"encoding/json"
	"os"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"
)

var reportSchema = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	data, err := os.ReadFile("../../schemas/report.schema.json")
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
})

// [!] conforms FILE wants JSON that the published report schema accepts.
func conforms(ts *testscript.TestScript, negated bool, args []string) {
	resolved, err := reportSchema()
	ts.Check(err)
	var printed any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &printed))
	if err := resolved.Validate(printed); (err != nil) != negated {
		ts.Fatalf("the schema says: %v", err)
	}
}
