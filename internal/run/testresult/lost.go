package testresult

import "slices"

// Lost returns the first tests that ran earlier and are now skipped or, where o
// is complete, gone.
func (o *Outcomes) Lost(earlier *Outcomes, most int) []string {
	var names []string
	for then := range earlier.All() {
		now, found := o.Find(then.Name)
		lost := found && now.Outcome == Skipped || !found && o.Complete()
		if lost && then.Outcome != Skipped && len(names) < most {
			names = append(names, then.Name)
		}
	}
	return names
}

// MaxNamesSize bounds a list of the names of tests that ran, in bytes. A test
// past it that is lost shows only in the counts.
const MaxNamesSize = 8 << 20

// AppendRan adds a line to names for each test that ran and that keep accepts,
// up to MaxNamesSize. A nil keep accepts all.
func (o *Outcomes) AppendRan(names []byte, keep func(name string) bool) []byte {
	names = slices.Grow(names, max(0, min(len(o.Bytes()), MaxNamesSize-len(names))))
	for test := range o.All() {
		if len(names)+len(test.Name) >= MaxNamesSize {
			break
		}
		if test.Outcome != Skipped && (keep == nil || keep(test.Name)) {
			names = append(append(names, test.Name...), '\n')
		}
	}
	return names
}
