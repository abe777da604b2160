# Go runs that only look like passes.
printf 'module example.com/m\n\ngo 1.24\n' >go.mod
test_file() { mkdir "$1"; printf 'package %s\n\nimport (%s "testing")\n\n%s\n' "$1" "$2" "$3" >"$1/a_test.go"; }
test_file good '' 'func TestAdd(t *testing.T) { t.Run("small", func(*testing.T) {}) }
func TestSub(t *testing.T) { t.Run("large", func(*testing.T) {}) }'
test_file drops '"os";' 'func TestMain(m *testing.M) { m.Run(); println("cleaning up"); os.Exit(0) }
func TestAdd(t *testing.T) { t.Fatal("wrong") }'
test_file leaves '"os";' 'func TestMain(m *testing.M) { os.Exit(0) }
func TestAdd(t *testing.T) { t.Fatal("wrong") }'
test_file midway '"syscall";' 'func TestAdd(t *testing.T) {}
func TestExit(t *testing.T) { syscall.Exit(0) }'
test_file table '' 'func TestRows(t *testing.T) { t.Run("a", func(t *testing.T) { t.Run("b", func(t *testing.T) { t.Skip() }) }) }'
capture go-v-status-dropped 'go test -v ./drops ./good'
capture go-status-dropped 'cd drops && go test'
capture go-v-main-leaves 'echo "go test -v ./leaves"; go test -v ./leaves'
capture go-v-midway 'go test -v ./midway'
capture go-v-subtests-skipped 'go test -v ./table'
capture go-v-some-filtered 'echo "go test -v -run /small ./good"; go test -v -run /small ./good'
capture go-json-subtests-skipped 'go test -json ./table'
capture go-json-subtests-filtered 'go test -json -run TestAdd/typo ./good'
capture go-list 'go test -list . ./good'
