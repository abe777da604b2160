package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// tree is a committed repository to measure in.
type tree struct {
	*lab
	name, title, root string
	list              string   // the file that names its files, for the floor
	sample            string   // the file that gets edited
	scopes            []string // ten patterns that each match something
	serial            int
}

// tree makes the named tree, or returns a kept one to its first commit.
func (l *lab) tree(name string) (*tree, error) {
	t := &tree{lab: l, name: name, root: filepath.Join(l.dir, "tree-"+name), list: filepath.Join(l.dir, "files-"+name)}
	fill := t.copyGo
	t.sample = "src/net/http/server.go"
	t.scopes = strings.Fields("**/*.go **/*.s **/*_test.go **/*.txt **/testdata/** src/**/*.go src/net src/cmd/**/*.go src/*/*.go src")
	if name == partsTree {
		fill = t.generateParts
	} else if name != "go" {
		files, err := strconv.Atoi(name)
		if err != nil || files < 1000 {
			return nil, errors.New(`want "go", "parts" or a number of files, at least 1000`)
		}
		fill = func() error { return t.generate(files) }
		t.sample = generatedPath(0)
		t.scopes = strings.Fields("**/*.go **/*.ts **/*.py **/*.md **/*.json **/*.{c,h} area0 area1/**/*.go **/package1/** area*/module0/**")
	}
	if _, err := os.Stat(t.list); err != nil {
		if err := t.create(fill); err != nil {
			return nil, err
		}
	}
	list, err := os.ReadFile(t.list)
	if err != nil {
		return nil, err
	}
	t.title = fmt.Sprintf("%d generated files", bytes.Count(list, []byte{0}))
	if name == "go" {
		t.title = fmt.Sprintf("The Go distribution, %d files", bytes.Count(list, []byte{0}))
	}
	return t, errors.Join(t.git("reset", "-q", "--hard", "start"), t.git("clean", "-fdq"), t.forget())
}

func (t *tree) create(fill func() error) error {
	if err := errors.Join(os.RemoveAll(t.root), fill()); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "-q"},
		{"-c", "core.bigFileThreshold=1", "-c", "core.compression=0", "add", "-A"}, // into one pack, which is quick
		{"commit", "-qm", "start"},
		{"tag", "start"},
	} {
		if err := t.git(args...); err != nil {
			return err
		}
	}
	list, err := t.command("git", "ls-files", "-z").Output()
	if err != nil {
		return err
	}
	return write(t.list, list)
}

const filesPerDirectory = 12

func generatedPath(i int) string {
	dir := i / filesPerDirectory
	kinds := [...]string{"go", "go", "go", "ts", "ts", "py", "md", "json", "c", "h"}
	return fmt.Sprintf("area%d/module%d/package%d/source_file_%d.%s", dir%10, dir/10/16, dir/10%16, i, kinds[i%len(kinds)])
}

// generate writes files of up to 4 KiB, and an ignored one beside every hundredth.
func (t *tree) generate(files int) error {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range files - 1 {
		path := filepath.Join(t.root, generatedPath(i))
		line := fmt.Appendf(nil, "line of file %07d, 32 bytes.\n", i)
		if err := write(path, bytes.Repeat(line, 1+random.IntN(128))); err != nil {
			return err
		}
		if i%100 == 0 {
			if err := write(path+".o", line); err != nil {
				return err
			}
		}
	}
	return write(filepath.Join(t.root, ".gitignore"), []byte("*.o\n/build/\nnode_modules/\n"))
}

func (t *tree) copyGo() error { return os.CopyFS(t.root, os.DirFS(t.goroot)) }

func (t *tree) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.ctx, argv[0], argv[1:]...)
	cmd.Dir = t.root
	return cmd
}

func (t *tree) git(args ...string) error {
	_, err := t.time(call{argv: append([]string{"git"}, args...)})
	return err
}

func (t *tree) pin(args ...string) error {
	_, err := t.time(t.claimpin(0, args...))
	return err
}

func (t *tree) store() string { return filepath.Join(t.root, ".git", "claimpin") }

// forget removes every record and cache.
func (t *tree) forget() error { return os.RemoveAll(t.store()) }

func (t *tree) edit() error {
	t.serial++
	path := filepath.Join(t.root, t.sample)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return write(path, fmt.Appendf(text, "// edit %d\n", t.serial))
}

func (t *tree) add() error {
	t.serial++
	return write(filepath.Join(t.root, filepath.Dir(t.sample), fmt.Sprintf("new_%d.go", t.serial)), []byte("// new\n"))
}

func (t *tree) commit() error {
	return errors.Join(t.edit(), t.git("commit", "-qm", "edit", "--", t.sample))
}
