package dial

import (
	"context"
	"errors"
	"net/url"
	"time"

	"sallyport/protocol/pipe"
)

var errBacklog = errors.New("the server has stopped reading")

// Dialer is Join for a player, whose new room is to have some settings.
func (r *Route) Dialer(settings url.Values) pipe.Dialer {
	return func(ctx context.Context, code string, watch bool) (pipe.Connection, error) {
		return r.Join(ctx, code, watch, settings), nil
	}
}

// Join connects a player or a watcher to the room with a code. With no code, it makes a room with the settings.
// The first message sent must be the Hello. A failure to connect comes out of Receive.
func (r *Route) Join(ctx context.Context, code string, watch bool, settings url.Values) *pipe.Pipe {
	path := Link{Code: code, Watch: watch, Replay: r.Home.Replay}.Path()
	if code == "" {
		path = "/create?" + settings.Encode()
	}
	p := pipe.New(ctx, errBacklog)
	go func() {
		select {
		case <-p.Life.Done():
		case hello := <-p.Sent:
			conn, err := r.Open(p.Life, path, Options{}, hello)
			if err != nil {
				p.End(err)
				return
			}
			context.AfterFunc(p.Life, func() { conn.Close() })
			go conn.writeFrom(p)
			conn.readInto(p)
		}
	}()
	return p
}

func (c *Conn) readInto(p *pipe.Pipe) {
	for p.Life.Err() == nil {
		msg, err := c.Read()
		if err != nil {
			p.End(err)
			return
		}
		select {
		case p.Arrived <- pipe.Arrival{Msg: append([]byte{}, msg...), At: time.Now()}:
		case <-p.Life.Done():
		}
	}
}

// writeFrom leaves it to readInto to report a failure, since the server may have said why.
func (c *Conn) writeFrom(p *pipe.Pipe) {
	for {
		select {
		case msg := <-p.Sent:
			_ = c.Write(msg)
		case <-p.Life.Done():
			return
		}
	}
}
