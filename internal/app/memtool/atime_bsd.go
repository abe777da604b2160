//go:build darwin || freebsd || netbsd

package memtool

import (
	"io/fs"
	"syscall"
	"time"
)

func accessTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Atimespec.Unix())
}
