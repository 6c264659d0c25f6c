package polled

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"sync"
	"syscall"

	"sallyport/wsgate/internal/socket"
)

// maxPlainBytes is the most that fits into one TLS record.
const maxPlainBytes = 16 << 10

// errDrained ends a Read of TLS's without harm: it keeps a partial record, and takes no temporary error for final.
var errDrained net.Error = syscall.EAGAIN

// A decrypter gives TLS the records that have been polled, and takes from it what they hold.
type decrypter struct {
	tls     *tls.Conn
	stream  *socket.Stream
	arrived []byte
}

// Read is the socket as TLS reads it.
func (d *decrypter) Read(p []byte) (int, error) {
	if len(d.arrived) == 0 {
		return 0, errDrained
	}
	n := copy(p, d.arrived)
	d.arrived = d.arrived[n:]
	return n, nil
}

// decrypt passes on all that records complete, a buffer at a time, for as long as pass wants more.
func (d *decrypter) decrypt(records, buffer []byte, pass func([]byte, error) bool) {
	d.arrived = records
	for err := d.stream.ChargeRecords(len(records)); ; {
		filled := 0
		for err == nil && filled < len(buffer) {
			var n int
			n, err = d.tls.Read(buffer[filled:])
			filled += n
		}
		if errors.Is(err, errDrained) {
			pass(buffer[:filled], nil)
			return
		}
		if !pass(buffer[:filled], err) {
			return
		}
	}
}

// A recordQueue is the socket as TLS writes to it. TLS takes a short or failed Write for final, so this one takes all,
// and keeps what the socket will not have yet.
type recordQueue struct {
	mu     sync.Mutex // the reader writes too, to answer a key update
	to     io.Writer
	unsent []byte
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
