package spec_test

import "github.com/claimpin/claimpin/internal/model/spec"

// One small document in the layout of each tool.
const (
	specKit = `# Feature Specification: Labels

**Status**: Draft

## User Scenarios

### User Story 1 - Print (Priority: P1)

1. **Given** a parcel, **When** it is weighed, **Then** a label comes within 2 seconds.

### Edge Cases

- What if the printer is off?[^why]

## Requirements

Depots differ, see [the plan][plan].

- **FR-001**: Labels MUST have a barcode.
- **FR-002**: Labels MUST show the weight.

[plan]: https://example.com/plan
[//]: # (ask the depot)
[^why]: Packers wait.
[^spare]: Nobody cites this.
`
	specKitty = `# Labels

## Functional Requirements

| ID | Title | Text | Status |
|-|-|-|-|
| FR-001 | Barcode | Each label has a barcode. | Open |
| C-SEQ | Order | Print, then stick. | Open |
| FR-002 | Weight | Each label shows grams. | Open |

## Success Criteria

- **SC-001**: A packer prints in one step.
`
	kiro = `# Requirements Document

## Background

- ADR-004: why labels are printed at the depot

## Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a parcel is weighed THEN print
2. WHEN the printer is off THEN queue
3. WHEN the queue is full THEN ring

### Requirement 2: Voiding

#### Acceptance Criteria

1. WHEN a label is void THEN say so
`
	kiroTasks = `# Implementation Plan

- [ ] 1. Print labels
  - [x] 1.1 Draw the barcode
    - _Requirements: 1.1_
  - [ ]* 1.2 Test the queue
- [ ] 2. Void labels
- [ ] Tidy up
`
	bmadEpics = `# Epics

## Functional Requirements

- FR1: Packers can print
- FR2: Packers can void

## Epic 1: Labels

### Story 1.2: Print

**Then** a heavy parcel is refused

### Story 1.12: Void

**Then** the label is struck
`
	bmadStory = `# Story 1.2: Print

Status: ready-for-dev

## Acceptance Criteria

1. A heavy parcel is refused

## Dev Notes

1. Read the manual
2. Ask the depot
`
	backlog = `---
id: TASK-7
status: To Do
---

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 Labels show grams
- [ ] #2 Labels have a barcode
<!-- AC:END -->

## Definition of Done
- [ ] #1 Tests pass

## Implementation Plan

1. Read the manual
2. Change the template
3. Ship
`
	plainPRD = `# Depot

## Refunds

A refund is paid within 14 days.

### Notes

- PROJ-12: ask about holidays
`
	feature = `# owned by the depot
@labels
Feature: Labels
  Packers print labels.

  Background:
    Given a printer

  @slow
  Scenario: Heavy parcel
    When a parcel weighs 40 kg
    Then the label says
      """
      heavy
        careful
      """

  Rule: Voiding
    Scenario Outline: Void
      When the label is <state>
      Examples:
        | state |
        | torn  |
`
	features = `{
  "project": "depot",
  "features": [
    {"id": "F1", "description": "Print a label", "steps": ["Weigh it", "Press print"], "passes": false},
    {"id": 2, "title": "Void a label", "limits": {"days": 14}, "status": "pending"}
  ]
}
`
	featuresWithoutIDs = `[
  {"category": "functional", "description": "Print a label", "steps": ["Weigh it"], "passes": false},
  {"category": "style", "description": "Labels are white", "steps": [], "passes": false}
]
`
)

var layouts = []struct{ file, text, listed string }{
	{"speckit.md", specKit, "user-story-1---print-priority-p1 FR-001 FR-002"},
	{"kitty.md", specKitty, "FR-001 C-SEQ FR-002 SC-001"},
	{"requirements.md", kiro, "requirement-1 requirement-2-voiding"},
	{"tasks.md", kiroTasks, "implementation-plan 1 1.1 1.2 2"},
	{"epics.md", bmadEpics, "FR1 FR2 story-12-print story-112-void"},
	{"story.md", bmadStory, "story-12-print acceptance-criteria dev-notes"},
	{"task.md", backlog, "acceptance-criteria 1 2 definition-of-done definition-of-done/1 implementation-plan"},
	{"prd.md", plainPRD, "refunds notes PROJ-12"},
	{"labels.feature", feature, "heavy-parcel void"},
	{"feature_list.json", features, "F1 2"},
	{"list.json", featuresWithoutIDs, "1 2"},
}

func allLayouts() *spec.Reader {
	var files []string
	for _, l := range layouts {
		files = append(files, l.file, l.text)
	}
	return reader(files...)
}
