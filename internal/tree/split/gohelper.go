package split

import (
	"slices"

	"github.com/claimpin/claimpin/internal/base/list"
)

// testsThatStartPrograms returns the packages whose tests start programs,
// themselves or through a test helper. Such a program is often built from the
// module, and no import says from which packages.
func testsThatStartPrograms(packages []*goPackage) []*goPackage {
	if !slices.ContainsFunc(packages, func(p *goPackage) bool { return p.has(flagStartsPrograms) }) {
		return nil
	}
	commands := list.Filter(packages, func(p *goPackage) bool { return p.sourceFacts.has(factFlag, flagMain) })
	starting := list.Filter(packages, func(p *goPackage) bool { return p.sourceFacts.has(factFlag, flagStartsPrograms) })
	importers := map[*goPackage][]*goPackage{}
	for _, p := range packages {
		for _, imported := range p.imports {
			importers[imported] = append(importers[imported], p)
		}
	}
	inCommand := closure(commands, func(p *goPackage) []*goPackage { return p.imports })
	canStart := closure(starting, func(p *goPackage) []*goPackage { return importers[p] })
	starts := func(found facts, imports []*goPackage) bool {
		// Code that runs git is common, and needs no package. It takes the word "go" to build one.
		runsGo := found.has(factFlag, flagNamesGo) && slices.ContainsFunc(imports, func(p *goPackage) bool { return canStart[p] })
		return runsGo || found.has(factFlag, flagStartsPrograms)
	}

	// A helper is a package that imports testing, or that no command is built from.
	var helpers []*goPackage
	for _, p := range packages {
		isHelper := !inCommand[p] || p.sourceFacts.has(factImport, "testing")
		if isHelper && starts(p.sourceFacts, p.imports) {
			helpers = append(helpers, p)
		}
	}
	throughHelper := closure(helpers, func(p *goPackage) []*goPackage { return importers[p] })

	var found []*goPackage
	for _, p := range packages {
		tested := append(slices.Clip(p.testImports), p)
		hasTests := len(p.testFacts) > 0
		// What a test imports is its helper if that runs go, even where a command uses it too.
		importsRunnerOfGo := slices.ContainsFunc(p.testImports, func(q *goPackage) bool {
			return q != p && canStart[q] && q.sourceFacts.has(factFlag, flagNamesGo)
		})
		usesHelper := importsRunnerOfGo || slices.ContainsFunc(tested, func(q *goPackage) bool { return throughHelper[q] })
		if hasTests && (starts(p.testFacts, tested) || usesHelper) {
			found = append(found, p)
		}
	}
	return found
}

// closure returns the packages in start, and all that next leads to from them.
func closure(start []*goPackage, next func(*goPackage) []*goPackage) map[*goPackage]bool {
	found := map[*goPackage]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; !found[p] {
			found[p] = true
			queue = append(queue, next(p)...)
		}
	}
	return found
}
