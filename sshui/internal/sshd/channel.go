package sshd

import (
	"context"
	"sync"
	"sync/atomic"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A channel stands between a client's session channel and the SSH library, and keeps from the library the requests
// that it handles unsafely: it stores any amount of environment, and it writes a new window size with no lock while
// the handler reads it, then blocks until somebody takes that size.
//
// The library is given the channel as the connection's context, so that serveSession can get it back.
type channel struct {
	ssh.Context
	conn *conn

	life   context.Context // unlike the library's context, it ends with the channel
	cancel context.CancelCauseFunc

	size    atomic.Pointer[Size]
	resized chan struct{} // holds one signal, however many sizes came

	mu      sync.Mutex
	env     map[string]string
	closed  bool
	handler sync.WaitGroup
}

// tokenEnv carries a host token, which on a command line any user of the client's machine could read.
const tokenEnv = "SALLYPORT_TOKEN"

// keptEnv lists tokenEnv and the variables that describe a terminal. Nothing else is stored.
var keptEnv = map[string]bool{"COLORTERM": true, "NO_COLOR": true, "TERM_PROGRAM": true, "TZ": true, tokenEnv: true}

func (s *Server) serveChannel(srv *ssh.Server, client *gossh.ServerConn, offer gossh.NewChannel, ctx ssh.Context) {
	c := connOf(ctx)
	key, _ := ctx.Value(ssh.ContextKeyPublicKey).(ssh.PublicKey)
	if err := s.addChannel(c, key); err != nil {
		_ = offer.Reject(gossh.ResourceShortage, err.Error())
		return
	}
	defer s.removeChannel(c)

	ch := &channel{Context: ctx, conn: c, resized: make(chan struct{}, 1), env: make(map[string]string)}
	ch.life, ch.cancel = context.WithCancelCause(c.serving)
	ssh.DefaultSessionHandler(srv, client, filteredChannel{offer, ch}, ch) // until the channel closes

	ch.cancel(errGone)
	ch.mu.Lock()
	ch.closed = true
	ch.mu.Unlock()
	ch.handler.Wait()
}

// begin reports whether the channel is still open. If so, the channel counts against the limits until end is called.
func (ch *channel) begin() bool {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	if ch.closed {
		return false
	}
	ch.handler.Add(1)
	ch.conn.running.Add(1)
	ch.conn.lastActive.setNow()
	return true
}

func (ch *channel) end() {
	ch.conn.used.Store(true)
	ch.conn.running.Add(-1)
	ch.handler.Done()
}

// A filteredChannel is a new channel whose requests pass through channel.filter.
type filteredChannel struct {
	gossh.NewChannel
	ch *channel
}

func (o filteredChannel) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	accepted, requests, err := o.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	passed := make(chan *gossh.Request)
	go o.ch.filter(requests, passed)
	return accepted, passed, nil
}

func (ch *channel) filter(requests <-chan *gossh.Request, passed chan<- *gossh.Request) {
	defer close(passed)
	for req := range requests {
		switch req.Type {
		case "pty-req", "shell", "exec":
			passed <- req
		case "env":
			_ = req.Reply(ch.setEnv(req.Payload), nil)
		case "window-change":
			_ = req.Reply(ch.resize(req.Payload), nil)
		default:
			_ = req.Reply(false, nil)
		}
	}
}

func (ch *channel) setEnv(payload []byte) bool {
	var v struct{ Name, Value string }
	if gossh.Unmarshal(payload, &v) != nil || !keptEnv[v.Name] || len(v.Value) > maxEnvBytes {
		return false
	}
	ch.mu.Lock()
	defer ch.mu.Unlock()
	ch.env[v.Name] = v.Value
	return true
}

func (ch *channel) getEnv(name string) string {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	return ch.env[name]
}

func (ch *channel) resize(payload []byte) bool {
	var w struct{ Columns, Rows, WidthPixels, HeightPixels uint32 }
	if gossh.Unmarshal(payload, &w) != nil {
		return false
	}
	ch.size.Store(clampSize(int(w.Columns), int(w.Rows)))
	select {
	case ch.resized <- struct{}{}:
	default:
	}
	return true
}

// A Size is a window's, in cells.
type Size struct{ Width, Height int }

func clampSize(width, height int) *Size {
	if width <= 0 {
		width = defaultWidth
	}
	if height <= 0 {
		height = defaultHeight
	}
	return &Size{min(width, maxWidth), min(height, maxHeight)}
}
