package history

// TestList is what `show --tests` prints.
type TestList struct {
	// ID is the check, run or claim that was asked for.
	ID string `json:"id"`
	// Complete is false where the runner did not name every test that it ran.
	// Advice then says how to make it.
	Complete bool   `json:"complete"`
	Advice   string `json:"advice,omitempty"`
	// Tests are sorted by suite and name, one run after another.
	Tests []TestOutcome `json:"tests"`
	// Problems are the failures outside any test, such as a build error.
	Problems []string `json:"problems,omitempty"`
}

// TestOutcome is what became of one test.
type TestOutcome struct {
	// Check is the check whose run had the test.
	Check string `json:"check"`
	// Name is the full name, which a claim can cite.
	Name string `json:"name"`
	// Outcome is "passed", "flaky", "skipped" or "failed".
	Outcome string `json:"outcome"`
	// Failure is the first line of a failure's message, if the runner gave one.
	Failure string `json:"failure,omitempty"`
}
