//go:build !race

// These play many minutes on one goroutine, in which the race detector would find nothing.

package shooter

import (
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/play/canvas"
)

var everyTheme = []string{"courtyard", "bazaar", "warehouse"}

func TestAModelOfAPersonInTmuxBeatsAnEasyBot(t *testing.T) {
	allKills, allDeaths := 0, 0
	for seed, arena := range everyTheme {
		settings := lobby.Settings{"arena": arena, "bots": "2", "skill": "easy", "frags": "10", "minutes": "5"}
		p := newTypist(t, settings, uint64(seed))
		p.canvas.Resize(80, 24)
		for !p.player.Scores.Over {
			p.frame()
		}
		kills, deaths := p.score()
		t.Logf("%s: %d to %d after %v", arena, kills, deaths, p.world.Now().Round(time.Second))
		allKills, allDeaths = allKills+kills, allDeaths+deaths
	}
	// It wins about two matches in three, so any one of them would be a matter of luck.
	if allKills <= allDeaths {
		t.Errorf("the model lost, %d to %d", allKills, allDeaths)
	}
}

func TestAFightStaysWithinItsBytesAndAllocatesNothing(t *testing.T) {
	const seconds, limit = 20, 70_000
	mean := 0
	for seed, arena := range everyTheme {
		p := newTypist(t, lobby.Settings{"arena": arena, "bots": "4", "skill": "easy", "frags": "50"}, uint64(seed))
		var painter canvas.Painter
		var sent []byte
		for range seconds * time.Second / frameTime {
			p.frame()
			sent = painter.Append(sent, &p.canvas)
			if p.world.Now()/frameTime%30 != 0 {
				continue
			}
			if n := testing.AllocsPerRun(1, func() { p.Draw(&p.canvas, &p.scene) }); n > 0 {
				t.Fatalf("a frame allocates %v times", n)
			}
		}
		t.Logf("%s: %d bytes a second", arena, len(sent)/seconds)
		mean += len(sent) / seconds / len(everyTheme)
	}
	if mean > limit {
		t.Errorf("a fight takes %d bytes a second", mean)
	}
}
