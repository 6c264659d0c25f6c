package play

import (
	"fmt"
	"slices"
	"time"

	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

const (
	// The smallest window holds the scoreboard's names and scores, and a picture that can still be played.
	minWidth, minHeight = 40, 12
	// A notice stays long enough to be noticed in a fight, and then read slowly.
	noticeTime, noticeTimePerByte = 5 * time.Second, 60 * time.Millisecond
	// maxNotices leaves the view open.
	maxNotices = 3
	// closingSeconds are those for which the clock is red.
	closingSeconds = 30
)

func tooSmall(c *canvas.Canvas) bool { return c.Width < minWidth || c.Height < minHeight }

// draw makes the frame of the present moment.
func (s *session) draw() *canvas.Canvas {
	c := &s.canvas
	if width, height := s.screen.terminal.Size(); width != c.Width || height != c.Height {
		c.Resize(width, height)
		s.screen.painter.Forget()
		s.stage.release()
	}
	if tooSmall(c) {
		c.Fill(canvas.Black)
		for y, text := range []string{"Too small", fmt.Sprintf("Needs %dx%d", minWidth, minHeight), "q leaves"} {
			c.Text(0, y, text, canvas.Text, canvas.Black)
		}
		return c
	}
	s.scene.Now = s.now()
	if client := s.visit.client; client != nil {
		s.scene.View, s.scene.Seat, s.scene.Scores = client.View(), client.Welcome.Seat, &client.Scores
		s.scene.Frozen = client.Frozen() || s.visit.phase != inRoom
	}
	s.scene.Replay = s.replaying()
	if s.stage.ready && s.visit.client != nil {
		s.stage.Draw(c, &s.scene)
	} else if !s.replaying() { // where each seek would flash
		c.Fill(canvas.Black)
	}
	s.drawPanels()
	if s.replaying() {
		s.drawProgress()
	} else {
		drawRow(c, 0, s.whereabouts(), s.readings())
	}
	s.drawControls()
	return c
}

func (s *session) drawPanels() {
	c := &s.canvas
	if s.visit.phase != inRoom {
		s.outsidePanel().draw(c)
		return
	}
	y := 1
	if s.visit.client.Room.Paused {
		y = s.pausePanel().drawAt(c, y)
	} else if s.stage.gathering() && !s.replaying() {
		awaited := s.gatheringLine()
		awaited.draw(c, (c.Width-awaited.width())/2, y)
		y++
	}
	switch {
	case s.overlay == menuOverlay:
		s.menuPanel().draw(c)
	case s.overlay == helpOverlay:
		s.helpPanel().draw(c)
	case s.overlay == scoreboardOverlay || s.visit.client.Scores.Over || s.replayEnded():
		s.scoreboard().draw(c)
	}
	s.drawNotices(y)
}

// drawRow fills a row from both ends. The right one wins where they meet.
func drawRow(c *canvas.Canvas, y int, left, right line) {
	for x := range c.Width {
		c.Text(x, y, " ", canvas.Text, canvas.Panel)
	}
	left.draw(c, 1, y)
	right = slices.Concat(line{quiet(" ")}, right, line{quiet(" ")})
	right.draw(c, c.Width-right.width(), y)
}

func (s *session) whereabouts() line {
	client := s.visit.client
	if client == nil {
		return line{bright("Sallyport")}
	}
	return line{
		bright(safe([]byte(s.visit.code))), quiet("  " + safe(client.Welcome.Mode) + " · " + safe(client.Welcome.Arena)),
	}
}

func (s *session) readings() line {
	if s.visit.phase != inRoom {
		return nil
	}
	client, state := s.visit.client, ""
	switch {
	case client.Room.Paused:
		state = "paused"
	case client.Scores.Over:
		state = "over"
	case !s.visit.seated():
		state = "watching"
	case s.stage.gathering():
		state = "gathering"
	case s.visit.hosts():
		state = "host"
	}
	clock := normal(fmt.Sprintf("  %d:%02d", client.Scores.Seconds/60, client.Scores.Seconds%60))
	if client.Scores.Seconds <= closingSeconds && !client.Scores.Over {
		clock.ink = canvas.Bad
	}
	ping := (client.RoundTrip() + time.Millisecond - 1) / time.Millisecond // rounded up, as the scoreboard's is
	readings := line{bright(state), clock, quiet(fmt.Sprintf(" %3d ms", ping))}
	if client.BadLink() {
		sign := normal("! bad link  ")
		sign.ink = canvas.Bad
		return append(line{sign}, readings...)
	}
	return readings
}

// controls returns the keys in force: those for the left of the bottom row, as many as fit, and those for its right.
func (s *session) controls() (left, right []Control) {
	switch {
	case s.visit.phase != inRoom:
		return nil, []Control{{"esc", "leave"}}
	case s.overlay == menuOverlay:
		return []Control{{"↑↓", "choose"}, {"←→", "change"}, {"enter", "do it"}}, []Control{{"esc", "back"}}
	case s.overlay == helpOverlay:
		return nil, []Control{{"esc", "back"}}
	case s.replaying():
		return s.gameControls(), []Control{{"?", "help"}, {"esc", "leave"}}
	}
	return s.gameControls(), []Control{{"?", "help"}, {"esc", "menu"}}
}

func (s *session) gameControls() (controls []Control) {
	if s.replaying() {
		controls = s.playback.controls()
	} else if !s.visit.seated() {
		controls = []Control{{"enter", "take a seat"}}
	}
	if s.stage.ready {
		controls = append(controls, s.stage.Controls(&s.scene)...)
	}
	return controls
}

func (s *session) drawControls() {
	left, right := s.controls()
	always := listControls(right, s.canvas.Width)
	drawRow(&s.canvas, s.canvas.Height-1, listControls(left, s.canvas.Width-always.width()-4), always)
}

func listControls(controls []Control, width int) (l line) {
	gap := ""
	for _, control := range controls {
		longer := append(l, bright(gap+control.Keys), quiet(" "+control.Does)) //nolint:gocritic // l stays if too long
		if longer.width() > width {
			break
		}
		l, gap = longer, "  "
	}
	return l
}

type notice struct {
	text  string
	until time.Duration
}

var senders = map[protocol.NoticeKind]string{protocol.NoticeSaid: "Host: ", protocol.NoticeServer: "Server: "}

func (s *session) notify(text string) {
	until := s.now() + noticeTime + time.Duration(len(text))*noticeTimePerByte
	s.notices = append(s.notices[max(len(s.notices)-maxNotices+1, 0):], notice{text, until})
}

func (s *session) drawNotices(y int) {
	s.notices = slices.DeleteFunc(s.notices, func(n notice) bool { return n.until < s.scene.Now })
	var lines []line
	for _, n := range s.notices {
		lines = append(lines, paragraph(&s.canvas, n.text, canvas.Text)...)
	}
	if len(lines) > 0 {
		panel{lines: lines}.drawAt(&s.canvas, y)
	}
}
