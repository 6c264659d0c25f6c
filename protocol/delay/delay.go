// Package delay holds messages back as one direction of a slow link would.
package delay

import "time"

// A Line gives out its messages in order, as TCP does: a late message holds up the messages behind it. Its times may
// come from any clock, so long as all come from the same clock. The zero value is empty.
type Line struct {
	bytes       []byte
	entries     []entry
	taken, from int // the next entry, and where its bytes start
}

type entry struct {
	due  time.Duration
	size int
}

// Put adds a copy of msg. It allocates nothing once the line has grown to its usual length.
func (l *Line) Put(due time.Duration, msg []byte) {
	if l.taken > len(l.entries)/2 {
		l.entries = l.entries[:copy(l.entries, l.entries[l.taken:])]
		l.bytes = l.bytes[:copy(l.bytes, l.bytes[l.from:])]
		l.taken, l.from = 0, 0
	}
	if l.Len() > 0 {
		due = max(due, l.entries[len(l.entries)-1].due)
	}
	l.entries, l.bytes = append(l.entries, entry{due, len(msg)}), append(l.bytes, msg...)
}

// Len returns how many messages are on their way.
func (l *Line) Len() int { return len(l.entries) - l.taken }

// Due returns when the next message is due. The line must not be empty.
func (l *Line) Due() time.Duration { return l.entries[l.taken].due }

// Take returns the next message, valid until the next Put, and when it was due. It reports false if none is due yet.
func (l *Line) Take(now time.Duration) (msg []byte, due time.Duration, ok bool) {
	if l.Len() == 0 || l.Due() > now {
		return nil, 0, false
	}
	next := l.entries[l.taken]
	l.taken, l.from = l.taken+1, l.from+next.size
	return l.bytes[l.from-next.size : l.from], next.due, true
}
