package secure

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"time"
)

// maxWriteInTurn ends the turn of a handshake whose client does not read. Other writes fit the kernel's buffer.
const maxWriteInTurn = 10 * time.Millisecond

var errClientGone = errors.New("the client has gone")

// beginHandshake follows the first ClientHello, and comes before the key exchange and the signature. It returns the
// connection's own copy of config, whose hooks tell the Carrier how far the handshake has come.
func (c *Carrier) beginHandshake(ctx context.Context, config *tls.Config) (*tls.Config, error) {
	own := config.Clone()
	if config.GetCertificate != nil {
		own.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			certificate, err := config.GetCertificate(hello)
			return certificate, cmp.Or(err, c.checkAlive()) // the signature comes next
		}
	}
	// Every kind of handshake calls VerifyConnection after the last read that leads to costly work.
	own.VerifyConnection = func(state tls.ConnectionState) error {
		c.handshaking, c.isHTTP2 = false, state.NegotiatedProtocol == "h2"
		return nil
	}
	c.handshaking = true
	context.AfterFunc(ctx, c.endTurn) // a handshake can end without another read
	return own, c.takeTurn()
}

// takeTurn fails unless the handshake can still succeed when its turn comes.
func (c *Carrier) takeTurn() error {
	ctx := c.open
	if deadline := c.writeDeadline.Load(); deadline != nil && !deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, *deadline)
		defer cancel()
	}
	from, _ := netip.ParseAddrPort(c.RemoteAddr().String()) // all clients without an address count as one
	done, err := c.turns.Take(ctx, from.Addr())
	if err != nil {
		return err
	}
	c.turnDone.Store(&done)
	return c.checkAlive()
}

func (c *Carrier) checkAlive() error {
	switch {
	case c.open.Err() != nil:
		return net.ErrClosed
	case hasHungUp(c.Conn):
		return errClientGone
	}
	return nil
}

// endTurn is called whenever the handshake waits for its client, so that slow clients cannot keep others out.
func (c *Carrier) endTurn() {
	if done := c.turnDone.Swap(nil); done != nil {
		(*done)()
	}
}
