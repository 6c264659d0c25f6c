package games

import (
	"bytes"
	"context"
	"net/netip"
	"sync/atomic"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/sshd"
	"sallyport/sshui/play"
)

// Remote returns a visitor's way to rooms on the other nodes of a cluster. Any goroutine may Send on its connections.
type Remote = func(visitor netip.Addr) play.Dialer

// dialer goes wherever the room is at the time of each try.
func (r *Runner) dialer(session *sshd.Session, request Request) play.Dialer {
	var remote play.Dialer
	if r.Remote != nil && request.room != nil {
		remote = r.Remote(session.Address)
	}
	return func(ctx context.Context, code string, watch bool) (play.Connection, error) {
		if remote != nil && runsElsewhere(request.room.Status()) {
			connection, err := remote(ctx, code, watch)
			if err != nil {
				return nil, err
			}
			return &detour{Connection: connection, echo: session.Echo}, nil
		}
		arrival := request.Arrival
		arrival.Address, arrival.Watch = session.Address, watch
		peer, connection := newPipe(session.Echo)
		r.Lobby.Admit(peer, arrival)
		return connection, nil
	}
}

func runsElsewhere(room *lobby.Status) bool { return room.Node != "" && !room.Closed }

// A detour is a connection to another node, for a player who is further away still.
type detour struct {
	play.Connection
	echo    func() // takes a round trip to the player
	echoing atomic.Bool
}

// Send holds a Ping back for a round trip to the player, so that its answer has gone the whole way.
func (d *detour) Send(msg []byte) {
	if protocol.TypeOf(msg) != protocol.TypePing {
		d.Connection.Send(msg)
	} else if !d.echoing.Swap(true) {
		ping := bytes.Clone(msg)
		go func() {
			d.echo()
			d.echoing.Store(false)
			d.Connection.Send(ping)
		}()
	}
}
