#!/bin/sh
# Captures the fixtures in console/ from the real runners.
#
#   sh capture.sh RUNNER...    for capture/RUNNER.sh
#
# Needs the runner on PATH, and script(1) for the captures from a terminal.
# MVN overrides the Maven command. Each file ends up with the exit status on
# its first line, which the tests hold against what the output is read as.
set -u
here=$(cd "$(dirname "$0")" && pwd)
out=$here/console
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# capture NAME COMMAND: run it with its output in a pipe.
capture() {
	sh -c "$2" >"$work/raw" 2>&1 </dev/null
	{
		echo "exit $?"
		# Stack frames and machine paths say nothing about the outcome.
		sed -E -e '/^[[:space:]]+at .*(node_modules|node:|org\.|java\.)/d' -e '/\(node:internal|^ +node:internal/d' \
			-e "s#$work#/project#g" -e "s#$HOME#/home/user#g" -e 's# -- /.*/python# -- /usr/bin/python#' -e 's#/[^ (]*/node_modules/#/project/node_modules/#g' "$work/raw"
	} >"$out/$1.txt"
}

# terminal NAME COMMAND: run it on a pseudo-terminal.
terminal() { capture "$1" "env -u CI -u NO_COLOR TERM=xterm-256color script -qec 'stty cols 80 rows 24; $2' /dev/null"; }

# What a passing test prints in the "noisy" captures.
cat >"$work/noise.txt" <<'END'

--- FAIL: TestOther (0.00s)
FAIL
1 failed, 2 passed in 0.12s
=========== 1 failed in 0.12s ===========
FAILED (failures=1)
test result: FAILED. 0 passed; 9 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
Tests:       1 failed, 1 total
      Tests  1 failed (1)
Tests run: 1, Failures: 1, Errors: 0, Skipped: 0
not ok 1 - other
testing: warning: no tests to run
END
export NOISE="$work/noise.txt"

# js_tests HEADER writes the same tests for each JavaScript runner.
js_tests() {
	echo '{}' >package.json
	test_file() { printf '%s\n%s\n' "$header" "$2" >"$1.test.js"; }
	header=$1
	test_file good 'describe("sums", () => { it("adds", () => new Promise(done => setTimeout(done, 1200))); it.skip("later", () => {}) })'
	test_file bad 'describe("sums", () => { it("adds", () => {}); it("subtracts", () => { throw new Error("wrong") }) })'
	test_file broken 'throw new Error("broken")'
	test_file noisy 'it("prints", () => { const text = require("fs").readFileSync(process.env.NOISE, "utf8"); console.log(text); process.stdout.write(text) })'
	test_file rejects 'it("leaks", async () => { Promise.reject(new Error("late")); await new Promise(done => setTimeout(done, 50)) })'
}

for runner in "$@"; do
	mkdir "$work/$runner" && (cd "$work/$runner" && . "$here/capture/$runner.sh")
done
