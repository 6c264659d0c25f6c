package play

import (
	"fmt"
	"strings"
	"time"

	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
)

// The short skip is about one fight.
const shortSkip, longSkip = 10 * time.Second, time.Minute

var (
	skips = map[string]time.Duration{
		",": -shortSkip, "<": -shortSkip, ".": shortSkip, ">": shortSkip, "pgup": -longSkip, "pgdown": longSkip,
	}
	speedSteps = map[string]int{"up": 1, "+": 1, "=": 1, "down": -1, "-": -1}

	// moreReplayControls are listed only by the help.
	moreReplayControls = []Control{
		{"pgup pgdn", "a minute back, on"}, {"home end", "the start, the end"}, {"click", "seek, on the line"},
		{"c", "copy the link"}, {"tab", "scores"}, {"esc", "leave"},
	}
)

func (s *session) replaying() bool {
	return s.visit.client != nil && s.visit.client.Welcome.Features&protocol.FeatureReplay != 0
}

// loading returns how far the server is with opening the replay or with a seek, or nothing if it is doing neither.
func (s *session) loading() string {
	v := &s.visit
	if v.conn == nil || !v.connClient.IsLoading() {
		return ""
	}
	return fmt.Sprintf("%s: %d%%", pick(v.phase == inRoom, "Seeking", "Opening the replay"), v.connClient.Loading.Percent)
}

// pressInReplay reports whether the key has been dealt with.
func (s *session) pressInReplay(name string) bool {
	switch p := &s.playback; {
	case skips[name] != 0:
		p.seek(p.at + skips[name])
	case speedSteps[name] != 0:
		p.changeSpeed(speedSteps[name])
	case name == "home" || name == "0":
		p.seek(0)
	case name == "end":
		p.seek(p.length)
	case name == "p" || name == "enter" && s.overlay != helpOverlay:
		p.togglePause()
	case name == "c":
		s.copy(s.invite)
	case name == "q" || name == "esc" && s.overlay == noOverlay:
		s.leaving = true
	default:
		return false
	}
	return true
}

func (p *playback) controls() []Control {
	pause := Control{"p", "pause"}
	if p.ended() {
		pause.Does = "again"
	} else if p.paused {
		pause.Does = "play"
	}
	return []Control{pause, {", .", "seek"}, {"↑↓", "speed"}}
}

// A seekBar is the cells of the top row that stand for a replay's length.
type seekBar struct{ x, width int }

// drawProgress takes the top row. Nothing in it changes width, so that the seek bar stays under the pointer.
func (s *session) drawProgress() {
	const margins = 4 // of the row, and between its parts
	p, c := &s.playback, &s.canvas
	title := bright("Replay")
	if c.Width >= wideWidth {
		title += s.modeAndArena()
	}
	state, length := fmt.Sprintf("%gx", float64(p.speed)/normalSpeed), minutes(p.length)
	if p.ended() {
		state = "end"
	} else if p.paused {
		state = "paused"
	}
	readings := fmt.Sprintf("%*s", len(length), minutes(p.at)) + quiet(" / "+length) + bright(fmt.Sprintf(" %6s", state))
	s.seekBar = seekBar{draw.Width(title) + 2, max(c.Width-draw.Width(title)-draw.Width(readings)-margins, 1)}
	done := int(time.Duration(s.seekBar.width-1) * p.at / max(p.length, 1))
	bar := bright(" "+strings.Repeat("━", done)+"●") + quiet(strings.Repeat("─", s.seekBar.width-1-done))
	drawRow(c, 0, title+bar, readings)
}

func minutes(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", d/time.Minute, d%time.Minute/time.Second)
}

func (s *session) clickSeekBar(x int) {
	x -= s.seekBar.x
	if x >= 0 && x < s.seekBar.width {
		s.playback.seek(s.playback.length * time.Duration(x) / time.Duration(max(s.seekBar.width-1, 1)))
	}
}

// replayEnded reports whether the picture is the last of the replay.
func (s *session) replayEnded() bool { return s.playback.ended() && s.playback.settled() }
