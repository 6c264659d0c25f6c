package bot_test

import (
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

func TestABotShootsOnlyAtTheOtherSide(t *testing.T) {
	hall := draw([]arenas.Point{{X: 1, Y: 1}, {X: 7, Y: 1}}, "#########", "#.......#", "#.......#", "#########")
	r := newRig(t, shooter.Teams(nil), hall, 99)
	shots, idle := 0, func(*protocol.Scores) client.Game { return new(shooter.Predictor) }
	r.watcher.OnEvent = func(e *shooter.Event) {
		if fired(e) {
			shots++
		}
	}
	r.addBots(1, match.Hard)
	r.add(2, false, idle)
	r.run(20 * second)
	if shots > 0 {
		t.Errorf("%d shots were fired with only a teammate there", shots)
	}
	r.add(1, false, idle)
	r.run(20 * second)
	if r.points(0) == 0 {
		t.Errorf("the enemy has survived %d shots", shots)
	}
}

func TestBotsFinishAMatchOfTeams(t *testing.T) {
	long(t)
	mode := shooter.Teams(arenas.Builtin())
	r := newRig(t, mode, mode.Arenas[0], 20)
	r.addBots(1, eightNormal...)
	r.playOut(5 * 60 * protocol.TickRate)
	if teams := r.Result().Teams; !r.Over() || min(teams[0].Score, teams[1].Score) < 5 {
		t.Errorf("after %d s the scores are %v", r.tick/second, teams)
	}
}
