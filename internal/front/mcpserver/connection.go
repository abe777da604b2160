package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// MaxMessageBytes bounds one message from the client.
	MaxMessageBytes = 16 << 20
	// drainTime is how long calls may take to finish once the input has ended.
	drainTime = 10 * time.Second
)

// connection is JSON-RPC in lines. It stands in for the SDK's own, which ends
// the session at the first line that it cannot parse, and at the end of the
// input drops the answers still owed, so that a pipe of requests gets none.
type connection struct {
	in       io.Reader
	out      io.Writer
	incoming chan jsonrpc.Message
	// answered is signalled after each response.
	answered chan struct{}
	closed   chan struct{}
	close    func()
	// err is why the input ended; it is set before incoming is closed.
	err error

	mu   sync.Mutex
	owed map[jsonrpc.ID]bool
}

func newConnection(in io.Reader, out io.Writer) *connection {
	c := &connection{
		in: in, out: out, owed: map[jsonrpc.ID]bool{},
		incoming: make(chan jsonrpc.Message), answered: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	c.close = sync.OnceFunc(func() { close(c.closed) })
	return c
}

// Connect starts reading.
func (c *connection) Connect(context.Context) (mcp.Connection, error) {
	go func() {
		defer close(c.incoming)
		c.err = c.scan()
		for deadline := time.After(drainTime); c.owes(); {
			select {
			case <-c.answered:
			case <-deadline:
				return
			case <-c.closed:
				return
			}
		}
	}()
	return c, nil
}

func (c *connection) scan() error {
	lines := bufio.NewScanner(c.in)
	lines.Buffer(nil, MaxMessageBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		message, refusal := decode(line)
		if refusal != nil {
			c.mu.Lock()
			_, _ = fmt.Fprintf(c.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", refusal.Code, refusal.Message)
			c.mu.Unlock()
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			c.mu.Lock()
			c.owed[request.ID] = true
			c.mu.Unlock()
		}
		select {
		case c.incoming <- message:
		case <-c.closed:
			return io.EOF
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("the client sent a message of more than %d MiB", MaxMessageBytes>>20)
	case err != nil:
		return err
	}
	return io.EOF
}

func decode(line []byte) (jsonrpc.Message, *jsonrpc.Error) {
	if !json.Valid(line) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON; send one message a line"}
	}
	message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the line is not a single JSON-RPC 2.0 message"}
	}
	return message, nil
}

func (c *connection) owes() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.owed) > 0
}

// Read returns the next well-formed message.
func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.incoming:
		if !ok {
			return nil, c.err
		}
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write sends one message, and is safe for concurrent use.
func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err = c.out.Write(append(data, '\n'))
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(c.owed, response.ID)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

// Close leaves the streams open: they are the caller's.
func (c *connection) Close() error {
	c.close()
	return nil
}

// SessionID is empty, as for every stdio connection.
func (c *connection) SessionID() string { return "" }
