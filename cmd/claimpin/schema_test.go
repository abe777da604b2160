package main

import (
	"encoding/json"
	"net/url"
	"os"
	"path"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"
)

var schemas = map[string]func() (*jsonschema.Resolved, error){"report": schemaNamed("report"), "requirements": schemaNamed("requirements")}

func schemaNamed(name string) func() (*jsonschema.Resolved, error) {
	return sync.OnceValues(func() (*jsonschema.Resolved, error) {
		address := &url.URL{Scheme: "file", Path: "/" + name + ".schema.json"}
		schema, err := loadSchema(address)
		if err != nil {
			return nil, err
		}
		return schema.Resolve(&jsonschema.ResolveOptions{BaseURI: address.String(), Loader: loadSchema})
	})
}

func loadSchema(address *url.URL) (*jsonschema.Schema, error) {
	data, err := os.ReadFile("../../schemas/" + path.Base(address.Path))
	if err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	return &schema, json.Unmarshal(data, &schema)
}

// [!] conforms FILE [SCHEMA] wants JSON that a published schema accepts: by
// default that of the report.
func conforms(ts *testscript.TestScript, negated bool, args []string) {
	args = append(args, "report")
	resolved, err := schemas[args[1]]()
	ts.Check(err)
	var printed any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &printed))
	if err := resolved.Validate(printed); (err != nil) != negated {
		ts.Fatalf("the schema says: %v", err)
	}
}
