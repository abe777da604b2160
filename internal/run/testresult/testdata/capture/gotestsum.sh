printf 'module example.com/m\n\ngo 1.24\n' >go.mod
test_file() { mkdir "$1"; printf 'package %s\n\nimport (%s "testing")\n\n%s\n' "$1" "$2" "$3" >"$1/a_test.go"; }
test_file good '' 'func TestAdd(t *testing.T) { t.Run("small", func(*testing.T) {}) }
func TestLater(t *testing.T) { t.Skip("later") }'
test_file bad '' 'func TestAdd(t *testing.T) {}
func TestSub(t *testing.T) { t.Error("wrong") }'
test_file broken '' 'func TestAdd(t *testing.T) { undefined() }'
test_file flaky '"os";' 'func TestAdd(t *testing.T) {}
func TestOnce(t *testing.T) { if os.Remove("tried") != nil { os.WriteFile("tried", nil, 0o600); t.Error("wrong") } }'
capture gotestsum-pass 'gotestsum -- -count=1 ./good'
capture gotestsum-cached 'gotestsum ./good >/dev/null; gotestsum ./good'
capture gotestsum-names-pass 'gotestsum -f testname -- -count=1 ./good'
capture gotestsum-fail 'gotestsum ./bad'
capture gotestsum-names-fail 'gotestsum -f testname ./bad'
capture gotestsum-verbose-fail 'gotestsum -f standard-verbose ./bad'
capture gotestsum-quiet-pass 'gotestsum -f standard-quiet -- -count=1 ./good'
capture gotestsum-broken 'gotestsum ./broken'
capture gotestsum-no-match 'gotestsum -- -count=1 -run Typo ./good'
capture gotestsum-flaky 'gotestsum --rerun-fails --packages ./flaky -- -count=1'
capture gotestsum-names-flaky 'gotestsum -f testname --rerun-fails --packages ./flaky -- -count=1'
capture gotestsum-verbose-flaky 'gotestsum -f standard-verbose --rerun-fails --packages ./flaky -- -count=1'
capture gotestsum-rerun-fail 'gotestsum --rerun-fails --packages "./flaky ./bad" -- -count=1'
