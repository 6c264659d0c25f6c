package server

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// leastGCPercent replaces Go's 100. A fight makes so little garbage that collecting it early costs nothing to speak
	// of, and waiting for the heap to double would waste as much again as the server needs.
	leastGCPercent = 25
	// A console does make garbage, and a collection takes the cores for long enough to make a tick late. So each console
	// lets the heap grow by four seconds' worth more, up to a limit for all.
	garbagePerConsoleBytes = 2 << 20
	maxConsoleGarbageBytes = 48 << 20
)

// setGCPercent yields to an operator who has set GOGC.
func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// gcPercent goes in steps, since each change stops the world.
func gcPercent(consoles, liveBytes int) int {
	extra := 100 * int64(min(consoles*garbagePerConsoleBytes, maxConsoleGarbageBytes)) / int64(max(liveBytes, 1<<20))
	return leastGCPercent + int(extra/leastGCPercent)*leastGCPercent
}

// followConsoles keeps the collector's percentage fit for the number of consoles, until ctx ends.
func followConsoles(ctx context.Context, consoles func() int) {
	live, inForce := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, leastGCPercent
	for checks := time.Tick(time.Second); ctx.Err() == nil; <-checks {
		metrics.Read(live)
		if percent := gcPercent(consoles(), int(live[0].Value.Uint64())); percent != inForce {
			setGCPercent(percent)
			inForce = percent
		}
	}
}
