#!/bin/sh
# Captures the fixtures in console/ from the real runners.
#
#   sh capture.sh [go|pytest|unittest|cargo|node|node22|jest|vitest|maven|tap]...
#
# Needs the runner on PATH, and script(1) for the captures from a terminal.
# MVN overrides the Maven command. Each file ends up with the exit status on
# its first line, which the tests hold against what the output is read as.
set -u
out=$(cd "$(dirname "$0")" && pwd)/console
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# capture NAME COMMAND: run it with its output in a pipe.
capture() {
	sh -c "$2" >"$work/raw" 2>&1 </dev/null
	{
		echo "exit $?"
		# Stack frames and machine paths say nothing about the outcome.
		sed -E -e '/^[[:space:]]+at .*(node_modules|node:|org\.|java\.)/d' -e '/\(node:internal|^ +node:internal/d' \
			-e "s#$work#/project#g" -e "s#$HOME#/home/user#g" -e 's#/[^ (]*/node_modules/#/project/node_modules/#g' "$work/raw"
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

runner_go() {
	mkdir good bad none broken panics noisy nested
	printf 'module example.com/m\n\ngo 1.24\n' >go.mod
	test_file() { printf 'package %s\n\nimport (%s "testing")\n\n%s\n' "$1" "$2" "$3" >"$1/a_test.go"; }
	test_file good '' 'func TestAdd(t *testing.T) { t.Run("small", func(*testing.T) {}) }
func TestLater(t *testing.T) { t.Skip("later") }
func BenchmarkAdd(b *testing.B) {}'
	test_file bad '' 'func TestAdd(t *testing.T) {}
func TestSub(t *testing.T) { t.Run("negative", func(t *testing.T) { t.Error("wrong") }) }'
	test_file broken '' 'func TestAdd(t *testing.T) { undefined() }'
	test_file panics '"os";' 'func TestAdd(t *testing.T) {}
func TestExit(t *testing.T) { os.Exit(3) }'
	test_file noisy '"os";' 'func TestNoise(t *testing.T) { b, _ := os.ReadFile(os.Getenv("NOISE")); os.Stdout.Write(b); t.Log(string(b)); print("no line end") }'
	test_file nested '"os"; "os/exec";' 'func TestFirst(t *testing.T) {}
func TestOuter(t *testing.T) { b, _ := exec.Command("go", "test", "-v", "../bad").Output(); os.Stdout.Write(b) }'
	echo 'package none' >none/a.go
	capture go-pass 'go test ./good ./none'
	capture go-cached-cover 'go test -cover ./good >/dev/null; go test -cover ./good ./none'
	capture go-fail 'go test ./bad ./good ./none'
	capture go-no-match 'go test -run Typo ./good ./none'
	capture go-one-match 'go test -run Sub/none\|Later ./good ./noisy ./none'
	capture go-no-files 'go test ./none'
	capture go-build-failed 'go test ./broken ./good'
	capture go-noisy 'cd noisy && go test'
	capture go-bench 'go test -run None -bench . -benchtime 1x ./good | grep -v ^cpu'
	capture go-v-pass 'go test -v ./good ./none'
	capture go-v-fail 'go test -v ./bad ./good'
	capture go-v-all-skipped 'go test -v -run Later ./good'
	capture go-v-exit 'go test -v ./panics ./good'
	capture go-v-noisy 'go test -v ./noisy'
	capture go-v-nested 'go test -v ./nested'
	capture go-json-pass 'go test -json ./good ./none'
	capture go-json-fail 'go test -json ./bad'
	capture go-json-no-match 'go test -json -run Typo ./good'
	capture go-json-build-failed 'go test -json ./broken'
	capture go-json-bench 'go test -json -run None -bench . -benchtime 1x ./good | grep -v cpu:'
}

runner_pytest() {
	printf 'import pytest\ndef test_add(): pass\ndef test_sub(): pass\n@pytest.mark.skip\ndef test_later(): pass\n' >test_good.py
	printf 'def test_add(): pass\ndef test_sub(): assert 1 == 2\n' >test_bad.py
	echo 'import absent' >test_broken.py
	printf 'import os\ndef test_noise(): print(open(os.environ["NOISE"]).read())\n' >test_noisy.py
	printf 'import os\ndef test_exit(): os._exit(0)\n' >test_exit.py
	printf 'import os\ndef test_outer(): print(); os.system("pytest test_bad.py")\n' >test_nested.py
	capture pytest-pass 'pytest test_good.py'
	capture pytest-v-pass 'pytest -v test_good.py'
	capture pytest-fail 'pytest test_bad.py'
	capture pytest-q-fail 'pytest -q test_bad.py'
	capture pytest-terse-fail 'pytest --tb=no -rN test_bad.py'
	capture pytest-no-match 'pytest -k typo test_good.py'
	capture pytest-all-skipped 'pytest -q -k later test_good.py'
	capture pytest-collect-only 'pytest --collect-only test_good.py'
	capture pytest-no-file 'pytest test_typo.py'
	capture pytest-broken 'pytest -q --tb=line test_broken.py'
	capture pytest-exit 'pytest test_exit.py'
	capture pytest-noisy 'pytest -s test_noisy.py'
	capture pytest-q-noisy 'pytest -q -s test_noisy.py'
	capture pytest-shown-noisy 'pytest -q -rP test_noisy.py'
	capture pytest-nested 'pytest -s test_nested.py'
	capture pytest-xdist-fail 'pytest -v -n 2 --tb=no test_bad.py'
	terminal pytest-tty-fail 'pytest test_bad.py'
}

runner_unittest() {
	test_file() { printf 'import os, unittest\nclass T(unittest.TestCase):\n  def test_add(self): pass\n%b\n' "$2" >"$1.py"; }
	test_file good '  @unittest.skip("later")\n  def test_later(self): pass'
	test_file bad '  def test_sub(self): self.fail()\n  def test_zero(self): 1/0'
	test_file noisy '  def test_noise(self): print(open(os.environ["NOISE"]).read())'
	test_file nested '  def test_outer(self): os.system("python3 -m unittest bad")'
	capture unittest-pass 'python3 -m unittest good'
	capture unittest-v-pass 'python3 -m unittest -v good'
	capture unittest-fail 'python3 -m unittest bad'
	capture unittest-no-match 'python3 -m unittest -k typo good'
	capture unittest-all-skipped 'python3 -m unittest -k later good'
	capture unittest-noisy 'env -u PYTHONUNBUFFERED python3 -W ignore -m unittest noisy'
	capture unittest-unbuffered-noisy 'python3 -u -W ignore -m unittest noisy'
	capture unittest-nested 'python3 -m unittest nested'
	capture unittest-v-nested 'python3 -m unittest -v nested'
}

runner_cargo() {
	mkdir src
	printf '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
	cat >src/lib.rs <<'END'
#[test] fn good_add() {}
#[test] #[ignore] fn good_later() {}
#[test] fn bad_sub() { assert_eq!(1, 2) }
#[test] fn noisy() { println!("{}", std::fs::read_to_string(std::env::var("NOISE").unwrap()).unwrap()) }
END
	export RUST_BACKTRACE=0
	capture cargo-pass 'cargo test good'
	capture cargo-fail 'cargo test'
	capture cargo-q-fail 'cargo test -q'
	capture cargo-no-match 'cargo test typo'
	capture cargo-noisy 'cargo test noisy -- --nocapture'
	terminal cargo-tty-fail 'cargo test'
	echo 'fn broken() { absent() }' >>src/lib.rs
	capture cargo-broken 'cargo test'
}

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

runner_node() {
	js_tests 'const {describe, it} = require("node:test")'
	capture node-pass 'node --test --test-reporter=tap good.test.js'
	capture node-fail 'node --test --test-reporter=tap bad.test.js'
	capture node-no-match 'node --test --test-reporter=tap --test-name-pattern=typo good.test.js'
	capture node-noisy 'node --test --test-reporter=tap noisy.test.js'
	capture node-spec-noisy 'node --test --test-reporter=spec noisy.test.js'
	capture node-no-files 'mkdir empty; cd empty; node --test'
	terminal node-tty-pass 'node --test good.test.js'
	terminal node-tty-fail 'node --test bad.test.js'
}

# From version 22 on, Node leaves out the tests that a filter does not match.
runner_node22() {
	js_tests 'const {describe, it} = require("node:test")'
	echo '{"scripts": {"test": "node --test --test-name-pattern=typo good.test.js"}}' >package.json
	capture node22-no-match 'node --test --test-reporter=tap --test-name-pattern=typo good.test.js'
	capture node22-one-match 'node --test --test-reporter=tap --test-name-pattern=adds bad.test.js noisy.test.js'
	capture node22-npm-no-match 'npm --no-update-notifier test'
	capture node22-fail 'node --test bad.test.js'
}

runner_jest() {
	js_tests ''
	capture jest-pass 'jest --verbose good'
	capture jest-fail 'jest -i bad good'
	capture jest-broken 'jest -i broken good'
	capture jest-no-match 'jest -t typo good'
	capture jest-no-files 'jest --passWithNoTests typo'
	capture jest-noisy 'jest noisy'
	terminal jest-tty-pass 'jest -i --silent good noisy'
	terminal jest-tty-fail 'jest -i bad good'
}

runner_vitest() {
	js_tests ''
	capture vitest-pass 'vitest run --globals --reporter=verbose good'
	capture vitest-fail 'vitest run --globals bad good'
	capture vitest-broken 'vitest run --globals broken'
	capture vitest-unhandled 'vitest run --globals rejects'
	capture vitest-no-match 'vitest run --globals -t typo good'
	capture vitest-no-files 'vitest run --passWithNoTests typo'
	capture vitest-noisy 'vitest run --globals noisy'
	terminal vitest-tty-pass 'vitest run --globals good'
	terminal vitest-tty-fail 'vitest run --globals bad good'
}

runner_maven() {
	mkdir -p src/test/java
	plugin() { echo "<plugin><artifactId>maven-$1-plugin</artifactId><version>$2</version></plugin>"; }
	cat >pom.xml <<END
<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>m</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins>$(plugin resources 3.3.0; plugin compiler 3.10.1; plugin surefire 2.22.3)</plugins></build></project>
END
	mvn=${MVN:-mvn}
	capture maven-no-tests "$mvn -B test"
	test_file() { echo "import org.junit.*; import java.nio.file.*; public class $1 { @Test public void adds() {} $2 }" >"src/test/java/$1.java"; }
	test_file GoodTest '@Ignore @Test public void later() {}'
	test_file BadTest '@Test public void subtracts() { Assert.fail("wrong"); }'
	test_file NoisyTest '@Test public void prints() throws Exception { System.out.println(Files.readString(Path.of(System.getenv("NOISE")))); }'
	capture maven-pass "$mvn -B test -Dtest=GoodTest"
	capture maven-noisy "$mvn -B test -Dtest=NoisyTest"
	capture maven-skipped "$mvn -B test -DskipTests"
	capture maven-failure-ignored "$mvn -B test -Dtest=BadTest,GoodTest -Dmaven.test.failure.ignore"
	capture maven-q-fail "$mvn -B -q test -Dtest=BadTest"
	terminal maven-tty-fail "$mvn test -Dtest=BadTest"
}

runner_tap() {
	printf '@test "adds" { true; }\n@test "later" { skip; }\n' >good.bats
	printf '@test "adds" { true; }\n@test "subtracts" { false; }\n' >bad.bats
	capture tap-bats-pass 'bats --tap good.bats'
	capture tap-bats-fail 'bats --tap bad.bats'
	capture tap-bats-no-match 'bats --tap -f typo good.bats'
	capture tap-perl-pass "perl -MTest::More -e 'ok 1, q(adds); subtest sums => sub { ok 1; done_testing }; done_testing'"
	capture tap-perl-short "perl -MTest::More=tests,3 -e 'ok 1'"
	capture tap-perl-bail-out "perl -MTest::More -e 'ok 1; BAIL_OUT q(no database)'"
}

for runner in "$@"; do
	mkdir "$work/$runner" && (cd "$work/$runner" && "runner_$runner")
done
