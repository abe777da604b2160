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
