package render

import "github.com/claimpin/claimpin/internal/model/history"

// TestList prints one test a line, with its outcome before its name.
func (p *Printer) TestList(list *history.TestList) {
	for _, test := range list.Tests {
		p.Labelled(test.Outcome, test.Name)
		if test.Failure != "" {
			p.Detail(test.Failure)
		}
	}
	for _, problem := range list.Problems {
		p.Labelled("problem", problem)
	}
	switch {
	case !list.Complete && len(list.Tests) == 0:
		p.Line("No test is named: ", list.Advice)
	case !list.Complete:
		p.Line("Not every test is named: ", list.Advice)
	case len(list.Tests) == 0:
		p.Line("No test ran.")
	}
}
