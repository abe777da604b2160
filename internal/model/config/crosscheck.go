package config

import "slices"

// Crosscheck holds a check's settings for `claimpin crosscheck`.
type Crosscheck struct {
	Mode CrosscheckMode
	// TestFiles and CodeFiles are globs that correct the split into tests and code.
	TestFiles, CodeFiles []string
	// Copy lists the ignored files that the check needs in a copy of the work tree.
	Copy []string
}

// SameFiles reports whether two settings give a crosscheck the same trees.
func (c Crosscheck) SameFiles(other Crosscheck) bool {
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return same(c.TestFiles, other.TestFiles) && same(c.CodeFiles, other.CodeFiles) && same(c.Copy, other.Copy)
}

// CrosscheckMode says whether a change needs a crosscheck that passes.
type CrosscheckMode int

// The values of a check's "crosscheck" key.
const (
	CrosscheckOff CrosscheckMode = iota
	CrosscheckOn
	CrosscheckStrict // rewritten and unbuilt tests block too
)

// String returns the value as it is written in the config.
func (m CrosscheckMode) String() string {
	return [...]string{CrosscheckOff: "false", CrosscheckOn: "true", CrosscheckStrict: `"strict"`}[m]
}

func readCrosscheck(t table) Crosscheck {
	settings := Crosscheck{
		TestFiles: t.strings("test_files", CleanGlob),
		CodeFiles: t.strings("code_files", CleanGlob),
		Copy:      t.strings("copy", CleanGlob),
	}
	switch t.fields["crosscheck"] {
	case nil, false:
	case true:
		settings.Mode = CrosscheckOn
	case "strict":
		settings.Mode = CrosscheckStrict
	default:
		t.fail("crosscheck", `must be true, false or "strict"`, `true and false take no quotes; "strict" does`)
	}
	return settings
}

// Crosschecked returns, sorted, the checks whose settings ask for a crosscheck.
func (c *Config) Crosschecked() []string {
	var names []string
	for name, check := range c.Checks {
		if check.Crosscheck.Mode != CrosscheckOff {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
