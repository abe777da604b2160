package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
)

// The tree named partsTree is a Go module with 500 packages in 15,000 files.
const (
	partsTree       = "parts"
	packages        = 500
	filesPerPackage = 30
)

// partsConfig starts no toolchain: the rows measure claimpin, not the tests.
const partsConfig = "[checks.unit]\ncommand = [\"true\", \"{packages}\"]\nsplit = \"go\"\n"

func packageDir(i int) string { return fmt.Sprintf("area%d/package%d", i%20, i) }

func sourceOf(pkg int) string { return packageDir(pkg) + "/source_0.go" }

// generateParts writes packages that each import up to twenty earlier ones. Each
// has twenty source files, five test files and five files of test data.
func (t *tree) generateParts() error {
	random := rand.New(rand.NewPCG(1, 1))
	for pkg := range packages {
		for i := range filesPerPackage {
			name := fmt.Sprintf("source_%d.go", i)
			text := []byte("package p\n\nimport (\n\t\"fmt\"\n\t\"strings\"\n")
			switch {
			case i >= 25:
				name = fmt.Sprintf("testdata/case_%d.txt", i)
			case i >= 20:
				name = fmt.Sprintf("source_%d_test.go", i)
			case pkg > 0:
				text = fmt.Appendf(text, "\t\"example.com/m/%s\"\n", packageDir(random.IntN(pkg)))
			}
			line := fmt.Appendf(nil, "// line of file %03d/%02d, 32 bytes\n", pkg, i)
			text = append(append(text, ")\n"...), bytes.Repeat(line, 1+random.IntN(128))...)
			if err := write(filepath.Join(t.root, packageDir(pkg), name), text); err != nil {
				return err
			}
		}
	}
	return errors.Join(
		write(filepath.Join(t.root, "go.mod"), []byte("module example.com/m\n\ngo 1.22\n")),
		write(filepath.Join(t.root, "claimpin.toml"), []byte(partsConfig)))
}

// partRows are the rows of partsTree. Nothing imports the last package, and
// nearly everything the first.
func (t *tree) partRows() []row {
	record := func() error { return t.pin("run", "unit") }
	edit := func(pkg int) func() error {
		return func() error {
			t.sample = sourceOf(pkg)
			return t.edit()
		}
	}
	editLeaf, runStale := edit(packages-1), t.claimpin(0, "run", "--stale")
	longHistory := func() error {
		err := record()
		for i := 0; i < 100 && err == nil; i++ {
			t.sample = fmt.Sprintf("%s/source_20_test.go", packageDir(i))
			err = errors.Join(t.edit(), t.pin("run", "--stale"))
		}
		return err
	}
	return []row{
		{name: "`verify` of 500 parts, nothing changed", setUp: record, subject: t.claimpin(0, "verify")},
		{name: "`verify` after an edit that reaches one part", setUp: record, change: editLeaf, subject: t.claimpin(1, "verify")},
		{name: "`verify` after an edit that reaches nearly all", setUp: record, change: edit(0), subject: t.claimpin(1, "verify")},
		{name: "`verify` of 500 parts that rest on 101 runs", setUp: longHistory, subject: t.claimpin(0, "verify")},
		{name: "`run --stale` of one part", setUp: record, change: editLeaf, subject: runStale},
	}
}

// reportPartSize prints what a run of one part adds to the store, caches aside.
func (t *tree) reportPartSize() error {
	t.sample = sourceOf(packages - 1)
	if err := errors.Join(t.git("reset", "-q", "--hard", "start"), t.forget(), t.pin("run", "unit")); err != nil {
		return err
	}
	first, sizeErr := t.storedBytes()
	runErr := errors.Join(t.edit(), t.pin("run", "--stale"))
	second, err := t.storedBytes()
	fmt.Printf("\nThe first run stores %d KB, and a run of one part %.1f KB more.\n", first/1000, float64(second-first)/1000)
	return errors.Join(sizeErr, runErr, err)
}

func (t *tree) storedBytes() (total int64, err error) {
	err = filepath.WalkDir(t.store(), func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "cache":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total, err
}
