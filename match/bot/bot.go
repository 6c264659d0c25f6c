// Package bot connects a computer player to a room in the same way as a person: a bot is a real client, whose
// connection is a buffer. So a bot is told what a player is told, and acts through ordinary commands.
package bot

import (
	"time"

	"sallyport/match/client"
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// A Peer is a bot as a room sees it. It thinks once for each Flush, which is its only clock.
type Peer struct {
	client *client.Client
	now    time.Duration
	sent   wire.Writer // since the last Flush, each message after its length
	unread wire.Reader
	err    error
}

// New returns a bot that has said its Hello, and waits for a Welcome. think is given the scoreboard, which stays
// current.
func New(think func(scores *protocol.Scores) client.Game) *Peer {
	p := new(Peer)
	var game struct{ client.Game }
	p.client = client.New(protocol.Hello{}, &game, func(msg []byte) { p.sent = p.sent.U16(uint16(len(msg))).Bytes(msg) })
	p.client.Whole = true // nothing is gained by saving bytes that cross no network
	game.Game = think(&p.client.Scores)
	return p
}

// Receive returns what the bot sent at the last Flush, a message at a time.
func (p *Peer) Receive() ([]byte, error) {
	if p.err != nil || !p.unread.More() {
		return nil, p.err
	}
	return p.unread.Bytes(int(p.unread.U16())), nil
}

// Send hands the bot a message.
func (p *Peer) Send(msg []byte) {
	if p.err == nil {
		p.err = p.client.Receive(p.now, msg)
	}
}

// SetWatching implements lobby.Peer.
func (*Peer) SetWatching(bool) {}

// Flush lets the bot play a tick.
func (p *Peer) Flush() {
	p.sent = p.sent[:0]
	p.client.Advance(p.now)
	p.unread = wire.NewReader(p.sent)
	p.now += protocol.TickDuration
}

// Close has nothing to release.
func (*Peer) Close(*protocol.Refusal) {}
