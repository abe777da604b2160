// Floor does the least that any exact check of a work tree must: it stats, in
// parallel, the files that its argument lists as `git ls-files -z` does.
package main

import (
	"log"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/claimpin/claimpin/internal/base/fsdir"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: floor LIST")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var wg sync.WaitGroup
	list := string(data)
	for workers := runtime.GOMAXPROCS(0); list != ""; workers-- {
		end := (len(list) - 1) / workers
		end += strings.IndexByte(list[end:], 0) + 1
		share := list[:end]
		list = list[end:]
		wg.Go(func() { stat(share) })
	}
	wg.Wait()
}

// stat spares the kernel the path to each file, as claimpin does.
func stat(list string) {
	var dir fsdir.Dir
	open := ""
	for list != "" {
		path := list[:strings.IndexByte(list, 0)+1]
		list = list[len(path):]
		name := strings.LastIndexByte(path, '/') + 1
		var err error
		if open == "" || open[len("./"):] != path[:name] {
			if open != "" {
				dir.Close()
			}
			open = "./" + path[:name]
			dir, err = fsdir.Open(open)
		}
		if err == nil {
			_, err = dir.Lstat(path[name:])
		}
		if err != nil {
			log.Fatalf("%q: %v", path, err)
		}
	}
}
