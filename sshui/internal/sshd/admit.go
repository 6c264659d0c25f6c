package sshd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"sallyport/lobby/address"
)

// An operator always gets in, but is known only after the handshake. So a connection that is over a limit may still try
// an operator's key. At most maxOverLimit connections may try at once. A further connection displaces the oldest
// connection of the address that has the most.
const maxOverLimit = 32

// connections holds all of a server's connections. Each is counted, over the limit or an operator's, unless makeWay is
// closing it.
type connections struct {
	all       map[*conn]struct{}
	counted   address.Set[*conn] // against the limits
	overLimit []*conn            // oldest first
	operators int
}

// admit counts a new connection against the limits. It returns nil to refuse it.
func (s *Server) admit(ctx ssh.Context, raw net.Conn) net.Conn {
	c := newConn(s, raw)
	err := s.addConn(c)
	if c.overLimit != nil {
		s.refusalLog.Do(func() { s.cfg.Log.Warn("ssh connection refused", "address", c.address, "reason", c.overLimit) })
	}
	if err != nil {
		c.kill()
		s.refuse(raw, err)
		return nil
	}
	ctx.SetValue(connKey{}, c)
	go c.watch(ctx)
	return c
}

func (s *Server) addConn(c *conn) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	limits := s.cfg.Limits
	addressFull := len(s.conns.counted.From(c.address)) >= limits.ConnsPerAddress && !s.lifted(c.address)
	switch {
	case s.serving.Err() != nil:
		return ErrStopping
	case addressFull:
		c.overLimit = fmt.Errorf("too many connections from your address (the limit is %d)", limits.ConnsPerAddress)
	case s.conns.counted.Len() >= limits.Conns:
		madeWay := s.makeWay(c.address, func(*conn) int { return 1 })
		if !madeWay {
			c.overLimit = fmt.Errorf("the server has too many connections (the limit is %d)", limits.Conns)
		}
	}
	if c.overLimit != nil && s.cfg.Refused != nil {
		s.cfg.Refused(c.address, c.overLimit, addressFull)
	}
	switch {
	case c.overLimit == nil:
		s.conns.counted.Add(c.address, c)
	case s.cfg.Operators == nil || s.cfg.Operators.Empty():
		return c.overLimit
	default:
		s.conns.addOverLimit(c)
	}
	s.conns.all[c] = struct{}{}
	return nil
}

func (cs *connections) addOverLimit(c *conn) {
	if len(cs.overLimit) == maxOverLimit {
		var byAddress address.Set[*conn]
		for _, other := range cs.overLimit {
			byAddress.Add(other.address, other)
		}
		oldest := slices.MaxFunc(cs.overLimit, func(a, b *conn) int {
			return len(byAddress.From(a.address)) - len(byAddress.From(b.address))
		})
		cs.remove(oldest)
		oldest.cut()
	}
	cs.overLimit = append(cs.overLimit, c)
}

func (cs *connections) remove(c *conn) {
	if _, known := cs.all[c]; known && c.operator {
		cs.operators--
	}
	delete(cs.all, c)
	cs.counted.Remove(c.address, c)
	cs.overLimit = slices.DeleteFunc(cs.overLimit, func(other *conn) bool { return other == c })
}

// Close gives the connection's place back. The SSH library calls it, more than once, however the connection ends.
func (c *conn) Close() error {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.server.conns.remove(c)
	c.cut()
	return nil
}

func connOf(ctx ssh.Context) *conn { return ctx.Value(connKey{}).(*conn) }

// banner tells a client that is over a limit why it will be refused, since a failed sign-in gives no reason.
func banner(ctx ssh.Context) string {
	if why := connOf(ctx).overLimit; why != nil {
		return why.Error() + "; only an operator gets in\r\n"
	}
	return ""
}

// acceptsKey is also asked about keys that are offered and never proved, so it must remember nothing.
func (s *Server) acceptsKey(ctx ssh.Context, key ssh.PublicKey) bool {
	return (connOf(ctx).overLimit == nil || s.isOperator(key)) && s.applyTouchRule(ctx, key)
}

const noTouchRequired = "no-touch-required"

// applyTouchRule tells the check of this key's signature whether a FIDO key must have been touched. It refuses a
// certificate that would waive the touch of a listed key, since anybody can sign a certificate.
func (s *Server) applyTouchRule(ctx ssh.Context, key gossh.PublicKey) bool {
	if s.cfg.NoTouch == nil {
		return true
	}
	marked, listed := s.cfg.NoTouch(gossh.FingerprintSHA256(bareKey(key)))
	if marked {
		ctx.Permissions().Extensions = map[string]string{noTouchRequired: ""}
	}
	waived := false
	if certificate, ok := key.(*gossh.Certificate); ok {
		_, waived = certificate.Extensions[noTouchRequired]
	}
	return marked || !listed || !waived
}

// acceptsKeyless asks no questions, which lets in clients that have no key.
func acceptsKeyless(ctx ssh.Context, _ gossh.KeyboardInteractiveChallenge) bool {
	return connOf(ctx).overLimit == nil
}

func (s *Server) isOperator(key gossh.PublicKey) bool {
	return key != nil && s.cfg.Operators != nil && s.cfg.Operators.Has(gossh.FingerprintSHA256(bareKey(key)))
}

var errNoLongerOperator = errors.New("your key is no longer an operator's; connect again")

// addChannel counts a session of a connection that has proved a key, which may be nil.
func (s *Server) addChannel(c *conn, key gossh.PublicKey) error {
	operator := s.isOperator(key)
	s.mu.Lock()
	defer s.mu.Unlock()
	limits := s.cfg.Limits
	if _, open := s.conns.all[c]; open && operator && !c.operator && s.conns.operators < limits.Conns {
		s.conns.remove(c)
		s.conns.all[c], c.operator = struct{}{}, true
		s.conns.operators++
	}
	switch {
	case s.serving.Err() != nil:
		return ErrStopping
	case c.serving.Err() != nil:
		return context.Cause(c.serving)
	case c.channels >= limits.ChannelsPerConn:
		return fmt.Errorf("too many sessions on this connection (the limit is %d)", limits.ChannelsPerConn)
	case c.operator && operator:
	case c.overLimit != nil && !operator:
		return errNoLongerOperator
	case c.overLimit != nil:
		return c.overLimit
	case s.channels >= limits.Channels:
		madeWay := s.makeWay(c.address, func(other *conn) int { return other.channels })
		if !madeWay {
			return fmt.Errorf("the server has too many sessions (the limit is %d)", limits.Channels)
		}
	}
	c.channels++
	s.channels++
	s.open.Add(1)
	return nil
}

func (s *Server) removeChannel(c *conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.channels--
	s.channels--
	s.open.Done()
}
