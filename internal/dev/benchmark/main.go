// Benchmark times whole claimpin processes against git status and prints
// Markdown tables. From the root of the module:
//
//	go run ./internal/dev/benchmark
//
// It builds claimpin, and works in a scratch directory with a home of its own.
// docs/performance.md has the method and the latest figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

type options struct {
	trees, binary, keep string
	rows                *regexp.Regexp
	rounds              int
	cpu                 bool
}

func main() {
	opts := options{rows: regexp.MustCompile("")}
	flag.StringVar(&opts.trees, "trees", "15000,100000,go,parts", "sizes of generated trees, \"parts\" for a split check, \"output\" for a gigabyte of output, and \"go\" for a copy of the Go distribution")
	flag.Func("rows", "measure only the rows that match this `regexp`", func(s string) (err error) {
		opts.rows, err = regexp.Compile(s)
		return err
	})
	flag.IntVar(&opts.rounds, "rounds", 15, "measurements of each row")
	flag.BoolVar(&opts.cpu, "cpu", false, "compare processor time, which a busy machine disturbs less than elapsed time")
	flag.StringVar(&opts.binary, "binary", "", "measure this claimpin instead of building one")
	flag.StringVar(&opts.keep, "keep", "", "keep the trees in this `directory`, and use those that are there")
	flag.Parse()
	if flag.NArg() > 0 || opts.rounds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := benchmark(ctx, opts)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func benchmark(ctx context.Context, opts options) error {
	scratch := opts.keep
	if scratch == "" {
		var err error
		if scratch, err = os.MkdirTemp("", "claimpin-benchmark"); err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
	}
	l, err := newLab(ctx, scratch, opts)
	if err != nil {
		return err
	}
	git, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return fmt.Errorf("run git: %w", err)
	}
	fmt.Printf("%s/%s, %d cores%s, %s, %s. Medians of %d rounds of %s time.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(),
		processor(), runtime.Version(), strings.TrimSpace(string(git)), opts.rounds, map[bool]string{false: "elapsed", true: "processor"}[opts.cpu])
	for name := range strings.SplitSeq(opts.trees, ",") {
		if err := l.reportTree(name); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) reportTree(name string) error {
	if name == outputTree {
		return l.reportOutput()
	}
	t, err := l.tree(name)
	if err != nil {
		return fmt.Errorf("make the tree %s: %w", name, err)
	}
	return t.report()
}

// lab is the scratch directory, and the programs that run in it.
type lab struct {
	options
	ctx                context.Context
	dir, floor, goroot string
}

func newLab(ctx context.Context, dir string, opts options) (*lab, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	l := &lab{options: opts, ctx: ctx, dir: dir}
	home := filepath.Join(dir, "home")
	const config = "[user]\nname = benchmark\nemail = benchmark@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
	if err := write(filepath.Join(home, ".gitconfig"), []byte(config)); err != nil {
		return nil, err
	}
	if l.floor, err = l.build("internal/dev/benchmark/floor"); err != nil {
		return nil, err
	}
	if l.binary == "" {
		l.binary, err = l.build("cmd/claimpin")
	} else {
		l.binary, err = filepath.Abs(l.binary)
	}
	if err != nil {
		return nil, err
	}
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	l.goroot = strings.TrimSpace(string(goroot))
	return l, errors.Join(err, isolate(home))
}

// isolate keeps this process and its children from the user's settings and key.
func isolate(home string) error {
	var errs []error
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if prefix, _, _ := strings.Cut(name, "_"); prefix == "GIT" || prefix == "CLAIMPIN" || prefix == "XDG" {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	return errors.Join(append(errs, os.Setenv("HOME", home), os.Setenv("AppData", home), os.Setenv("GIT_CONFIG_NOSYSTEM", "1"))...)
}

func (l *lab) build(pkg string) (string, error) {
	binary := filepath.Join(l.dir, "bin", filepath.Base(pkg))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.CommandContext(l.ctx, "go", "build", "-o", binary, "github.com/claimpin/claimpin/"+pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return binary, nil
}

// processor names the hardware where the system makes that easy.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		return " (" + string(match[1]) + ")"
	}
	return ""
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
