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

// NamesLimit bounds a list of the names of tests that ran, in bytes. A lost test
// past it shows only in the counts. A run holds two such lists beside its
// outcomes, so large outcomes leave less room.
func (o *Outcomes) NamesLimit() int {
	const least, most = 4 << 20, 16 << 20
	return min(max((maxListSize-len(o.Bytes()))/2, least), most)
}

// AppendRan adds a line to names for each test that ran and that keep accepts,
// up to NamesLimit. A nil keep accepts all.
func (o *Outcomes) AppendRan(names []byte, keep func(name string) bool) []byte {
	limit := o.NamesLimit()
	names = slices.Grow(names, max(0, min(len(o.Bytes()), limit-len(names))))
	for test := range o.All() {
		if len(names)+len(test.Name) >= limit {
			break
		}
		if test.Outcome != Skipped && (keep == nil || keep(test.Name)) {
			names = append(append(names, test.Name...), '\n')
		}
	}
	return names
}
