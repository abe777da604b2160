package testresult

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
