package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/tools/simnet"
	"sallyport/tools/spec"
)

// shareSent returns the percentage of their opponents that eight normal bots are sent on average.
func shareSent(t *testing.T, arena string, roundTrip time.Duration) int {
	t.Helper()
	w := simnet.New(t, lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, Open: lobby.Settings{"arena": arena, "frags": "999"},
	})
	var sent, all int
	for seed := range uint64(protocol.MaxSeats) {
		var game struct{ client.Game }
		p := w.Connect(simnet.Visit{
			Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: fmt.Sprint("p", seed), RoundTrip: roundTrip, Game: &game,
		})
		game.Game, p.Fast = bot.New(match.Normal, seed, &p.Scores), true
		p.Heard = func(message protocol.Type) {
			if message != protocol.TypeSnapshot && message != protocol.TypeDelta {
				return
			}
			all += protocol.MaxSeats - 1
			for seat, f := range game.Game.(interface{ Latest() *shooter.State }).Latest().Figures {
				if f.Present && protocol.Seat(seat) != p.Welcome.Seat {
					sent++
				}
			}
		}
	}
	w.Run(3 * time.Minute)
	return (100*sent + all/2) / all
}

func TestThePublishedTableOfOpponentsSent(t *testing.T) {
	long(t)
	var table strings.Builder
	for _, arena := range arenas.For(shooter.Name, arenas.Builtin()) {
		fmt.Fprintf(&table, "| `%s` ", arena.Name)
		for _, roundTrip := range []time.Duration{0, 50 * time.Millisecond, 150 * time.Millisecond} {
			share := shareSent(t, arena.Name, roundTrip)
			fmt.Fprintf(&table, "| %d ", share)
			if arena.Players == protocol.MaxSeats && roundTrip == 0 && share > 50 {
				t.Errorf("in %s, at %v, a player is sent %d%% of their opponents", arena.Name, roundTrip, share)
			}
		}
		table.WriteString("|\n")
	}
	spec.Published(t, "netcode.md", table.String())
}
