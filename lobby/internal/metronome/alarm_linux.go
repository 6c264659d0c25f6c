package metronome

import (
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// An alarmFile is a timerfd that a thread of its own waits for. Go's poller would not do: on a quiet server, the thread
// that polls is the same thread that has gone to step the rooms.
type alarmFile struct {
	file     *os.File
	raw      syscall.RawConn
	postpone func(fd uintptr) // made once, so that a tick allocates nothing
	stopped  atomic.Bool
}

// newSystemAlarm returns nil if the system gives no timerfd.
func newSystemAlarm(after, every time.Duration) Alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	a := &alarmFile{file: os.NewFile(uintptr(fd), "alarm"), postpone: setter(after, every)}
	a.raw, _ = a.file.SyscallConn() // it fails only for a nil file
	a.Postpone()
	return a
}

func setter(after, every time.Duration) func(fd uintptr) {
	times := &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after)), Interval: unix.NsecToTimespec(int64(every))}
	return func(fd uintptr) { _ = unix.TimerfdSettime(int(fd), 0, times, nil) } // it fails only for invalid times
}

func (a *alarmFile) Postpone() { _ = a.raw.Control(a.postpone) } // it fails only once closed

func (a *alarmFile) Wait() bool {
	var rings [8]byte
	if _, err := a.file.Read(rings[:]); err == nil && !a.stopped.Load() {
		return true
	}
	a.file.Close()
	return false
}

// Stop has the alarm ring, since closing the file would not end a Read.
func (a *alarmFile) Stop() {
	a.stopped.Store(true)
	_ = a.raw.Control(setter(time.Nanosecond, 0)) // it fails only once closed
}
