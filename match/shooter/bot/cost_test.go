package bot_test

import (
	"runtime"
	"testing"

	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/match/view"
)

func TestAnEightBotFightAllocatesOnlyForItsViews(t *testing.T) {
	r, kills := deathmatch(t, arenas.Builtin()[0], 999), 0
	r.addBots(0, eightNormal...)
	r.watcher.OnEvent = func(e *shooter.Event) {
		if e.Kind == shooter.EventKill {
			kills++
		}
	}
	r.run(30 * second)                              // the buffers grow to their size
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // as testing.AllocsPerRun does
	views := 0
	r.Describe, kills = func(*view.Room) { views++ }, 0
	for tick := range 15 * second {
		var before, after runtime.MemStats
		earlier := views
		runtime.ReadMemStats(&before)
		r.step()
		runtime.ReadMemStats(&after)
		if after.Mallocs > before.Mallocs && views == earlier {
			t.Errorf("tick %d allocated %d times", tick, after.Mallocs-before.Mallocs)
		}
	}
	if kills == 0 || views > 15+kills {
		t.Errorf("the fight had %d kills and %d views", kills, views)
	}
}

func BenchmarkATickOfEightBots(b *testing.B) {
	r := deathmatch(b, arenas.Builtin()[1], 999)
	r.SetLimits(999, 1000)
	r.addBots(0, eightNormal...)
	for b.Loop() {
		r.step()
	}
}
