package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/claimpin/claimpin/internal/app/task"
	"github.com/claimpin/claimpin/internal/base/hint"
	"github.com/claimpin/claimpin/internal/base/plain"
	"github.com/claimpin/claimpin/internal/view/agenthost"
)

// margin is the part of a host's time limit that is kept for saying that it ran out.
const margin = 500 * time.Millisecond

// Options says where a hook works if the event does not.
type Options struct {
	// Dir is used for an event that names no directory.
	Dir string
	// Task overrides the work tree's task.
	Task string
}

// Serve reads one event and answers it. Every failure of its own, a panic and
// a time-out included, becomes a notice to the user and blocks nothing; the
// error says only that the answer could not be written.
func Serve(ctx context.Context, host agenthost.Host, options Options, stdin io.Reader, stdout, stderr io.Writer) error {
	var reply agenthost.Reply
	event, err := host.ReadEvent(stdin)
	if err == nil && event.Moment != agenthost.Ignored {
		reply, err = guard(ctx, event.Timeout-margin, func(ctx context.Context) (agenthost.Reply, error) {
			t, err := openFirst(ctx, event, options)
			if t == nil {
				return agenthost.Reply{}, err
			}
			return answer(ctx, t, event)
		})
	}
	if err != nil {
		if reply.Notice != "" {
			reply.Notice += "\n"
		}
		reply.Notice += "claimpin hook: " + plain.Lines(err.Error())
	}
	return event.Answer(stdout, stderr, reply)
}

// guard returns by the limit, even if respond is stuck in a system call.
func guard(ctx context.Context, limit time.Duration, respond func(context.Context) (agenthost.Reply, error)) (agenthost.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	type result struct {
		reply agenthost.Reply
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r = result{err: fmt.Errorf("internal error: %v", cause)}
			}
			done <- r
		}()
		r.reply, r.err = respond(ctx)
	}()
	select {
	case r := <-done:
		if !errors.Is(r.err, context.DeadlineExceeded) {
			return r.reply, r.err
		}
	case <-ctx.Done():
	}
	return agenthost.Reply{}, hint.Wrap(fmt.Errorf("nothing was checked, since that took more than %v", limit),
		"run `claimpin verify` once: it fills the cache, which makes the hooks quick")
}

// openFirst returns the first of the event's directories in which claimpin is
// used, or nil if there is none.
func openFirst(ctx context.Context, event agenthost.Event, options Options) (*task.Task, error) {
	dirs := event.Dirs
	if len(dirs) == 0 {
		dirs = []string{options.Dir}
	}
	var failures []error
	for _, dir := range dirs {
		t, err := openTask(ctx, dir, options.Task, event)
		if t != nil {
			return t, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

// answer handles the event under the conversation's lock.
func answer(ctx context.Context, t *task.Task, event agenthost.Event) (agenthost.Reply, error) {
	if event.Moment == agenthost.Start {
		// The agent's sandbox cannot make the key where the hooks look for it.
		// A key that is damaged is reported when the task is judged.
		_, _ = t.Project.EnsureKey()
	}
	var m *memory
	home, err := t.Project.Store.Dir()
	if err == nil {
		m, err = recall(ctx, memoryPath(home, t, event))
	}
	if err != nil {
		err = fmt.Errorf("remember the conversation: %w", err)
		if event.Moment != agenthost.Start {
			return agenthost.Reply{}, err
		}
		reply, failure := handler{&conversation{}, judgeWith(t), event, time.Now()}.handle(ctx)
		return reply, errors.Join(failure, err)
	}
	defer m.release()
	reply, err := handler{&m.conversation, judgeWith(t), event, time.Now()}.handle(ctx)
	if ctx.Err() != nil {
		return agenthost.Reply{}, ctx.Err() // nobody hears this reply, so it must not count as told
	}
	if failure := m.keep(); failure != nil {
		// A block that is not remembered would be repeated for ever.
		reply.Block, err = "", errors.Join(err, fmt.Errorf("remember the conversation: %w", failure))
	}
	return reply, err
}
