package ciadapter_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/claimpin/claimpin/ciadapter"
)

// A change edits a protected file and removes the protection. The base's policy
// judges it all the same.
func ExampleGate() {
	dir, cleanUp := repository(map[string]string{"claimpin.toml": "[gate]\nprotect = [\"Makefile\"]\n", "Makefile": "test:\n\tgo test\n"})
	defer cleanUp()
	write(dir, map[string]string{"claimpin.toml": "", "Makefile": "test:\n"})

	report, err := ciadapter.Gate(context.Background(), ciadapter.Options{Dir: dir, Base: "main"})
	if err != nil {
		fmt.Println(err)
		return
	}
	if err := ciadapter.Write(os.Stdout, report, ciadapter.Markdown); err != nil {
		fmt.Println(err)
	}
	// Output:
	// ## claimpin: the gate blocks on 1 of 2
	//
	// ### Blocking
	//
	// - **changed** policy `Makefile`
	//   - file Makefile is protected, and was edited
	//   - fix: undo that, or have a maintainer review it, then: `claimpin gate --base main --accept-policy`
	//
	// ### Not blocking
	//
	// - **changed** policy `claimpin.toml`: judged by the base's policy; this one takes over once merged
	//   - file claimpin.toml removes gate.protect = "Makefile"
}

// repository commits the files on main in a temporary directory.
func repository(files map[string]string) (dir string, cleanUp func()) {
	dir, err := os.MkdirTemp("", "gate")
	if err != nil {
		log.Fatal(err)
	}
	write(dir, files)
	for _, args := range [][]string{{"init", "-b", "main"}, {"add", "."}, {"commit", "-m", "Start"}} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			log.Fatalf("git %s: %v: %s", args[0], err, out)
		}
	}
	return dir, func() { _ = os.RemoveAll(dir) }
}

func write(dir string, files map[string]string) {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
