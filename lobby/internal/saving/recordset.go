package saving

import (
	"bytes"
	"maps"
)

// A recordSet tracks which records of a kind the store has, and which records are still to be saved.
type recordSet struct {
	stored Records
	// unsaved stays until a save succeeds, even if a record is changed back: a save that failed may have written it.
	unsaved Records
}

func newRecordSet(stored Records) recordSet {
	l := recordSet{Records{}, Records{}}
	maps.Copy(l.stored, stored)
	return l
}

// put notes what a record is now, which is nil if it is gone.
func (l *recordSet) put(key string, record []byte) {
	if _, unsaved := l.unsaved[key]; unsaved || !bytes.Equal(record, l.stored[key]) {
		l.unsaved[key] = record
	}
}

// putAll notes a complete set of records: any other record is gone.
func (l *recordSet) putAll(records Records) {
	for _, known := range []Records{l.stored, l.unsaved, records} {
		for key := range known {
			l.put(key, records[key])
		}
	}
}

func (l *recordSet) noteStored(key string, record []byte) {
	if record == nil {
		delete(l.stored, key)
	} else {
		l.stored[key] = record
	}
}

func (l *recordSet) saved() {
	for key, record := range l.unsaved {
		l.noteStored(key, record)
	}
	clear(l.unsaved)
}
