// Package host is the program's host command. It runs a lobby with one room on this machine, and takes that room's
// players from a server's relay, so that it needs no open port.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/wsgate/dial"
)

// reportEvery is how often the room's events are printed: at once, to a reader.
const reportEvery = 100 * time.Millisecond

// Host runs the match until ctx ends, which is no error, or the room is lost. It writes the room's code, its links and
// its events to out, and what concerns the connection to log.
func (f *Flags) Host(ctx context.Context, out io.Writer, log *slog.Logger) error {
	home, _ := dial.Parse(f.URL) // Validate has checked it
	route, asked := &dial.Route{Home: home}, f.Settings.Over(lobby.Settings{})
	modes, err := f.Load(f.modes, log)
	if err != nil {
		return err
	}
	rooms, err := lobby.New(lobby.Config{Modes: modes, Log: slog.New(faultsOnly{log.Handler()})}, time.Now())
	if err != nil {
		return err
	}
	if err := rooms.Check(asked); err != nil {
		return server.UsageError{Err: err}
	}
	for _, warning := range rooms.Warnings(asked) {
		log.Warn(warning)
	}
	link, err := connect(ctx, route, f.Token)
	if err != nil {
		return err
	}
	defer link.conn.Close()
	created, err := rooms.CreateBehindRelay(link.room.Code, link.invite, asked)
	if err != nil {
		return err
	}
	events, err := rooms.Tail(lobby.Actor{Operator: true})
	if err != nil {
		return err
	}
	events.Events() // the making of the room is no news
	fmt.Fprintf(out, "code: %s\ninvite: %s\nhost link: %s\nrelay token: %s\n\n", created.Code, created.Invite,
		created.HostLink, link.room.Token)
	fmt.Fprint(out, "Share the invite, and open the host link to play and run the match. Ctrl-C closes the room.\n\n")

	// The lobby outlives ctx by a moment: players must hear from the relay that the room has closed, and not from the
	// lobby that a server is stopping, after which they would try again.
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	ctx, lose := context.WithCancelCause(ctx)
	defer lose(nil)
	var parts sync.WaitGroup
	defer parts.Wait()
	defer stop()
	parts.Go(func() { _ = rooms.Run(running) }) // it has no store to fail
	parts.Go(func() { lose(report(running, events, out)) })

	err = stayConnected(ctx, route, link, rooms, log)
	if cause := context.Cause(ctx); errors.Is(cause, errRoomClosed) {
		return cause
	}
	return err
}

var errRoomClosed = errors.New("the match has ended in a fault")

// report prints events until ctx ends, or the room closes by itself.
func report(ctx context.Context, tail *lobby.Tail, out io.Writer) error {
	beat := time.NewTicker(reportEvery)
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-beat.C:
		}
		events, missed := tail.Events()
		if missed > 0 {
			fmt.Fprintf(out, "(%d events are left out)\n", missed)
		}
		for _, event := range events {
			fmt.Fprintln(out, event.Time.Format(time.TimeOnly), event)
			if event.Type == string(lobby.Close) {
				return errRoomClosed
			}
		}
	}
}

// stayConnected serves link, and then each link that takes its place.
func stayConnected(ctx context.Context, route *dial.Route, link *uplink, rooms *lobby.Lobby, log *slog.Logger) error {
	for {
		token, err := link.room.Token, link.serve(ctx, rooms)
		if ctx.Err() == nil && worthRetrying(err) {
			err = reconnect(ctx, err, func() (err error) {
				link, err = connect(ctx, route, token)
				return err
			}, log)
		}
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return nil //nolint:nilerr // being told to stop is no failure
		default:
			return err
		}
	}
}

// faultsOnly keeps the lobby's log from repeating the events that are printed anyway.
type faultsOnly struct{ slog.Handler }

func (faultsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
