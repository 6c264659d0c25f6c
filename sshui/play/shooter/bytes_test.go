//go:build !race

package shooter

import (
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/play/canvas"
)

// watchBot looks through the eyes of one of eight bots, which never stops turning, and passes on each frame.
func watchBot(t testing.TB, arena string, d time.Duration, show func(*rig)) {
	settings := lobby.Settings{"arena": arena, "bots": "8", "skill": "hard", "frags": "999"}
	r := join(newWorld(t, settings, 0), newGame(), watch())
	r.run(2 * time.Second)
	for range d / frameTime {
		r.frame()
		show(r)
	}
}

func TestABotsViewStaysWithinItsBytes(t *testing.T) {
	const seconds, limit = 60, 100_000
	for _, arena := range everyTheme {
		var painter canvas.Painter
		var sent []byte
		watchBot(t, arena, seconds*time.Second, func(r *rig) { sent = painter.Append(sent, &r.canvas) })
		if rate := len(sent) / seconds; rate > limit {
			t.Errorf("%s takes %d bytes a second", arena, rate)
		}
	}
}

// BenchmarkBotsView reports what a minute of a bot's view takes in true colour at 120 x 40: on average, in its worst
// second, and to draw and paint a frame. Time is simulated, so the bytes are the same in every run.
func BenchmarkBotsView(b *testing.B) {
	const seconds, framesASecond = 60, int(time.Second / frameTime)
	for _, arena := range everyTheme {
		b.Run(arena, func(b *testing.B) {
			var sent [seconds + 1]int
			var spent time.Duration
			for b.Loop() {
				var painter canvas.Painter
				var out []byte
				clear(sent[:])
				frames := 0
				watchBot(b, arena, seconds*time.Second, func(r *rig) {
					start := time.Now()
					r.Draw(&r.canvas, &r.scene)
					out = painter.Append(out[:0], &r.canvas)
					spent += time.Since(start)
					sent[frames/framesASecond] += len(out)
					frames++
				})
			}
			total, worst := 0, 0
			for _, n := range sent {
				total, worst = total+n, max(worst, n)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(total)/seconds/1000, "kB/s")
			b.ReportMetric(float64(worst)/1000, "worst-kB/s")
			b.ReportMetric(float64(spent.Microseconds())/float64(b.N*seconds*framesASecond), "µs/frame")
		})
	}
}
