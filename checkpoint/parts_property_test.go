package checkpoint_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimpin/claimpin/checkpoint"
)

// splitProject has packages whose tests fail for some contents of all that they read.
type splitProject struct {
	split string
	// command is the check's, less the packages. flag stands before a part's name.
	command, flag string
	files         map[string]string
	// writePackage gives a package a number and the packages that it uses.
	writePackage func(w *walk, name string, number int, uses []string)
}

// The script stands in for npm. It adds up the numbers that a package reads.
var npmProject = splitProject{
	split: "npm", command: "sh test.sh", flag: "--workspace=",
	files: map[string]string{"package.json": `{"workspaces": ["p/*"]}`, "test.sh": `
sum() { cat p/$1/number || echo 0; for used in $(grep -so "'.'" p/$1/index.js | tr -d "'"); do sum $used; done; }
for argument; do
	name=${argument#--workspace=}
	cat shared p/$name/testdata/number 2>/dev/null | { cat; sum $name; } | awk '{ n += $1 } END { exit n % 5 == 0 }' || failed=1
done
exit ${failed:-0}`},
	writePackage: func(w *walk, name string, number int, uses []string) {
		w.write("p/"+name+"/package.json", fmt.Sprintf(`{"name": %q}`, name))
		w.write("p/"+name+"/number", fmt.Sprintln(number))
		source := ""
		for _, used := range uses {
			source += "require('" + used + "')\n"
		}
		w.write("p/"+name+"/index.js", source)
	},
}

var goProject = splitProject{
	split: "go", command: "go test -vet=off", files: map[string]string{"go.mod": "module m\ngo 1.22"},
	writePackage: func(w *walk, name string, number int, uses []string) {
		imports, sum := "", fmt.Sprint(number)
		for _, used := range uses {
			imports, sum = imports+fmt.Sprintf("import %q\n", "m/p/"+used), sum+" + "+used+".N"
		}
		w.write("p/"+name+"/p.go", "package "+name+"\n"+imports+"const N = "+sum)
		w.write("p/"+name+"/p_test.go", "package "+name+`
import ("os"; "testing")
func TestSum(t *testing.T) {
	shared, _ := os.ReadFile("../../shared")
	own, _ := os.ReadFile("testdata/number")
	if (N+int(shared[0])+int(append(own, 0)[0]))%5 == 0 { t.Fail() }
}`)
	},
}

func TestAVerifiedPartPassesWhenItIsRun(t *testing.T) {
	t.Run("npm", func(t *testing.T) { walks(t, 4, func(w *walk) { npmProject.walk(w, 40) }) })
	t.Run("go", func(t *testing.T) {
		cache, err := exec.Command("go", "env", "GOCACHE").Output()
		if err != nil || testing.Short() {
			t.Skip("needs the go command, and some seconds")
		}
		t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
		walks(t, 1, func(w *walk) { goProject.walk(w, 10) })
	})
}

func (p splitProject) walk(w *walk, steps int) {
	names := []string{"a", "b", "c", "d"}
	for name, text := range p.files {
		w.write(name, text)
	}
	w.write("claimpin.toml", fmt.Sprintf("[checks.unit]\ncommand = %q\nsplit = %q\ncache = 'allow'\nrequired = true", p.command+" {packages}", p.split))
	w.write("shared", "1\n")
	for i, name := range names {
		p.writePackage(w, name, 5, names[:i%2])
	}
	mixed := false // some parts were verified while others were not
	for step := range steps {
		task, err := checkpoint.Open(checkpoint.Options{Dir: w.dir, Task: w.pick("one", "one", "two")})
		w.must(err)
		w.task = task
		if step == 0 || w.IntN(2) == 0 {
			w.note("run --stale")
			_, err := task.Run(w.Context(), checkpoint.RunOptions{Stale: true})
			w.must(err)
		}
		i := w.IntN(len(names))
		switch kind := w.IntN(12); {
		case kind == 0:
			w.write("shared", fmt.Sprintln(1+w.IntN(3)))
		case kind == 1 && i > 0:
			w.note("remove", names[i])
			w.must(os.RemoveAll(filepath.Join(w.dir, "p", names[i])))
		case kind < 5:
			w.write("p/"+names[i]+"/testdata/number", fmt.Sprintln(w.IntN(5)))
		default:
			p.writePackage(w, names[i], w.IntN(5), w.some(append([]string{}, names[:i]...)...))
		}
		parts, verified := w.verify().Items[0].Parts, 0
		script := p.command
		for _, part := range parts {
			if part.Verdict == checkpoint.Verified {
				script, verified = script+" "+p.flag+part.Name, verified+1
			}
		}
		if verified == 0 {
			continue
		}
		mixed = mixed || verified < len(parts)
		run := exec.Command("sh", "-c", script)
		run.Dir = w.dir
		if out, err := run.CombinedOutput(); err != nil {
			w.fail("the parts are %v, but `%s` fails:\n%s", parts, script, out)
		}
	}
	if !mixed {
		w.fail("no edit left some parts verified, so nothing was tested")
	}
}
