package shooter_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
	"sallyport/tools/spec"
)

// addedDelay returns the mean time from one player's command until it shows on another's screen, less the time that
// their two links take. The first player counts commands with their pitch, and the second reads the count off the
// figure as it is drawn.
func addedDelay(t *testing.T, q simnet.Quality, fast bool) time.Duration {
	t.Helper()
	const (
		perCommand, cycle = 16, 256
		settling, length  = 15 * time.Second, 5 * time.Minute
	)
	w, random := newWorld(t, shooter.Deathmatch([]*arenas.Arena{shootingRange()})), rand.New(rand.NewPCG(5, 6))
	connect := func(name string, game *shooter.Predictor) *simnet.Player {
		p := w.Connect(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: name, Game: game})
		p.Link.SetDelay(q.RoundTrip, q.Jitter, random)
		p.Link.SetLoss(float64(q.LossPercent)/100, random)
		p.Fast = fast
		return p
	}
	var (
		madeAt [cycle]time.Duration
		made   int
		screen shooter.Predictor
		sum    time.Duration
		frames int
	)
	mover := connect("mover", &shooter.Predictor{Steer: func(protocol.Moment) shooter.Command {
		made++
		madeAt[made%cycle] = w.Now()
		return shooter.Command{Pitch: shooter.Pitch(made % cycle * perCommand)}
	}})
	viewer := connect("viewer", &screen)
	for w.Now() < settling+length {
		// Every timing of the mover's frames against the server's ticks gets its share.
		mover.Phase = w.Now() % (length / 2) / (length / 2 / protocol.TickDuration)
		w.Tick()
		count := int(screen.Figures(viewer.View())[mover.Welcome.Seat%protocol.MaxSeats].Pitch)
		// The count is of no use while the figure swings back to the start of its cycle.
		if w.Now() > settling && made%cycle > cycle/2 && count/perCommand <= made%cycle {
			sum += w.Now() - madeAt[count/perCommand] - protocol.TickDuration*time.Duration(count%perCommand)/perCommand
			frames++
		}
	}
	return (sum/time.Duration(frames) - q.RoundTrip - q.Jitter).Round(time.Millisecond)
}

func TestThePublishedTableOfDelays(t *testing.T) {
	var table strings.Builder
	for _, q := range simnet.TableOfLinks {
		fast, normal := addedDelay(t, q, true), addedDelay(t, q, false)
		fmt.Fprintf(&table, "| %d | %d | %d | %d | %d |\n",
			q.RoundTrip.Milliseconds(), q.Jitter.Milliseconds(), q.LossPercent, fast.Milliseconds(), normal.Milliseconds())
		const noise = 2 * time.Millisecond // a lossy link gets the normal rate either way, but loses other packets
		if fast > normal+noise || q.Jitter == 0 && q.LossPercent == 0 && fast > 55*time.Millisecond {
			t.Errorf("on %+v, %v is added at the fast rate, and %v at the normal rate", q, fast, normal)
		}
	}
	spec.Published(t, "netcode.md", table.String())
}
