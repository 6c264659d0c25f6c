package play

import (
	"cmp"
	"fmt"

	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

// outsidePanel says why the player is not in the room.
func (s *session) outsidePanel() panel {
	v, p := &s.visit, panel{title: "Joining"}
	if v.why != nil {
		p.lines = paragraph(&s.canvas, sentence(v.why), canvas.Text)
	}
	next := line{quiet("One moment.")}
	switch {
	case v.phase == awaitingRetry && v.foundFull():
		p.title, next = "Full", line{bright("enter"), quiet(" watch")}
	case v.phase == awaitingRetry:
		p.title, next = "Disconnected", line{bright("enter"), quiet(" try again")}
	case v.phase == rejoining:
		p.title, next = "Reconnecting", line{quiet("Trying to get back in.")}
	}
	p.lines = append(p.lines, next)
	return p
}

func (s *session) hostName() string {
	if host := s.visit.client.Room.Host; host != protocol.NoSeat {
		return cmp.Or(s.scene.Names[host], "the host")
	}
	return cmp.Or(nameToShow(s.visit.client.People.Host().Name), "the host")
}

func (s *session) pausePanel() panel {
	if s.visit.hosts() {
		return panel{"Paused", []line{{bright("p"), normal(" resumes")}}}
	}
	return panel{"Paused", []line{{normal("Waiting for " + s.hostName() + ".")}}}
}

func (s *session) helpPanel() panel {
	more := []Control{{"tab", "scores"}, {"p", "pause, for the host"}, {"esc", "menu"}, {"ctrl+c", "leave"}}
	if s.canRename() {
		more = append([]Control{{"ctrl+n", "change your name"}}, more...)
	}
	if s.replaying() {
		more = moreReplayControls
	} else if s.canChat() {
		more = append([]Control{{"t", "chat"}}, more...)
	}
	p := panel{title: "Keys"}
	for _, control := range append(s.gameControls(), more...) {
		keys, does := fmt.Sprintf("%-11s ", control.Keys), fmt.Sprintf("%-20s", control.Does)
		p.lines = append(p.lines, line{bright(keys), normal(does)})
	}
	if half := (len(p.lines) + 1) / 2; len(p.lines) > s.canvas.Height-panelRows {
		for i, l := range p.lines[half:] {
			p.lines[i] = append(p.lines[i], l...)
		}
		p.lines = p.lines[:half]
	}
	if !s.scene.Releases && !s.replaying() {
		p.lines = append(append(p.lines, nil),
			paragraph(&s.canvas, "This terminal does not tell when a key goes up.", canvas.Quiet)...)
	}
	return p
}
