package report

import "github.com/claimpin/claimpin/internal/base/shellquote"

// Command is a program and its arguments.
type Command []string

// Claimpin returns the command that calls claimpin with args.
func Claimpin(args ...string) Command { return append(Command{"claimpin"}, args...) }

// String quotes the command so that a POSIX shell reads the same words back.
func (c Command) String() string { return shellquote.Join(c) }
