package polled

import (
	"crypto/tls"
	"io"
	"math"
	"net"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"sallyport/protocol"
	"sallyport/wsgate/internal/socket"
	"sallyport/wsgate/internal/socket/portable"
	"sallyport/wsgate/internal/socket/secure"
)

// pollsPerTick bounds what one client can make the tick do. A longer burst has woken Run, which reads the rest.
const pollsPerTick = 2

// A conn holds its parts by value. With hundreds of them, each visited once a tick, the cost is in cache misses.
type conn struct {
	*socket.Stream
	raw                    syscall.RawConn
	read, peek, drop, send call
	out                    io.Writer // send, or with TLS encrypted
	encrypted              encrypter
	decrypted              decrypter

	polled bool // in this tick; the room's alone

	reading sync.Mutex // the tick only tries it
	reader  stepper

	writing  sync.Mutex // held for one call that cannot block
	closed   bool
	farewell chan struct{} // closed when the goodbye has been said
}

// Drive is a socket.Transport.
func Drive(stream *socket.Stream) socket.Conn {
	tcp, carrier := stream.Socket(), secure.CarrierOf(stream.Socket())
	if carrier != nil {
		tcp = carrier.Conn
	}
	raw, fd, ok := wakeForPings(tcp)
	if !ok {
		return portable.Drive(stream)
	}
	c := &conn{
		Stream: stream, raw: raw, farewell: make(chan struct{}),
		read: call{fd, unix.SYS_RECVFROM, 0},
		peek: call{fd, unix.SYS_RECVFROM, unix.MSG_PEEK},
		drop: call{fd, unix.SYS_RECVFROM, unix.MSG_TRUNC},
		send: call{fd, unix.SYS_SENDTO, unix.MSG_NOSIGNAL},
	}
	c.out = &c.send
	if carrier != nil {
		secured := stream.Socket().(*tls.Conn)
		c.decrypted = decrypter{tls: secured, stream: stream}
		c.encrypted.tls, c.encrypted.records.to = secured, &c.send
		carrier.Divert(&c.decrypted, &c.encrypted.records)
		c.reader.decrypter, c.out = &c.decrypted, &c.encrypted
		stream.SetSocket(lastWords{tcp, &c.encrypted})
	}
	source := receiver{read: &c.read, peek: &c.peek, drop: &c.drop}
	c.reader.start(source, stream, c.flush)
	c.flush()
	return c
}

func wakeForPings(tcp net.Conn) (raw syscall.RawConn, descriptor uintptr, ok bool) {
	plain, ok := tcp.(syscall.Conn)
	if !ok {
		return nil, 0, false
	}
	raw, err := plain.SyscallConn()
	if err != nil {
		return nil, 0, false
	}
	err = raw.Control(func(fd uintptr) {
		descriptor, ok = fd, unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVLOWAT, protocol.PaddedPing) == nil
	})
	return raw, descriptor, ok && err == nil
}

// Receive reads the socket once in each run of calls, which ends when it returns nothing.
func (c *conn) Receive() ([]byte, error) {
	msg, err := c.Stream.Receive()
	if msg == nil && err == nil && !c.polled && c.reading.TryLock() {
		c.reader.step(pollsPerTick, true)
		c.reading.Unlock()
		c.polled = true
		msg, err = c.Stream.Receive()
	}
	c.polled = c.polled && msg != nil
	return msg, err
}

func (c *conn) Flush() {
	if !c.HasUnsent() {
		return
	}
	c.flush()
	if c.reading.TryLock() {
		c.reader.source.release()
		c.reading.Unlock()
	}
}

// flush writes what the socket will take. The rest waits for the next.
func (c *conn) flush() {
	c.writing.Lock()
	defer c.writing.Unlock()
	if !c.closed {
		c.Drain(c.out)
	}
}

func (c *conn) Close(why *protocol.Refusal) {
	closed := c.stopWriting()
	c.Stream.Close(why)
	if !closed {
		go func() {
			defer close(c.farewell)
			c.SayGoodbye()
		}()
	}
}

// stopWriting makes Flush do nothing from now on, and reports whether it did so already.
func (c *conn) stopWriting() (already bool) {
	c.writing.Lock()
	defer c.writing.Unlock()
	already, c.closed = c.closed, true
	return already
}

func (c *conn) Run() {
	// This is called for each wake-up until it returns true. It fails when the connection's time is up.
	_ = c.raw.Read(func(uintptr) (done bool) {
		c.reading.Lock()
		defer c.reading.Unlock()
		return !c.reader.step(math.MaxInt, false)
	})
	c.reading.Lock()
	c.reader.stop()
	c.reader.source.held = 0 // so that nothing is left to release
	c.reading.Unlock()
	c.Discard()
	<-c.Finished()
	if closed := c.stopWriting(); closed {
		<-c.farewell
	}
	c.Socket().Close()
}
