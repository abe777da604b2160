package testresult

import "testing"

func FuzzPackageConsole(f *testing.F) {
	f.Add("> a@1 test\n> x\nTAP version 13\nok 1\n1..1\n> test\n> x\nb test: 1..0\n")
	f.Add("     Running unittests src/lib.rs (deps/a-1)\nrunning 1 test\n   Doc-tests b\nrunning 0 tests\n")
	packages := []Package{{Suite: "a", Dir: "a"}, {Suite: "b", Dir: "b"}}
	f.Fuzz(func(t *testing.T, output string) {
		for _, console := range []*PackageConsole{
			NewNodeConsole([]string{"npm", "test"}, ".", packages),
			NewCargoConsole([]string{"cargo", "test"}, packages, func(string) bool { return true }),
		} {
			_, _ = console.Write([]byte(output))
			results, _ := console.Results()
			for name, result := range results {
				named := result.InPackage(name)
				for test := range named.TakeOutcomes(nil).All() {
					if PackageOf(test.Suite) != name {
						t.Errorf("%q is not in package %s", test.Name, name)
					}
				}
			}
		}
	})
}
