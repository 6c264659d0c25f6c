package polled

import (
	"crypto/tls"
	"io"
	"net"
	"sync"

	"sallyport/wsgate/internal/socket"
)

const (
	// maxPlainBytes is the most that fits into one TLS record.
	maxPlainBytes = 16 << 10
	// maxPollBytes bounds what one poll gives TLS to decrypt. Its own buffer may have grown to a record's size.
	maxPollBytes = 1 << 10
)

// A recordQueue is the socket as TLS sees it. TLS takes a short or failed Write for final, so this one takes all, and
// keeps what the socket will not have yet.
type recordQueue struct {
	source io.Reader

	mu     sync.Mutex // the reader writes too, to answer a key update
	to     io.Writer
	unsent []byte
}

func (q *recordQueue) Read(p []byte) (int, error) {
	return q.source.Read(p[:min(len(p), maxPollBytes)])
}

func (q *recordQueue) Write(record []byte) (n int, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.unsent) == 0 {
		n, err = q.to.Write(record)
	}
	if err == nil && len(q.unsent) > socket.MaxBacklogBytes {
		err = socket.ErrBacklog
	}
	if err != nil {
		return n, err
	}
	q.unsent = append(q.unsent, record[n:]...)
	return len(record), nil
}

// flush writes what the socket will take of what waits, and reports whether that was all.
func (q *recordQueue) flush() (empty bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.unsent) > 0 {
		var n int
		n, err = q.to.Write(q.unsent)
		q.unsent = q.unsent[n:]
	}
	if len(q.unsent) == 0 {
		q.unsent = nil
	}
	return q.unsent == nil, err
}

// An encrypter writes through TLS to a socket that may take less than all. It counts bytes as written only once their
// record has left, so that they go on counting against the Stream's backlog, and the next Flush comes back for them.
type encrypter struct {
	tls     *tls.Conn
	records recordQueue
	waiting int // bytes at the start of the next Write, which are in the queue already
}

func (e *encrypter) Write(p []byte) (n int, err error) {
	for {
		if empty, err := e.records.flush(); !empty || err != nil {
			return n, err
		}
		n, e.waiting = n+e.waiting, 0
		if n == len(p) {
			return n, nil
		}
		e.waiting, err = e.tls.Write(p[n:min(len(p), n+maxPlainBytes)])
		if err != nil {
			return n, err
		}
	}
}

// A lastWords is the connection after the last tick, when writing may block. Reading only discards, so it skips TLS.
type lastWords struct {
	net.Conn
	out *encrypter
}

func (l lastWords) Write(p []byte) (int, error) {
	l.out.records.mu.Lock()
	l.out.records.to = l.Conn
	l.out.records.mu.Unlock()
	return l.out.Write(p)
}

func (l lastWords) CloseWrite() error {
	if _, err := l.Write(nil); err != nil {
		return err
	}
	return l.out.tls.CloseWrite()
}
