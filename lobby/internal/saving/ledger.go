package saving

import (
	"bytes"
	"maps"
)

// A ledger knows which records of one kind the store has, and which it has yet to take.
type ledger struct {
	stored Records
	// unsaved stays until a save succeeds, even if a record is changed back: a save that failed may have written it.
	unsaved Records
}

func newLedger(stored Records) ledger {
	l := ledger{Records{}, Records{}}
	maps.Copy(l.stored, stored)
	return l
}

// put notes what a record is now, which is nil if it is gone.
func (l *ledger) put(key string, record []byte) {
	if _, unsaved := l.unsaved[key]; unsaved || !bytes.Equal(record, l.stored[key]) {
		l.unsaved[key] = record
	}
}

// putAll notes that records are all that there are.
func (l *ledger) putAll(records Records) {
	for _, known := range []Records{l.stored, l.unsaved, records} {
		for key := range known {
			l.put(key, records[key])
		}
	}
}

func (l *ledger) noteStored(key string, record []byte) {
	if record == nil {
		delete(l.stored, key)
	} else {
		l.stored[key] = record
	}
}

func (l *ledger) saved() {
	for key, record := range l.unsaved {
		l.noteStored(key, record)
	}
	clear(l.unsaved)
}
