package mcpserver

import (
	"errors"
	"os"

	"github.com/claimpin/claimpin/internal/app/memtool"
)

type memoryOutput struct {
	Content string `json:"content"`
	Bounded
}

func (s *server) addMemory() {
	if s.MemoryDir == "" {
		return
	}
	tool := memtool.New(s.MemoryDir, memtool.Options{ReadOnly: s.ReadOnly, Environ: os.Environ()})
	kind, description := rewrites, "Keep files under /memories between conversations: view, create, str_replace, insert, delete or rename."
	if s.ReadOnly {
		kind, description = reads, "Read the files kept under /memories. Only the view command is allowed."
	}
	addTool(s, "memory", kind, description, func(c *call, in memtool.Call) (*memoryOutput, error) {
		result := tool.Call(in)
		if result.IsError {
			return nil, errors.New(result.Content)
		}
		c.text.WriteString(result.Content)
		return &memoryOutput{Content: result.Content}, nil
	})
}
