package metronome

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A timerFile is a timerfd parked in Go's poller. One of Go's own timers would do, but at a price: the poller sleeps in
// whole milliseconds, so each beat takes two or three wake-ups, and a pending timer keeps the runtime's monitor thread
// waking too. On a quiet server that was most of the CPU.
type timerFile struct {
	file *os.File
	raw  syscall.RawConn
	left time.Duration         // what to set the timer to, or 0 once it is set
	wait func(fd uintptr) bool // made once, so that a beat allocates nothing
}

// newSystemTimer returns nil if the system gives no timerfd.
func newSystemTimer() timer {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	t := &timerFile{file: os.NewFile(uintptr(fd), "metronome")}
	t.raw, _ = t.file.SyscallConn() // it fails only for a nil file
	// This is called before the poller is asked, and again once the timer has run out. Setting a timerfd also empties
	// it, so it is never read.
	t.wait = func(fd uintptr) (done bool) {
		if t.left == 0 {
			return true
		}
		set(fd, t.left, 0)
		t.left = 0
		return false
	}
	return t
}

func (t *timerFile) sleep(d time.Duration) {
	t.left = d
	_ = t.raw.Read(t.wait) // it fails only once closed
}

func (t *timerFile) stop() { t.file.Close() }

// set has a timerfd run out after a time, and from then on at an interval, unless that is 0.
func set(fd uintptr, after, every time.Duration) {
	times := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after)), Interval: unix.NsecToTimespec(int64(every))}
	_ = unix.TimerfdSettime(int(fd), 0, &times, nil) // it fails only for invalid times
}
