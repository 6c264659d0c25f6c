package play

import (
	"cmp"
	"fmt"
	"slices"

	"sallyport/protocol"
	"sallyport/sshui/internal/plain"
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
	case v.phase == stranded && v.foundFull():
		p.title, next = "Full", line{bright("enter"), quiet(" watch")}
	case v.phase == stranded:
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
	return cmp.Or(plain.Clip(s.visit.client.People.Host().Name, protocol.MaxName), "the host")
}

func (s *session) pausePanel() panel {
	if s.visit.hosts() {
		return panel{"Paused", []line{{bright("p"), normal(" resumes")}}}
	}
	return panel{"Paused", []line{{normal("Waiting for " + s.hostName() + ".")}}}
}

// gatheringLine is one row, since the players warm up under it. The menu has the invite too.
func (s *session) gatheringLine() line {
	awaited := line{normal("Waiting for " + s.hostName() + " to start.")}
	switch v := &s.visit; {
	case v.client.Scores.Count < 2:
		awaited = line{normal("A round needs a second player.")}
	case v.hosts() && v.seated():
		awaited = line{bright("enter"), normal(" starts the round")}
	case v.hosts():
		awaited = line{bright("p"), normal(" starts the round")}
	}
	for _, invite := range []line{{quiet("  " + s.invite)}, {bright("  esc"), quiet(" invite")}} {
		if awaited.width()+invite.width() <= s.canvas.Width {
			return append(awaited, invite...)
		}
	}
	return awaited
}

func (s *session) helpPanel() panel {
	more := []Control{{"tab", "scores"}, {"p", "pause, for the host"}, {"esc", "menu"}, {"ctrl+c", "leave"}}
	if s.replaying() {
		more = moreReplayControls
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

func namesOf(scores *protocol.Scores) (names [protocol.MaxSeats]string) {
	for _, row := range scores.Rows[:scores.Count] {
		names[row.Seat] = plain.Clip(string(row.Name), protocol.MaxName)
		if row.Bot {
			names[row.Seat] += " [bot]"
		}
	}
	return names
}

func (s *session) scoreboard() panel {
	columns := "%-22s %5v %6v %7v  %-4s"
	if s.replaying() {
		columns = "%-22s %5v %6v%.0s%.0s" // it has no pings, and no host
	}
	client := s.visit.client
	scores := &client.Scores
	var pings [protocol.MaxSeats]string
	for _, row := range client.Pings.Rows[:client.Pings.Count] {
		pings[row.Seat] = fmt.Sprintf("%d ms", row.RoundTripMs)
	}
	score, deaths := s.stage.Columns()
	p := panel{"Scores", []line{{quiet("  " + fmt.Sprintf(columns, "", score, deaths, "PING", ""))}}}
	byPlace := func(a, b protocol.ScoreRow) int {
		place := func(row protocol.ScoreRow) uint8 { return client.People.InSeat(row.Seat).Place - 1 } // none is last
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(b.Score, a.Score))
	}
	for _, row := range slices.SortedStableFunc(slices.Values(scores.Rows[:scores.Count]), byPlace) {
		mark, ping, note := span{"█ ", canvas.Seats[row.Seat]}, pings[row.Seat], ""
		switch {
		case row.Bot:
			ping = ""
		case row.Seat == client.Welcome.Seat:
			note = "you"
		case row.Away:
			note = "away"
		case row.Seat == client.Room.Host:
			note = "host"
		}
		p.lines = append(p.lines,
			line{mark, normal(fmt.Sprintf(columns, s.scene.Names[row.Seat], row.Score, row.Deaths, ping, note))})
	}
	if scores.Spectators > 0 {
		p.lines = append(p.lines, line{quiet(fmt.Sprintf("  %d watching", scores.Spectators))})
	}
	if scores.Over {
		p.title = "A draw"
		if scores.Winner != protocol.NoSeat {
			p.title = plain.Clip(string(scores.WinnerName), protocol.MaxName) + " wins"
		}
	} else if s.replayEnded() {
		p.title = "Cut short"
	}
	if s.replayEnded() {
		p.lines = append(p.lines, line{bright("  p"), quiet(" plays it again")})
	} else if scores.Over && !s.replaying() {
		p.lines = append(p.lines, line{quiet(fmt.Sprintf("  The next match starts in %d s.", scores.Seconds))})
	}
	if len(p.lines) > s.canvas.Height-panelRows {
		p.lines = p.lines[1:] // the players matter more than the headings
	}
	return p
}
