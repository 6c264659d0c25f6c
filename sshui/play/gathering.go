package play

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/play/canvas"
)

const hiddenInvite = "The code and the link are hidden."

// gathering reports whether the room waits for its players. A server without People leaves it to the game to say.
func (s *session) gathering() bool {
	return !s.replaying() && (s.visit.client.People.Waiting || s.game.gathering())
}

// followGathering opens the room's screen when a wait begins, and closes it when that ends.
func (s *session) followGathering() {
	was := s.wasGathering
	s.wasGathering = s.gathering()
	if s.wasGathering && !was && s.overlay == noOverlay {
		s.open(scoreboardOverlay)
	} else if was && !s.wasGathering && s.overlay == scoreboardOverlay {
		s.open(noOverlay)
	}
}

func (s *session) canBeReady() bool {
	return s.gathering() && s.visit.seated() && s.visit.has(protocol.FeaturePeople)
}

func (s *session) toggleReady() {
	s.visit.control(protocol.ActionReady, onOrOff(!s.visit.client.People.Self().Ready))
}

// teamAfter returns the name of the team after a seat's, or "" if it has none.
func (s *session) teamAfter(seat protocol.Seat) string {
	if seat == protocol.NoSeat || s.scene.Teams == 0 {
		return ""
	}
	return s.visit.client.People.Teams[protocol.TeamOf(seat+1, s.scene.Teams)].Name
}

// pressInGathering reports whether the key has been dealt with.
func (s *session) pressInGathering(name string) bool {
	switch other := s.teamAfter(s.visit.client.Welcome.Seat); {
	case name == "y" && s.canBeReady():
		s.toggleReady()
	case name == "g" && other != "":
		s.visit.control(protocol.ActionChooseTeam, other)
	case name == "h":
		s.codeHidden = !s.codeHidden
	default:
		return false
	}
	return true
}

func (s *session) gatheringControls() (controls []Control) {
	v := &s.visit
	if s.canBeReady() {
		controls = append(controls, Control{"y", pick(v.client.People.Self().Ready, "not ready", "ready")})
	}
	if v.hosts() && !s.lacksPlayers() {
		controls = append(controls, Control{pick(v.seated(), "enter", "p"), "start"})
	}
	if other := s.teamAfter(v.client.Welcome.Seat); other != "" {
		controls = append(controls, Control{"g", "join " + safe([]byte(other))})
	}
	return controls
}

func (s *session) lacksPlayers() bool {
	return s.game.gathering() && s.visit.client.Scores.Count < 2
}

// waitReason says what the match is waiting for.
func (s *session) waitReason() string {
	switch v := &s.visit; {
	case s.lacksPlayers():
		return "A round needs a second player."
	case !v.has(protocol.FeaturePeople):
		return "Waiting for " + pick(v.hosts(), "you", s.hostName()) + " to start."
	}
	return "It starts when all are ready."
}

// gatheringLine is what is left of the room's screen while the players warm up under it.
func (s *session) gatheringLine() line {
	l := line{normal(s.waitReason())}
	for _, more := range []line{{bright("  tab"), quiet(" invite")}, {quiet("  " + s.readyCount())}} {
		if l.width()+more.width() <= s.canvas.Width {
			l = append(l, more...)
		}
	}
	return l
}

func (s *session) readyCount() string {
	ready, all := 0, 0
	for _, p := range s.visit.client.People.Rows {
		if !p.Bot && p.Seat != protocol.NoSeat {
			all++
			if p.Ready {
				ready++
			}
		}
	}
	return pick(all == 0, "", fmt.Sprintf("%d of %d ready", ready, all))
}

// gatheringPanel is the room's screen before a match: who is here and ready, and how to invite more.
func (s *session) gatheringPanel() panel {
	const leftWidth = 40
	c, client := &s.canvas, s.visit.client
	var players []line
	for _, row := range s.rowsInOrder() {
		word := quiet("")
		switch {
		case row.Away:
			word = quiet("away")
		case !row.Bot && client.People.InSeat(row.Seat).Ready:
			word = good("ready")
		}
		players = append(players, line{s.swatch(row.Seat), normal(padded(s.scene.Names[row.Seat], nameCells)),
			quiet(padded(" "+s.role(row.Seat), len(" host "))), word})
	}
	width := min(leftWidth, c.Width-panelMargins)
	keys := flow(controlPieces(append(s.gatheringControls(),
		Control{"h", pick(s.codeHidden, "show", "hide") + " the code"}, Control{"tab", "run about"})), width)
	lines := slices.Concat(players, s.watchers(width), []line{nil, {normal(s.waitReason())}}, keys)
	invite := paragraph(c, s.shownInvite(), canvas.Warn)
	if !s.codeHidden {
		lines = beside(lines, s.qr.of(s.invite, c.Width-panelMargins-gutter-widest(lines), c.Height-panelRows-len(invite)))
	}
	if len(invite)+len(players) > c.Height-panelRows { // the menu has it too
		invite = nil
	}
	return panel{"Warm-up", append(invite, lines...)}
}

func (s *session) shownInvite() string { return pick(s.codeHidden, hiddenInvite, s.invite) }

// A qrCode is the last that was asked for, since making one takes longer than a frame.
type qrCode struct {
	link          string
	width, height int
	lines         []line
}

// of returns a link's code, or nothing if that does not fit.
func (q *qrCode) of(link string, width, height int) []line {
	if link != q.link || width != q.width || height != q.height {
		*q = qrCode{link: link, width: width, height: height}
		for _, row := range draw.QR(link, width, height, false) {
			q.lines = append(q.lines, line{normal(ansi.Strip(row))})
		}
	}
	return q.lines
}
