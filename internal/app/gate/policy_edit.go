package gate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/model/config"
	"github.com/claimpin/claimpin/internal/model/judge"
	"github.com/claimpin/claimpin/internal/model/record"
)

// describeEdit lists, in at least one phrase that continues "claimpin.toml",
// how the settings that the gate reads differ.
func describeEdit(old, now *config.Config) []string {
	var phrases []string
	switch {
	case !now.Exists:
		return []string{"was deleted"}
	case !old.Exists:
		phrases = append(phrases, "is new")
	}
	before, after := settings(old), settings(now)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		switch was, is := before[key], after[key]; {
		case was == is:
		case was == "":
			phrases = append(phrases, fmt.Sprintf("adds %s = %s", key, is))
		case is == "":
			phrases = append(phrases, fmt.Sprintf("removes %s = %s", key, was))
		default:
			phrases = append(phrases, fmt.Sprintf("changes %s from %s to %s", key, was, is))
		}
	}
	if len(phrases) == 0 {
		return []string{"was edited, in nothing that the gate reads"}
	}
	return phrases
}

// settings flattens a policy. A setting at its default is absent or empty.
func settings(c *config.Config) map[string]string {
	list := func(values ...string) string {
		var quoted []string
		for _, value := range values {
			if value != "" {
				quoted = append(quoted, strconv.Quote(value))
			}
		}
		return strings.Join(quoted, ", ")
	}
	flat := map[string]string{"exclude": list(c.Exclude...), "gate.require": list(c.Gate.Require...), "gate.protect": list(c.Gate.Protect...)}
	flat["gate.evidence"] = list(c.Gate.Evidence.String())
	for name, check := range c.Checks {
		definition := check.Definition()
		for key, values := range judge.Settings(definition) {
			flat["checks."+name+"."+key] = list(values...)
		}
		for key, value := range map[string]string{
			"command": list(record.CommandLine(definition)),
			"timeout": unlessZero(check.Timeout), "max_age": unlessZero(check.MaxAge), "min_tests": unlessZero(check.MinTests),
			"crosscheck": unlessZero(check.Crosscheck.Mode), "copy": list(check.Crosscheck.Copy...),
			"test_files": list(check.Crosscheck.TestFiles...), "code_files": list(check.Crosscheck.CodeFiles...),
			"required": map[config.Required]string{config.Always: "true", config.Affected: `"affected"`}[check.Required],
		} {
			flat["checks."+name+"."+key] = value
		}
	}
	for _, s := range c.Signers {
		flat["signers."+s.Name] = strings.TrimSpace(flat["signers."+s.Name] + " " + list(s.Key, s.Identity, s.Issuer, s.TrustRoot))
	}
	return flat
}

func unlessZero[T ~int | ~int64](value T) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprint(value)
}
