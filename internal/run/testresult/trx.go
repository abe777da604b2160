package testresult

import (
	"bufio"
	"hash/maphash"
	"strings"
	"unique"
)

func startsTRX(head []byte) bool { return rootElement(head) == "TestRun" }

// parseTRX counts every UnitTestResult element, at any depth.
func parseTRX(in *bufio.Reader, firstLine int, result *Result) error {
	var runOutcome, testID string
	// A test's class follows its result. Hashes of the IDs take a third of their memory.
	classes, seed := map[uint64]unique.Handle[string]{}, maphash.MakeSeed()
	err := eachTag(in, firstLine, func(t tag) bool {
		switch {
		case t.end:
		case t.name == "UnitTestResult":
			result.count(trxOutcome(t.get("outcome")), t.get("testId")+".", t.get("testName"))
		case t.name == "UnitTest":
			testID = t.get("id")
		case t.name == "TestMethod" && len(classes) < maxTests:
			class, _, _ := strings.Cut(t.get("className"), ",") // the assembly may follow
			classes[maphash.String(seed, testID+".")] = unique.Make(class)
		case t.name == "ResultSummary" && t.get("outcome") != "" && trxOutcome(t.get("outcome")) == Failed:
			runOutcome = t.get("outcome")
		}
		return true
	})
	result.tests = result.tests.edited(func(e *entry) bool {
		class, known := classes[maphash.String(seed, e.prefix)]
		e.prefix = ""
		if known {
			e.prefix = printablePrefix(class.Value() + ".")
		}
		e.name = strings.TrimPrefix(e.name, e.prefix)
		return true
	})
	if runOutcome != "" && !result.Fails() {
		result.problem("the run's outcome is %s, though no test case failed", runOutcome)
	}
	return err
}

// trxOutcome takes what it does not know as a failure. That includes no
// outcome at all, which is how the format writes its default, Error.
func trxOutcome(name string) Outcome {
	switch strings.ToLower(name) {
	case "passed", "completed", "warning", "passedbutrunaborted":
		return Passed
	case "notexecuted", "inconclusive", "pending", "notrunnable", "skipped":
		return Skipped
	}
	return Failed
}
