package console

import (
	"time"

	"sallyport/lobby"
)

// inquireEvery is as often as a room's status changes by itself.
const inquireEvery = time.Second

// An inquiry is a question that a screen keeps asking of a room. Another node or a slow game can take long to answer,
// so then the question is asked on the side, and the screen goes on with the last answer.
type inquiry[T any] struct {
	room *lobby.Room
	ask  func() (T, error)

	answer   T
	answered bool
	askedAt  time.Time
	pending  chan reply[T] // nil unless a question is out
	outdated bool          // that question is
}

type reply[T any] struct {
	answer T
	err    error
}

// latest never waits for either.
func (q *inquiry[T]) latest() (answer T, answered bool) {
	select {
	case r := <-q.pending:
		if !q.outdated {
			q.take(r.answer, r.err)
		}
		q.pending, q.outdated = nil, false
	default:
	}
	switch {
	case q.pending != nil:
	case q.room.Status().Node == "" && q.room.Status().SlowMs == 0:
		q.take(q.ask())
	case time.Since(q.askedAt) >= inquireEvery:
		pending := make(chan reply[T], 1)
		q.pending, q.askedAt = pending, time.Now()
		go func() {
			answer, err := q.ask()
			pending <- reply[T]{answer, err}
		}()
	}
	return q.answer, q.answered
}

// take lets a failure pass: a room that is between nodes comes back, and one that is lost takes its screens along.
func (q *inquiry[T]) take(answer T, err error) {
	if err == nil {
		q.answer, q.answered = answer, true
	}
}

// forget is for when the last answer may be wrong by now.
func (q *inquiry[T]) forget() {
	var none T
	q.answer, q.answered, q.askedAt, q.outdated = none, false, time.Time{}, q.pending != nil
}

const asking = "Asking the room…"
