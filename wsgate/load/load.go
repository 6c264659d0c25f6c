// Package load is the program's load command: real clients, each on a socket of its own, that fight with the minds of
// bots and report how the server treated them.
package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"runtime"
	"slices"
	"sync"
	"time"

	"sallyport/match"
	"sallyport/protocol"
	"sallyport/wsgate/dial"
)

const (
	maxPlayers = 8192
	maxDelay   = 2 * time.Second // any more, and a client would take the server for lost
	// playersPerDriver keeps a driver's goroutine below half a core.
	playersPerDriver = 512
)

// Command is the grammar of the load command, for kong.
type Command struct {
	URL      string        `arg:"" help:"The server, such as ws://localhost:8080."`
	Players  int           `default:"8" help:"How many clients. They play in private rooms of eight."`
	Duration time.Duration `default:"10s" help:"How long to measure, once all have joined."`
	Mode     string        `default:"deathmatch" help:"What they play."`
	Delay    time.Duration `placeholder:"50ms" help:"Add this to each round trip."`
	Jitter   time.Duration `placeholder:"10ms" help:"Add up to this to each message, in each direction."`
	JSON     bool          `help:"Print the report as JSON."`
}

// Validate is called by kong.
func (c *Command) Validate() error {
	switch {
	case c.Players < 1 || c.Players > maxPlayers:
		return fmt.Errorf("--players must be from 1 to %d", maxPlayers)
	case c.Duration <= 0:
		return errors.New("--duration must be more than nothing")
	case min(c.Delay, c.Jitter) < 0 || max(c.Delay, c.Jitter) > maxDelay:
		return fmt.Errorf("--delay and --jitter must be from 0 to %v", maxDelay)
	}
	_, err := dial.Parse(c.URL)
	return err
}

// Play runs the load until its time is up or ctx ends. It writes the report to out and its progress to progress, and
// fails if any client was refused or dropped.
func (c *Command) Play(ctx context.Context, modes []match.Mode, out, progress io.Writer) error {
	i := slices.IndexFunc(modes, func(m match.Mode) bool { return m.Name == c.Mode && m.Bot != nil })
	if i < 0 {
		return fmt.Errorf("--mode: there are no bots for %q", c.Mode)
	}
	server, err := dial.Parse(c.URL)
	if err != nil {
		return err
	}
	r := &run{Command: c, mode: &modes[i], server: server, began: time.Now()}
	report := r.play(ctx, progress)
	if c.JSON {
		err = json.NewEncoder(out).Encode(report)
	} else {
		err = report.print(out)
	}
	if err == nil && report.Refused+report.Dropped > 0 {
		err = fmt.Errorf("%d refused and %d dropped; the first: %s", report.Refused, report.Dropped, report.FirstFailure)
	}
	return err
}

// A run is one use of the command.
type run struct {
	*Command
	mode    *match.Mode
	server  dial.Link
	began   time.Time
	players []*player
}

func (r *run) now() time.Duration { return time.Since(r.began) }

func (r *run) play(ctx context.Context, progress io.Writer) *Report {
	for i := range r.Players {
		r.players = append(r.players, newPlayer(r, i))
	}
	// The drivers start first: whoever has joined must play while the rest are joining.
	driving, stop := context.WithCancel(ctx)
	var drivers sync.WaitGroup
	count := min((r.Players+playersPerDriver-1)/playersPerDriver, runtime.GOMAXPROCS(0))
	for players := range slices.Chunk(r.players, (r.Players+count-1)/count) {
		drivers.Go(func() { r.drive(driving, players) })
	}

	fmt.Fprintf(progress, "%d players are joining %s\n", r.Players, r.server.Server())
	var rooms sync.WaitGroup
	for players := range slices.Chunk(r.players, protocol.MaxSeats) {
		rooms.Go(func() { r.fillRoom(ctx, players) })
	}
	rooms.Wait()

	measuredFrom := r.now()
	for _, p := range r.players {
		p.startMeasuring()
	}
	r.wait(ctx, progress)
	measuredTo := r.now()
	stop()
	drivers.Wait()
	report := r.report(measuredFrom, measuredTo)
	for _, p := range r.players {
		p.hangUp()
	}
	return report
}

func (r *run) fillRoom(ctx context.Context, players []*player) {
	// The longest match there is, since the players stand still while a result shows.
	query := url.Values{"mode": {r.Mode}, "frags": {"999"}, "minutes": {"120"}}
	code, err := players[0].join(ctx, "/create?"+query.Encode())
	var guests sync.WaitGroup
	for _, p := range players[1:] {
		if err != nil {
			p.fail(err)
			continue
		}
		guests.Go(func() { _, _ = p.join(ctx, dial.Link{Code: code}.Path()) }) // each keeps its own failure
	}
	guests.Wait()
	players[0].begin()
}

func (r *run) wait(ctx context.Context, progress io.Writer) {
	began, end, second := time.Now(), time.After(r.Duration), time.NewTicker(time.Second)
	defer second.Stop()
	for playing, _ := r.count(); playing > 0; {
		select {
		case <-ctx.Done():
			return
		case <-end:
			return
		case <-second.C:
			var kills int
			playing, kills = r.count()
			fmt.Fprintf(progress, "%4.0f s of %.0f: %d playing, %d kills\n",
				time.Since(began).Seconds(), r.Duration.Seconds(), playing, kills)
		}
	}
}

func (r *run) count() (playing, kills int) {
	for _, p := range r.players {
		p.mu.Lock()
		kills += p.tally.deaths
		if p.failure == nil {
			playing++
		}
		p.mu.Unlock()
	}
	return playing, kills
}

// slotsPerTick is the phases that players have: a timer's precision allows little better than a millisecond apart.
const slotsPerTick = 16

// drive gives each player a frame in every tick, at a phase of its own. One goroutine does it for hundreds, since a
// timer for each would cost more than the server that is being measured.
func (r *run) drive(ctx context.Context, players []*player) {
	beat := time.NewTicker(protocol.TickDuration / slotsPerTick)
	defer beat.Stop()
	for done := 0; ctx.Err() == nil; <-beat.C {
		due := int(r.now() * slotsPerTick / protocol.TickDuration)
		for done = max(done, due-slotsPerTick); done < due; done++ {
			for i, p := range players {
				// 7 has no factor in common with 16, so the eight of a room are spread around the tick.
				if i*7%slotsPerTick == done%slotsPerTick {
					p.frame()
				} else if r.Delay+r.Jitter > 0 {
					p.release()
				}
			}
		}
	}
}
