// Package clients tests claimpin under the real coding agents. It installs the
// makers' npm packages into a scratch prefix, and plays the stories in testdata
// with each of them, against a mock of the model:
//
//	go test -tags clients -timeout 30m ./internal/dev/clients
//
// A client runs only in a network namespace that has nothing but loopback, with
// an environment made from nothing, a scratch home directory and a made-up key.
// Where that cannot be had, the suite fails and runs none.
//
// CLAIMPIN_CLIENTS names a directory in which to keep the packages for the next
// run. docs/agents.md lists the programs that the suite needs.
package clients
