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
	file    *os.File
	raw     syscall.RawConn
	after   atomic.Int64
	set     func(fd uintptr) // made once, so that a tick allocates nothing
	stopped atomic.Bool
}

// newSystemAlarm returns nil if the system gives no timerfd.
func newSystemAlarm(every time.Duration) Alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	a := &alarmFile{file: os.NewFile(uintptr(fd), "alarm")}
	a.set = func(fd uintptr) { set(fd, time.Duration(a.after.Load()), every) }
	a.raw, _ = a.file.SyscallConn() // it fails only for a nil file
	return a
}

func (a *alarmFile) Set(after time.Duration) {
	a.after.Store(int64(after))
	_ = a.raw.Control(a.set) // it fails only once closed
}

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
	a.Set(time.Nanosecond)
}
