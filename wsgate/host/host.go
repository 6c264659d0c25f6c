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
	"sallyport/match"
	"sallyport/wsgate/dial"
)

// reportEvery is how often the room's events are printed: at once, to a reader.
const reportEvery = 100 * time.Millisecond

// A SettingsError says that the flags ask for a match that there cannot be.
type SettingsError struct{ error }

// A job is a match to host, and the relay to host it through.
type job struct {
	url, token string
	asked      lobby.Settings
}

func (j job) run(ctx context.Context, modes []match.Mode, out io.Writer, log *slog.Logger) error {
	home, err := dial.Parse(j.url)
	if err != nil {
		return err
	}
	server := &dial.Route{Home: home}
	rooms, err := lobby.New(lobby.Config{Modes: modes, Log: slog.New(faultsOnly{log.Handler()})}, time.Now())
	if err != nil {
		return err
	}
	if err := rooms.Check(j.asked); err != nil {
		return SettingsError{err}
	}
	for _, warning := range rooms.Warnings(j.asked) {
		log.Warn(warning)
	}
	link, err := connect(ctx, server, j.token)
	if err != nil {
		return err
	}
	defer link.conn.Close()
	created, err := rooms.CreateBehindRelay(link.room.Code, link.invite, j.asked)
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

	err = stayConnected(ctx, server, link, rooms, log)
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

// stayConnected serves link, and after it each that takes its place.
func stayConnected(ctx context.Context, server *dial.Route, link *uplink, rooms *lobby.Lobby, log *slog.Logger) error {
	for {
		err := link.serve(ctx, rooms)
		if ctx.Err() == nil && worthRetrying(err) {
			log.Warn("the link to the relay is down; trying again", "error", err)
			token := link.room.Token
			link, err = reconnect(ctx, func() (*uplink, error) { return connect(ctx, server, token) }, log)
		}
		switch {
		case err == nil:
			log.Info("the link to the relay is back")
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
