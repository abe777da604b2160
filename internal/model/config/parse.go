package config

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/claimpin/claimpin/evidence"
	"github.com/claimpin/claimpin/internal/base/textfile"
	"github.com/claimpin/claimpin/internal/tree/split"
)

func topKeys() []string {
	return []string{"exclude", "export", "checks", "gate", "resume", "hooks", "retention", "signers"}
}

func checkKeys() []string {
	return []string{
		"command", "dir", "inputs", "exclude", "env", "tools", "report", "artifacts", "timeout", "max_age", "min_tests", "required",
		"cache", "needs", "extra_inputs", "split", "crosscheck", "test_files", "code_files", "copy",
	}
}

func gateKeys() []string { return []string{"require", "protect", "evidence"} }

func signerKeys() []string { return []string{"name", "key", "identity", "issuer", "trust_root"} }

// Parse reads a config from its bytes. Every error is an *Error, which calls
// the file by name.
func Parse(name string, data []byte) (*Config, error) {
	if len(data) > MaxSize {
		return nil, &Error{File: name, Problem: fmt.Sprintf("is larger than the limit of %d MiB", MaxSize>>20), Hint: "use globs in place of long lists of files"}
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, &Error{File: name, Problem: err.Error(), Hint: "save it as UTF-8 text"}
	}
	if line := tooDeep(text); line > 0 {
		return nil, &Error{File: name, Line: line, Problem: fmt.Sprintf("nests more than %d levels deep", maxNesting), Hint: "look for a missing quote or closing bracket"}
	}
	var fields map[string]any
	if _, err := toml.Decode(text, &fields); err != nil {
		return nil, syntaxError(name, text, err)
	}
	top := table{decoder: &decoder{name: name, text: text}, fields: fields}.only(topKeys())
	gate := top.table("gate").only(gateKeys())
	config := &Config{
		Exists:    true,
		Exclude:   top.strings("exclude", CleanGlob),
		Export:    get[bool](top, "export", "true or false", "export = true"),
		Checks:    readChecks(top.table("checks")),
		Gate:      Gate{Require: gate.strings("require", cleanRef), Protect: gate.strings("protect", CleanGlob), Evidence: readEvidence(gate)},
		Resume:    Resume{Template: top.table("resume").only([]string{"template"}).string("template", cleanPath)},
		Hooks:     Hooks{Stop: readStop(top.table("hooks").only([]string{"stop"}))},
		Retention: Retention{Logs: top.table("retention").only([]string{"logs"}).duration("logs")},
	}
	for _, signer := range top.tables("signers") {
		config.Signers = append(config.Signers, readSigner(signer.only(signerKeys())))
	}
	if top.fault != nil {
		return nil, top.fault
	}
	return config, nil
}

func readChecks(all table) map[string]Check {
	checks := make(map[string]Check, len(all.fields))
	for _, name := range all.keys() {
		if err := ValidName(name); err != nil {
			all.fail(name, err.Error(), "")
		}
		if _, ok := all.fields[name].(map[string]any); !ok {
			all.fail(name, "a check is a table with a name of its own", `write [checks.unit], and below it command = "…"`)
		}
		checks[name] = readCheck(all.table(name))
	}
	validateNeeds(all, checks)
	return checks
}

func readCheck(t table) Check {
	for _, key := range t.keys() {
		if inner, ok := t.fields[key].(map[string]any); ok && inner["command"] != nil {
			t.fail(key, "unknown key", fmt.Sprintf("a name with a dot needs quotes: [checks.%q]", t.path[1]+"."+key))
		}
	}
	t.only(checkKeys())
	check := Check{
		Dir:       t.string("dir", cleanPath),
		Inputs:    t.strings("inputs", CleanGlob),
		Exclude:   t.strings("exclude", CleanGlob),
		Env:       t.strings("env", cleanVariable),
		Tools:     t.strings("tools", trimmed),
		Report:    t.string("report", cleanOutput),
		Artifacts: t.strings("artifacts", cleanOutput),
		Timeout:   t.duration("timeout"),
		MaxAge:    t.duration("max_age"),
		Required:  readRequired(t),

		Cache:       readCache(t),
		Needs:       t.strings("needs", cleanName),
		ExtraInputs: t.strings("extra_inputs", CleanGlob),
		Split:       readSplit(t),
		Crosscheck:  readCrosscheck(t),
	}
	if check.Dir == "" {
		check.Dir = "."
	}
	check.Script, check.Argv = readCommand(t)
	if check.Split != evidence.NoSplit && !strings.Contains(check.Script+strings.Join(check.Argv, " "), split.Placeholder) {
		t.fail("command", "has no "+split.Placeholder+", which a split check needs", `for example: command = "go test {packages}"`)
	}
	minTests := get[int64](t, "min_tests", "a whole number", "min_tests = 1")
	if minTests < 0 || minTests > math.MaxInt32 {
		t.fail("min_tests", fmt.Sprintf("%d is not a number of tests", minTests), "for example: min_tests = 1")
	}
	check.MinTests = int(minTests)
	return check
}

func readCommand(t table) (script string, argv []string) {
	const way = `for example: command = "go test ./...", or without a shell command = ["go", "test", "./..."]`
	switch t.fields["command"].(type) {
	case nil:
		t.fail("", `has no "command"`, way)
	case string:
		script = t.string("command", trimmed)
	case []any:
		argv = t.rawStrings("command")
		if len(argv) == 0 || strings.TrimSpace(argv[0]) == "" {
			t.fail("command", "names no program", way)
		}
	default:
		t.fail("command", "must be a string or a list of strings", way)
	}
	return script, argv
}

func readRequired(t table) Required {
	switch t.fields["required"] {
	case nil, false:
	case true:
		return Always
	case "affected":
		return Affected
	default:
		t.fail("required", `must be true, false or "affected"`, `true and false take no quotes; "affected" does`)
	}
	return NotRequired
}

func readCache(t table) evidence.Cache {
	switch t.fields["cache"] {
	case nil, "off":
	case "allow":
		return evidence.CacheAllow
	default:
		t.fail("cache", `must be "off" or "allow"`, `cache = "allow" accepts a result that the runner replays from its cache`)
	}
	return evidence.CacheOff
}

func readSplit(t table) evidence.Split {
	written, _ := t.fields["split"].(string)
	tool := evidence.Split(strings.TrimSpace(written))
	known := slices.Contains([]evidence.Split{evidence.SplitGo, evidence.SplitNPM, evidence.SplitPNPM, evidence.SplitCargo}, tool)
	if !known && t.fields["split"] != nil {
		t.fail("split", `must be "go", "npm", "pnpm" or "cargo"`, `for example: split = "go"`)
	}
	return tool
}

func readStop(t table) StopMode {
	switch t.fields["stop"] {
	case nil, "block":
	case "warn":
		return StopWarn
	case "off":
		return StopOff
	default:
		t.fail("stop", `must be "block", "warn" or "off"`, `for example: stop = "warn"`)
	}
	return StopBlock
}

func readSigner(t table) Signer {
	const way = `"claimpin key show" prints a block with a key; a keyless signer has identity and issuer instead`
	signer := Signer{
		Name:      t.string("name", trimmed),
		Key:       t.string("key", trimmed),
		Identity:  t.string("identity", trimmed),
		Issuer:    t.string("issuer", trimmed),
		TrustRoot: t.string("trust_root", trimmed),
	}
	switch {
	case signer.Key != "" && signer.Identity+signer.Issuer+signer.TrustRoot != "":
		t.fail("key", "cannot stand with identity, issuer or trust_root", way)
	case signer.Key == "" && (signer.Identity == "" || signer.Issuer == ""):
		t.fail("", "needs a key, or both identity and issuer", way)
	}
	return signer
}
