//go:build unix

package native

import (
	"os/signal"
	"syscall"
)

// refuseSuspension ignores SIGTSTP, which would hand the shell a terminal in raw mode that reports the mouse.
func refuseSuspension() { signal.Ignore(syscall.SIGTSTP) }
