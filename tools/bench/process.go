//go:build linux

package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

type process struct {
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer // not to be read until it has ended
}

func start(program string, args ...string) *process {
	p := &process{cmd: exec.Command(program, args...)}
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(p.cmd.Start())
	return p
}

func (p *process) wait() {
	if err := p.cmd.Wait(); err != nil {
		check(fmt.Errorf("%v: %w\n%s", p.cmd, err, &p.stderr))
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended by itself
	_ = p.cmd.Wait()
}

// cpuPercent watches the process's CPU clock for a while. /proc counts in steps of 10 ms, too coarse for 1% of a core.
func (p *process) cpuPercent(window time.Duration) float64 {
	used := func() float64 {
		const scheduled = 2 // the kind of clock, as clock_getcpuclockid makes it
		var t unix.Timespec
		check(unix.ClockGettime(int32(^p.cmd.Process.Pid<<3|scheduled), &t))
		return float64(t.Nano())
	}
	before, began := used(), time.Now()
	time.Sleep(window)
	return 100 * (used() - before) / float64(time.Since(began))
}

func (p *process) megabytes(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	check(err)
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]))
	check(err)
	return float64(kibibytes) * 1024 / 1e6
}

func freePort() string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	defer l.Close()
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}

// watchStealing returns a function that tells for how much of the time since then the host of this virtual machine kept
// its cores from it, in percent. Above 1 or so the machine is not quiet, whatever runs on it.
func watchStealing() func() float64 {
	read := func() (stolen, all float64) {
		stat, err := os.ReadFile("/proc/stat")
		check(err)
		for _, field := range strings.Fields(string(stat))[1:9] { // the last field is steal
			stolen, err = strconv.ParseFloat(field, 64)
			check(err)
			all += stolen
		}
		return stolen, all
	}
	stolenBefore, allBefore := read()
	return func() float64 {
		stolen, all := read()
		return 100 * (stolen - stolenBefore) / (all - allBefore)
	}
}
