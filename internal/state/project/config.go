package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/claimpin/claimpin/internal/model/config"
)

// LoadConfig reads the config at root. A project without one gets the defaults.
func LoadConfig(root string) (*config.Config, error) {
	name := filepath.Join(root, config.FileName)
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// A dangling link must not pass for "no policy".
		if target, err := os.Readlink(name); err == nil {
			return nil, &config.Error{File: config.FileName, Problem: "is a link to " + target + ", which does not exist", Hint: "restore the target, or remove the link"}
		}
		return &config.Config{}, nil
	case err != nil:
		return nil, fmt.Errorf("read config: %w", err)
	case !info.Mode().IsRegular():
		return nil, &config.Error{File: config.FileName, Problem: "is not a regular file", Hint: "replace it with a TOML file, or remove it"}
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("read config: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, config.MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("read config: %w", err)
	}
	return config.Parse(config.FileName, data)
}
