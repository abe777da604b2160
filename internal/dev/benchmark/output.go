package main

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	// outputTree stands among the trees for the measurements of large output.
	outputTree = "output"
	outputSize = 1_000_000_000
)

// output is one kind of text that a check prints, or writes as its report.
type output struct {
	name     string
	head     string
	item     func(n int) string
	tail     func(items int) string
	isReport bool
	// firstTest is empty if the output names no tests.
	firstTest string
}

func outputs() []output {
	all := []output{{name: "log lines", item: func(n int) string {
		return fmt.Sprintf("2026-01-02 15:04:05 INFO request handled path=/api/items/%d status=200 took=3ms\n", n)
	}}}
	for _, names := range []struct {
		kind string
		of   func(int) string
	}{
		{"short", strconv.Itoa},
		{"long", func(n int) string { return strconv.Itoa(n) + strings.Repeat("_adds_an_item", 6) }},
		{"very long", func(n int) string { return strconv.Itoa(n) + strings.Repeat("_adds_an_item", 70) }},
		{"random", func(n int) string {
			return fmt.Sprintf("%d_%x_adds_an_item", n, sha256.Sum256([]byte(strconv.Itoa(n))))
		}},
	} {
		for _, o := range []output{goVerbose(names.of), goSubtests(names.of), goJSON(names.of), pytestVerbose(names.of), junitReport(names.of)} {
			o.name, o.firstTest = o.name+", "+names.kind+" names", "Test"+names.of(0)
			all = append(all, o)
		}
	}
	return all
}

const testsPerPackage = 10_000

func goPackage(n int) string { return "example.com/shop/p" + strconv.Itoa(n/testsPerPackage) }

func goVerbose(name func(int) string) output {
	end := func(n int) string { return "PASS\nok  \t" + goPackage(n-1) + "\t0.1s\n" }
	return output{name: "go test -v", tail: end, item: func(n int) string {
		test := fmt.Sprintf("=== RUN   Test%s\n--- PASS: Test%[1]s (0.00s)\n", name(n))
		if n > 0 && n%testsPerPackage == 0 {
			return end(n) + test
		}
		return test
	}}
}

// goSubtests is one package of table tests. Go prints the results of subtests
// only once their parent has ended.
func goSubtests(name func(int) string) output {
	const cases = 200_000
	return output{
		name: "go test -v with subtests",
		tail: func(int) string { return "PASS\nok  \t" + goPackage(0) + "\t0.1s\n" },
		item: func(n int) string {
			var starts, ends strings.Builder
			for i := range min(cases, 20<<20/len(name(0))) {
				fmt.Fprintf(&starts, "=== RUN   TestTable%d/Test%s\n", n, name(n*cases+i))
				fmt.Fprintf(&ends, "    --- PASS: TestTable%d/Test%s (0.00s)\n", n, name(n*cases+i))
			}
			return fmt.Sprintf("=== RUN   TestTable%d\n%s--- PASS: TestTable%[1]d (0.00s)\n%[3]s", n, &starts, &ends)
		},
	}
}

func goJSON(name func(int) string) output {
	event := func(action, fields string) string {
		return `{"Time":"2026-01-02T15:04:05Z","Action":"` + action + `","Package":"` + goPackage(0) + `"` + fields + "}\n"
	}
	return output{
		name: "go test -json", head: event("start", ""),
		tail: func(int) string { return event("pass", "") },
		item: func(n int) string {
			test := `,"Test":"Test` + name(n) + `"`
			return event("run", test) + event("pass", test)
		},
	}
}

func pytestVerbose(name func(int) string) output {
	return output{
		name: "pytest -v", head: "===== test session starts =====\n",
		tail: func(items int) string { return fmt.Sprintf("===== %d passed in 0.10s =====\n", items) },
		item: func(n int) string {
			return fmt.Sprintf("tests/test_%d.py::Test%s PASSED [ 50%%]\n", n/testsPerPackage, name(n))
		},
	}
}

func junitReport(name func(int) string) output {
	return output{
		name: "a JUnit report", isReport: true, head: "<testsuite name=\"shop\">\n",
		tail: func(int) string { return "</testsuite>\n" },
		item: func(n int) string {
			return fmt.Sprintf("<testcase classname=\"shop.Cart%d\" name=\"Test%s\" time=\"0.001\"/>\n", n/testsPerPackage, name(n))
		},
	}
}

func (o output) write(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	text := bufio.NewWriter(file)
	size, _ := text.WriteString(o.head) // Flush reports an error
	items := 0
	for ; size < outputSize; items++ {
		item := o.item(items)
		_, _ = text.WriteString(item)
		size += len(item)
	}
	if o.tail != nil {
		_, _ = text.WriteString(o.tail(items))
	}
	return errors.Join(text.Flush(), file.Close())
}

// reportOutput measures `claimpin run` on a gigabyte of each output. The run
// that is measured follows another, and has a claim on one of its tests, since
// comparing names and looking one up take memory too.
func (l *lab) reportOutput() error {
	t, err := l.tree("1000")
	if err != nil {
		return err
	}
	t.cpu = true
	fmt.Printf("\nA gigabyte of output:\n\n| | processor time, s | peak MiB | tests stored |\n|-|-:|-:|-:|\n")
	for _, o := range outputs() {
		if !l.rows.MatchString(o.name) {
			continue
		}
		if err := t.measureOutput(o); err != nil {
			return fmt.Errorf("%s: %w", o.name, err)
		}
	}
	return nil
}

func (t *tree) measureOutput(o output) error {
	file := filepath.Join(t.dir, "output.txt")
	defer os.Remove(file)
	if err := errors.Join(t.forget(), o.write(file)); err != nil {
		return err
	}
	args, command := []string{"run", "unit", "--quiet"}, []string{"--", "cat", file}
	if o.isReport {
		command = []string{"--report", "report.xml", "--", "cp", file, "report.xml"}
		defer os.Remove(filepath.Join(t.root, "report.xml"))
	}
	shrink()
	first, err := t.time(t.claimpin(0, append(args, command...)...))
	if err != nil {
		return err
	}
	if o.firstTest != "" {
		args = append(args, "--claim", "It works", "--test", o.firstTest)
	}
	second, err := t.time(t.claimpin(0, append(args, command...)...))
	if err != nil {
		return err
	}
	listed, err := t.command(t.binary, "show", "unit", "--tests").Output()
	fmt.Printf("| %s | %.1f | %.0f | %d |\n", o.name, first.ms/1000, max(first.peakMiB, second.peakMiB), strings.Count("\n"+string(listed), "\npassed "))
	return err
}
