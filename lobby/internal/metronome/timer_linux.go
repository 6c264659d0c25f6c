package metronome

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A timerFile is a timerfd parked in Go's poller. One of Go's own timers would do, but at a price: the poller sleeps in
// whole milliseconds, so each beat takes two or three wake-ups, and a pending timer keeps the runtime's monitor thread
// waking too. On a quiet server that was most of the CPU.
type timerFile struct {
	file *os.File
	raw  syscall.RawConn
	// Both are made once, so that a beat allocates nothing.
	read func(fd uintptr) bool
	set  func(fd uintptr)
}

// newTimerFile returns a timer that first expires after a while, and then at an interval. It returns nil if the system
// will not give one.
func newTimerFile(after, every time.Duration) *timerFile {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	t := &timerFile{file: os.NewFile(uintptr(fd), "metronome")}
	times := &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after)), Interval: unix.NsecToTimespec(int64(every))}
	t.raw, err = t.file.SyscallConn()
	if err == nil {
		err = unix.TimerfdSettime(fd, 0, times, nil)
	}
	if err != nil {
		t.Stop()
		return nil
	}
	var beats uint64
	t.read = func(fd uintptr) bool {
		// Raw, since it cannot block: an ordinary system call would wake the monitor thread to watch it.
		_, _, errno := unix.RawSyscall(unix.SYS_READ, fd, uintptr(unsafe.Pointer(&beats)), unsafe.Sizeof(beats))
		return errno != unix.EAGAIN
	}
	t.set = func(fd uintptr) { _ = unix.TimerfdSettime(int(fd), 0, times, nil) } // the same call has just worked
	return t
}

func newSystemAlarm(after, every time.Duration) Alarm {
	if t := newTimerFile(after, every); t != nil {
		return t
	}
	return nil
}

func (t *timerFile) Postpone() { _ = t.raw.Control(t.set) } // it fails only once closed

func (t *timerFile) Wait() bool { return t.raw.Read(t.read) == nil }

func (t *timerFile) Stop() { t.file.Close() }
