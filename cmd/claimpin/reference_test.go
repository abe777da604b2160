package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
)

const (
	referenceFile  = "../../docs/commands.md"
	referenceWrite = "go test ./cmd/claimpin -run TestCommandReference -write-reference"
)

var writeReference = flag.Bool("write-reference", false, "generate docs/commands.md again")

func TestCommandReference(t *testing.T) {
	want := commandReference(newRootCommand(&app{}))
	if *writeReference {
		if err := os.WriteFile(referenceFile, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(strings.ReplaceAll(string(got), "\r\n", "\n"), want); diff != "" {
		t.Errorf("docs/commands.md is out of date; run: %s\n%s", referenceWrite, diff)
	}
}

// commandReference puts the help of every command on one page.
func commandReference(root *cobra.Command) string {
	var contents, sections strings.Builder
	var describe func(parent *cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if !cmd.IsAvailableCommand() {
				continue
			}
			name := strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
			fmt.Fprintf(&contents, "| [`%s`](#%s) | %s |\n", name, strings.ReplaceAll(name, " ", "-"), cmd.Short)
			help := fmt.Sprintf("%s %s\n\n%s\n", parent.CommandPath(), cmd.Use, cmp.Or(cmd.Long, cmd.Short+"."))
			if flags := cmd.NonInheritedFlags(); flags.HasAvailableFlags() {
				help += "\n" + flags.FlagUsagesWrapped(110)
			}
			fmt.Fprintf(&sections, "\n## %s\n\n```text\n%s```\n", name, help)
			if cmd.Example != "" {
				fmt.Fprintf(&sections, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
			}
			describe(cmd)
		}
	}
	describe(root)
	return "# Commands\n\nThis page is generated from the commands' help, by `" + referenceWrite + "`.\n\n" +
		"Every command works from any subdirectory and takes these flags. `claimpin completion --help` sets up a shell's completions.\n\n" +
		"```text\n" + root.PersistentFlags().FlagUsagesWrapped(110) + "```\n\n| Command | Purpose |\n|-|-|\n" + contents.String() + sections.String()
}
