package checkrun

import (
	"errors"
	"strings"

	"github.com/claimpin/claimpin/internal/run/process"
)

// Argv returns the program and the arguments that run a command.
func Argv(command []string, shell bool) ([]string, error) {
	switch {
	case len(command) == 0:
		return nil, errors.New("the check has no command")
	case !shell:
		return command, nil
	case len(command) > 1:
		return nil, errors.New("a command for the shell must be one script, and this one has several words: join them, or run them without a shell")
	}
	return process.Shell(command[0]), nil
}

// Program returns the absolute path of the program that a command would start
// now in dir. For a script that is its first word, where that names a program,
// since the shell itself says little about the result.
func Program(command []string, shell bool, dir string) (string, error) {
	argv, err := Argv(command, shell)
	if err != nil {
		return "", err
	}
	path, err := process.LookPath(argv[0], dir)
	words := strings.Fields(command[0])
	if err != nil || !shell || len(words) == 0 {
		return path, err
	}
	names := words[:1]
	if argv[0] == "cmd" { // it looks in its directory before PATH
		names = []string{"./" + words[0], words[0]}
	}
	for _, name := range names {
		if program, err := process.LookPath(name, dir); err == nil {
			return program, nil
		}
	}
	return path, nil
}
