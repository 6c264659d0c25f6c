// Package logqueue stands between the rooms and the log, since a terminal on hold or a full pipe must not stop a game.
package logqueue

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	// size is how many lines may wait to be written. Later lines are dropped, and counted.
	size = 256
	// Lines that any stranger can cause, by coming, going or being refused, must not be able to fill the disk.
	limitedPerSecond, limitedBurst = 10, 2000
)

// A Queue takes lines from any goroutine without blocking.
type Queue struct {
	to      *slog.Logger
	records chan *slog.Record
	limit   *rate.Limiter
	dropped atomic.Int64
}

// New returns a Queue whose lines go to a logger, once Run or Drain is called.
func New(to *slog.Logger) *Queue {
	return &Queue{to: to, records: make(chan *slog.Record, size), limit: rate.NewLimiter(limitedPerSecond, limitedBurst)}
}

// Log queues a line.
func (q *Queue) Log(now time.Time, level slog.Level, message string, args ...any) {
	if !q.to.Enabled(context.Background(), level) {
		return
	}
	record := slog.NewRecord(now, level, message, 0)
	record.Add(args...)
	select {
	case q.records <- &record:
	default:
		q.dropped.Add(1)
	}
}

// Limited queues a line that anybody can cause, unless there have been too many such lines.
func (q *Queue) Limited(now time.Time, message string, args ...any) {
	if q.limit.AllowN(now, 1) {
		q.Log(now, slog.LevelInfo, message, args...)
	} else {
		q.dropped.Add(1)
	}
}

// Panic queues what recover returned, with the stack.
func (q *Queue) Panic(now time.Time, fault any, args ...any) {
	q.Log(now, slog.LevelError, "panic", append(args, "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))...)
}

// Run writes lines as they come, until stop is closed and none waits.
func (q *Queue) Run(stop <-chan struct{}) {
	for {
		select {
		case record := <-q.records:
			q.write(record)
		case <-stop:
			q.Drain()
			return
		}
	}
}

// Drain writes the lines that wait.
func (q *Queue) Drain() {
	for len(q.records) > 0 {
		q.write(<-q.records)
	}
}

func (q *Queue) write(record *slog.Record) {
	_ = q.to.Handler().Handle(context.Background(), *record) // there is nowhere to report a log that fails
	if dropped := q.dropped.Swap(0); dropped > 0 {
		q.to.Warn("lines were left out of the log", "lines", dropped)
	}
}
