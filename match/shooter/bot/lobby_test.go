package bot_test

import (
	"slices"
	"strconv"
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
)

func TestTheSameBotsPlayMatchAfterMatchInARoom(t *testing.T) {
	mode, made := shooter.GunRace(arenas.Builtin()), 0
	mode.Bot = func(skill match.Skill, seed uint64, scores *protocol.Scores) client.Game {
		made++
		return bot.New(skill, seed, scores)
	}
	full := lobby.Settings{"bots": strconv.Itoa(protocol.MaxSeats)}
	w := simnet.New(t, lobby.Config{Modes: []match.Mode{mode}, Open: full})
	watcher := w.Join(simnet.Visit{
		Arrival: lobby.Arrival{Code: lobby.OpenCode, Watch: true}, Name: "ann", Game: new(shooter.Predictor),
	})
	for range 3 {
		scores := &watcher.Scores
		reached := func(row protocol.ScoreRow) bool { return int(row.Score) == int(scores.Goal) }
		w.Until("a match is on", time.Minute, func() bool { return !scores.Over })
		w.Until("it is over", 5*time.Minute, func() bool { return scores.Over })
		if !slices.ContainsFunc(scores.Rows[:], reached) {
			t.Errorf("nobody reached the goal: %+v", scores)
		}
	}
	if made != protocol.MaxSeats {
		t.Errorf("%d bots were made, so some were thrown out", made)
	}
}
