//go:build unix

package sshui

import (
	"fmt"
	"os"
	"syscall"
)

// stdoutIsJournal reports whether what is printed goes to systemd's journal. The variable names the stream, since a
// child whose output goes elsewhere inherits it too (see systemd.exec).
func stdoutIsJournal() bool {
	var stdout syscall.Stat_t
	err := syscall.Fstat(syscall.Stdout, &stdout)
	return err == nil && os.Getenv("JOURNAL_STREAM") == fmt.Sprintf("%d:%d", stdout.Dev, stdout.Ino)
}
