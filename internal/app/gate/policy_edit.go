package gate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/claimpin/claimpin/internal/base/list"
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
	for _, key := range list.SortedSet(keys) {
		was, is := before[key], after[key]
		switch {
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
	flat := map[string]string{"exclude": quoted(c.Exclude...), "gate.require": quoted(c.Gate.Require...), "gate.protect": quoted(c.Gate.Protect...)}
	flat["gate.evidence"] = quoted(c.Gate.Evidence.String())
	for name, check := range c.Checks {
		definition := check.Definition()
		for key, values := range judge.Settings(definition) {
			flat["checks."+name+"."+key] = quoted(values...)
		}
		for key, value := range map[string]string{
			"command": quoted(record.CommandLine(definition)),
			"timeout": unlessZero(check.Timeout), "max_age": unlessZero(check.MaxAge), "min_tests": unlessZero(check.MinTests),
			"crosscheck": unlessZero(check.Crosscheck.Mode), "copy": quoted(check.Crosscheck.Copy...),
			"test_files": quoted(check.Crosscheck.TestFiles...), "code_files": quoted(check.Crosscheck.CodeFiles...),
			"required": map[config.Required]string{config.Always: "true", config.Affected: `"affected"`}[check.Required],
		} {
			flat["checks."+name+"."+key] = value
		}
	}
	for _, s := range c.Signers {
		flat["signers."+s.Name] = strings.TrimSpace(flat["signers."+s.Name] + " " + quoted(s.Key, s.Identity, s.Issuer, s.TrustRoot))
	}
	return flat
}

// quoted lists the values that are not empty.
func quoted(values ...string) string {
	var all []string
	for _, value := range values {
		if value != "" {
			all = append(all, strconv.Quote(value))
		}
	}
	return strings.Join(all, ", ")
}

func unlessZero[T ~int | ~int64](value T) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprint(value)
}
