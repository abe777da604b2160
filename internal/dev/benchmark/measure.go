package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// pause stands for the time between an edit and the next command. Without it
// claimpin would distrust the newest files, and skip saving its cache.
const pause = 150 * time.Millisecond

// call is a process to time, and what it must do for the time to count.
type call struct {
	argv   []string
	stdin  []byte
	env    []string
	status int
	silent bool
}

func (t *tree) claimpin(status int, args ...string) call {
	return call{argv: append([]string{t.binary}, args...), status: status}
}

type sample struct {
	ms      float64
	peakMiB float64
}

func (t *tree) time(c call) (sample, error) {
	cmd := t.command(c.argv...)
	var out bytes.Buffer
	cmd.Env = append(cmd.Environ(), c.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.stdin), &out, &out
	start := time.Now()
	err := cmd.Run()
	took, state := time.Since(start), cmd.ProcessState
	if state == nil || t.ctx.Err() != nil {
		return sample{}, cmp.Or(t.ctx.Err(), err)
	}
	if said := bytes.TrimSpace(out.Bytes()); state.ExitCode() != c.status || c.silent && len(said) > 0 && string(said) != "{}" {
		return sample{}, fmt.Errorf("%q gave status %d (want %d) and printed:\n%s", c.argv, state.ExitCode(), c.status, said)
	}
	if t.cpu {
		took = state.UserTime() + state.SystemTime()
	}
	return sample{ms: took.Seconds() * 1000, peakMiB: peakMiB(state)}, nil
}

func (t *tree) report() error {
	fmt.Printf("\n%s:\n\n| | ms | against, ms | ratio | floor, ms | ratio to floor | peak MiB |\n|-|-:|-:|-:|-:|-:|-:|\n", t.title)
	for _, r := range t.rowList() {
		if !t.rows.MatchString(r.name) {
			continue
		}
		rounds, err := t.measure(r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		median := func(of func(round) float64) float64 {
			slices.SortFunc(rounds, func(a, b round) int { return cmp.Compare(of(a), of(b)) })
			return (of(rounds[len(rounds)/2]) + of(rounds[(len(rounds)-1)/2])) / 2
		}
		peak := slices.MaxFunc(rounds, func(a, b round) int { return cmp.Compare(a.subject.peakMiB, b.subject.peakMiB) })
		fmt.Printf("| %s | %.1f | %.1f | **%.2f** | %.1f | %.2f | %.0f |\n", r.name,
			median(func(r round) float64 { return r.subject.ms }),
			median(func(r round) float64 { return r.against.ms }),
			median(func(r round) float64 { return r.subject.ms / r.against.ms }),
			median(func(r round) float64 { return r.floor.ms }),
			median(func(r round) float64 { return r.subject.ms / r.floor.ms }),
			peak.subject.peakMiB)
	}
	if t.name == partsTree {
		return t.reportPartSize()
	}
	return nil
}

type round struct{ subject, against, floor sample }

// measure runs the three processes of each round back to back, in an order that
// alternates, so that a drift in the machine's speed cancels out of their ratio.
func (t *tree) measure(r row) ([]round, error) {
	if err := t.prepare(r); err != nil {
		return nil, err
	}
	shrink()
	status := call{argv: []string{"git", "--no-optional-locks", "status", "--porcelain", "-uall"}}
	calls := []call{r.subject, *cmp.Or(r.against, &status), {argv: []string{t.floor, t.list}}}
	rounds := make([]round, 1+min(t.rounds, cmp.Or(r.maxRounds, t.rounds)))
	for i := range rounds {
		if r.change != nil {
			if err := r.change(); err != nil {
				return nil, err
			}
			time.Sleep(pause)
		}
		samples := []*sample{&rounds[i].subject, &rounds[i].against, &rounds[i].floor}
		for _, n := range [][]int{{0, 1, 2}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}[i%4] {
			var err error
			if *samples[n], err = t.time(calls[n]); err != nil {
				return nil, err
			}
		}
	}
	return rounds[1:], nil // the first one warms up
}

// prepare gives git a fresh index, so that it has nothing to hash either.
func (t *tree) prepare(r row) error {
	if err := errors.Join(t.forget(), t.git("status", "--porcelain")); err != nil {
		return err
	}
	time.Sleep(pause)
	if r.setUp == nil {
		return nil
	}
	return r.setUp()
}
