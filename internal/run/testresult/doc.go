// Package testresult finds out what a test run did, from its report file or
// from its console output. Both are read as streams, in bounded memory.
//
// [ParseReport] reads a report. Each format is one file, with an entry in formats.
//
// A [Console] reads output. It cuts that into lines (lines.go), takes off the
// prefixes of tools that run tasks side by side (prefixes.go), and gives each line
// to the reader of every runner (readers.go). Each runner is one file, with an
// entry in newFindings. The readers put what they recognise into one findings
// value, which keeps a runner's own words apart from what its tests printed.
//
// Either way the outcome is a [Result]: counts, failures outside any test, and a
// list of names (list.go). [Result.TakeOutcomes] turns that list into [Outcomes],
// the form in which tests are stored and looked up.
package testresult
