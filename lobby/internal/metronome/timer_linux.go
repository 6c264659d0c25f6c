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
	read func(fd uintptr) bool // made once, so that a beat allocates nothing
}

// newSystemTimer returns nil if the system gives no timerfd.
func newSystemTimer(period time.Duration) timer {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	t := &timerFile{file: os.NewFile(uintptr(fd), "metronome")}
	every := unix.NsecToTimespec(period.Nanoseconds())
	t.raw, err = t.file.SyscallConn()
	if err == nil {
		err = unix.TimerfdSettime(fd, 0, &unix.ItimerSpec{Interval: every, Value: every}, nil)
	}
	if err != nil {
		t.stop()
		return nil
	}
	var beats uint64
	t.read = func(fd uintptr) bool {
		// Raw, since it cannot block: an ordinary system call would wake the monitor thread to watch it.
		_, _, errno := unix.RawSyscall(unix.SYS_READ, fd, uintptr(unsafe.Pointer(&beats)), unsafe.Sizeof(beats))
		return errno != unix.EAGAIN
	}
	return t
}

func (t *timerFile) sleep() { _ = t.raw.Read(t.read) } // it fails only once closed

func (t *timerFile) stop() { t.file.Close() }
