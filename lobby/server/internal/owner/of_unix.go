//go:build unix

package owner

import (
	"io/fs"
	"syscall"
)

// Of returns the owner of a file.
func Of(file fs.FileInfo) Owner {
	stat := file.Sys().(*syscall.Stat_t)
	return Owner{int(stat.Uid), int(stat.Gid)}
}
