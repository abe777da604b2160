package task

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/claimpin/claimpin/internal/base/fault"
	"github.com/claimpin/claimpin/internal/base/list"
	"github.com/claimpin/claimpin/internal/model/pin"
	"github.com/claimpin/claimpin/internal/model/record"
	"github.com/claimpin/claimpin/internal/model/spec"
)

// pinAll pins each of the cited things once.
func pinAll[Cited any, Pin comparable](cited []Cited, pinOne func(Cited) (Pin, error)) ([]Pin, error) {
	pins, err := list.Convert(cited, pinOne)
	return list.Distinct(pins), err
}

func (op *operation) pinTypedRequirement(typed string) (pin.Requirement, error) {
	ref, err := op.Project.Ref(typed)
	if err != nil {
		return pin.Requirement{}, err
	}
	requirement, err := op.Present.Requirement(ref)
	if err != nil {
		return pin.Requirement{}, requirementError(ref, err)
	}
	return pin.Of(requirement), nil
}

// requirementError adds the REF where the cause does not name it.
func requirementError(ref spec.Ref, err error) error {
	if pin.IsGone(err) {
		err = fault.Mark(fault.ErrNotFound, err)
	}
	if ref.Remote() {
		return fmt.Errorf("requirement %s: %w", ref, err)
	}
	return fmt.Errorf("requirement %w", err)
}

func (op *operation) pinTypedFile(typed string) (pin.File, error) {
	path, err := op.Project.Path(typed)
	if err != nil {
		return pin.File{}, err
	}
	return op.pinFile(path)
}

func (op *operation) pinFile(path string) (pin.File, error) {
	digest, err := op.Present.Digest(path)
	if errors.Is(err, fs.ErrNotExist) {
		return pin.File{}, fault.New(fault.ErrNotFound, "the file "+path+" does not exist", "restore it, or state the claim without it and then confirm it")
	}
	return pin.File{Path: path, Digest: digest}, err
}

func (op *operation) pinEvidence(ref string) (pin.Evidence, error) {
	artifact, err := op.Present.Artifact(ref)
	if err != nil {
		return pin.Evidence{}, fmt.Errorf("evidence %s: %w", ref, err)
	}
	return pin.Evidence{Ref: ref, Digest: artifact.Digest, ExpiresAt: artifact.ExpiresAt.UTC()}, nil
}

// pinCheck pins a check's present command, if it has one.
func (op *operation) pinCheck(name string) record.CheckPin {
	p := record.CheckPin{Name: name}
	if defined, ok := op.Defined(name); ok {
		p.Command = defined.Identity.Command
		p.Shown, _ = cleanText("command", record.CommandLine(defined.Definition))
	}
	if runs := op.Task.Latest(record.KindRun, name); len(runs) > 0 {
		p.Inputs = runs[len(runs)-1].Run.Inputs.Before
	}
	return p
}
