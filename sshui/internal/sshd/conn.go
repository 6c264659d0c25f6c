package sshd

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"
)

// A conn is a client's TCP connection, read at a bounded rate.
type conn struct {
	net.Conn
	server  *Server
	id      string
	address netip.Addr
	reads   *rate.Limiter
	alive   context.Context
	kill    context.CancelFunc

	serving     context.Context // its sessions end with it
	endSessions context.CancelCauseFunc

	overLimit error // the limit that was full when it arrived, if any

	// Guarded by server.mu.
	channels int
	operator bool // it counts in connections.operators

	running    atomic.Int32 // sessions
	used       atomic.Bool  // a session ended since the last keepalive
	lastActive atomicTime   // when it arrived, began a session or last had a key pressed
}

// An atomicTime is a moment that any goroutine may read or move.
type atomicTime struct{ at atomic.Pointer[time.Time] }

func (t *atomicTime) setNow()        { t.at.Store(new(time.Now())) }
func (t *atomicTime) get() time.Time { return *t.at.Load() }

type connKey struct{}

func newConn(s *Server, raw net.Conn) *conn {
	c := &conn{Conn: raw, server: s, id: rand.Text(), reads: rate.NewLimiter(readBytesPerSecond, readBurstBytes)}
	if remote, ok := raw.RemoteAddr().(*net.TCPAddr); ok {
		c.address = remote.AddrPort().Addr().Unmap()
	}
	c.alive, c.kill = context.WithCancel(context.Background())
	c.serving, c.endSessions = context.WithCancelCause(s.serving)
	context.AfterFunc(c.alive, func() { c.endSessions(errGone) })
	c.lastActive.setNow()
	return c
}

// cut fails every read and write on the connection and its channels, even if the call is already blocked.
func (c *conn) cut() {
	c.kill()
	_ = c.Conn.Close()
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p[:min(len(p), readBurstBytes)])
	if c.reads.WaitN(c.alive, n) != nil {
		return 0, net.ErrClosed
	}
	return n, err
}

// withStallLimit runs send, and cuts the connection if the client holds it up. A deadline on the socket would not do:
// a write also waits for the channel's window, and closing just the channel needs the client's consent.
func (c *conn) withStallLimit(send func() error) error {
	timer := time.AfterFunc(c.server.cfg.Limits.Stall, func() {
		c.server.cfg.Log.Info("ssh client stopped responding", "address", c.address)
		c.cut()
	})
	defer timer.Stop()
	return send()
}

// watch sends keepalives, and cuts the connection when a keepalive goes unanswered or nothing runs for too long.
func (c *conn) watch(ctx ssh.Context) {
	limits := c.server.cfg.Limits
	ticker := time.NewTicker(limits.Keepalive)
	defer ticker.Stop()
	for lastUsed := time.Now(); time.Since(lastUsed) < limits.Unused; {
		select {
		case <-c.alive.Done():
			return
		case <-ticker.C:
		}
		c.keepAlive(ctx)
		if c.running.Load() > 0 || c.used.Swap(false) {
			lastUsed = time.Now()
		}
	}
	c.cut()
}

// keepAlive asks a client that has signed in for an answer, and waits for the answer.
func (c *conn) keepAlive(ctx ssh.Context) {
	if client, signedIn := ctx.Value(ssh.ContextKeyConn).(*gossh.ServerConn); signedIn {
		// Any answer will do, and an error means that the connection is closing anyway.
		_ = c.withStallLimit(func() error {
			_, _, err := client.SendRequest("keepalive@openssh.com", true, nil)
			return err
		})
	}
}

// Telling a client why it is refused holds its socket for a moment. Beyond maxRefusing, a socket is just closed.
const maxRefusing, refusalTime = 16, time.Second

// refuse sends a disconnect message (RFC 4253, sections 6 and 11.1) in place of a key exchange, which costs no
// cryptography and which clients show to their user.
func (s *Server) refuse(raw net.Conn, why error) {
	select {
	case s.refusing <- struct{}{}:
		defer func() { <-s.refusing }()
	default:
		return
	}
	const tooManyConnections, block, minPadding, header = 12, 8, 4, 5
	payload := gossh.Marshal(struct {
		Reason         uint32 `sshtype:"1"`
		Text, Language string
	}{Reason: tooManyConnections, Text: why.Error()})
	padding := minPadding + (block-(header+len(payload)+minPadding)%block)%block

	out := binary.BigEndian.AppendUint32([]byte("SSH-2.0-Go\r\n"), uint32(1+len(payload)+padding))
	out = append(append(out, byte(padding)), payload...)
	_ = raw.SetDeadline(time.Now().Add(refusalTime))
	_, _ = raw.Write(append(out, make([]byte, padding)...))
	// Closing with the client's greeting unread would reset the connection, and the message could be lost.
	_, _ = io.CopyN(io.Discard, raw, readBurstBytes)
}
