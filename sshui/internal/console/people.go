package console

import (
	"slices"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// peopleScreen lists who is in a room, and who has just left. The lobby gives their addresses to operators only.
type peopleScreen struct {
	room   *roomScreen
	status *view.Room
	picked uint16 // an ID, so that the cursor stays on a person when others come and go
}

func (s *roomScreen) showPeople() { s.push(&peopleScreen{room: s}) }

func (*peopleScreen) title() string { return "people" }

// visitors returns those who are in a room and then those who have left, without the bots.
func visitors(room *view.Room) []view.Person {
	return slices.DeleteFunc(slices.Concat(room.People, room.Left), func(p view.Person) bool { return p.Bot })
}

func (s *peopleScreen) refresh() bool {
	before := s.status
	s.status = s.room.status
	if s.picked == 0 {
		s.picked = step(visitors(s.status), 0, 1)
	}
	return s.status != before
}

func (s *peopleScreen) actions() []action {
	listed := visitors(s.room.status)
	if len(listed) == 0 {
		return nil
	}
	moves := s.room.moves("pick", func(by int) { s.picked = step(listed, s.picked, by) })
	if p, present := withID(s.room.status.People, s.picked); present {
		return append(moves, s.room.personActions(p)...)
	}
	if p, left := withID(s.room.status.Left, s.picked); left {
		return slices.Concat(moves, []action{on(keyBan, "ban", func() { s.room.askBan(p) })},
			s.room.refuse(plain.Text(p.Name)+" has left, and can only be banned.", personKeys...))
	}
	return moves
}

func (s *peopleScreen) view(width, height int) []string {
	var rows [][]string
	status, chosen := s.room.status, 0
	for i, p := range visitors(status) {
		marks, address := describe.Marks(p), draw.Quiet("hidden")
		if _, left := withID(status.Left, p.ID); left {
			marks = draw.Quiet("has left")
		} else if !p.Watching {
			marks = strings.TrimSpace("playing " + marks)
		}
		if p.Address.IsValid() && !s.room.hidden {
			address = p.Address.String()
		}
		if p.ID == s.picked {
			chosen = i
		}
		name := choice(plain.Text(p.Name), p.ID == s.picked)
		if p.OwnAlias() != "" {
			name += draw.Quiet(" (" + plain.Text(p.Alias) + ")")
		}
		rows = append(rows, []string{name, marks, address, plain.List(status.Neighbours(p))})
	}
	columns := []draw.Column{
		{Heading: "  NAME", Width: draw.Widest(rows, 0, 18, width/2)}, {Width: draw.Widest(rows, 1, 8, width)},
		{Heading: "ADDRESS", Width: draw.Widest(rows, 2, len("ADDRESS"), width)}, {Heading: "SAME ADDRESS"},
	}
	columns[3].Width = max(width-draw.FrameWidth-draw.TableWidth(columns), 1)
	return listPanel("People", "", "Nobody is here.", columns, rows, chosen, width, height)
}

func listPanel(title, note, empty string, columns []draw.Column, rows [][]string, chosen, width, height int) []string {
	innerWidth, innerHeight := width-draw.FrameWidth, height-draw.FrameHeight
	lines := draw.Table(columns, draw.Scroll(rows, chosen, innerHeight-1), innerWidth)
	if len(rows) == 0 {
		lines = draw.Middle([]string{draw.Quiet(empty)}, innerWidth, innerHeight)
	}
	return draw.Panel(title, note, lines, width, height)
}

// personActions are what can be done to somebody in the room.
func (s *roomScreen) personActions(p view.Person) []action {
	all := []action{
		on(keyKick, "kick", func() { s.askKick(p.Name) }),
		on(keyBan, "ban", func() { s.askBan(p) }),
	}
	if s.status.Relay != nil {
		return all
	}
	direct := func(k key, does string, a lobby.Action, done string) {
		a.Name = p.Name
		all = append(all, on(k, does, func() { s.do(a, plain.Text(p.Name)+done) }))
	}
	if p.Muted {
		direct(keyMute, "unmute", lobby.Action{Verb: lobby.Unmute}, " can chat again.")
	} else {
		direct(keyMute, "mute[ in the chat]", lobby.Action{Verb: lobby.Mute}, " is muted.")
	}
	if teams := s.status.Teams; !p.Watching && len(teams) > 0 {
		to := teams[(protocol.TeamOf(p.Seat, len(teams))+1)%len(teams)].Name
		direct(keyTeam, "move to "+plain.Text(to), lobby.Action{Verb: lobby.Team, Team: to}, " is now in "+plain.Text(to)+".")
	}
	return append(all, s.refuse("Only a player in a match of teams can change sides.", keyTeam)...)
}

func (s *roomScreen) askKick(name string) {
	reason := reasonRow()
	s.ask("Kick "+plain.Text(name), "kick", func() bool {
		return s.do(lobby.Action{Verb: lobby.Kick, Name: name, Reason: reason.value()}, "Kicked "+plain.Text(name)+".")
	}, reason).note = says("They read any reason, and can come back unless the room is locked.", draw.Quiet)
}

func lengthRow() (r *row, length func() time.Duration) {
	const day = 24 * time.Hour
	r = pick("For", []string{"10 minutes", "1 hour", "1 day", "1 week", "30 days"}, "1 day")
	return r, func() time.Duration {
		return []time.Duration{10 * time.Minute, time.Hour, day, 7 * day, 30 * day}[r.chosen]
	}
}

func (s *roomScreen) askBan(p view.Person) {
	lasts, length := lengthRow()
	from := pick("From", []string{"this room", "the server"}, "")
	rows := []*row{lasts}
	if s.actor.Operator {
		rows = append(rows, from)
	}
	reason := reasonRow()
	s.ask("Ban "+plain.Text(p.Name), "ban", func() bool {
		verb := []lobby.Verb{lobby.Ban, lobby.BanEverywhere}[from.chosen]
		return s.do(lobby.Action{Verb: verb, Name: p.Name, For: length(), Reason: reason.value()},
			"Banned "+plain.Text(p.Name)+" from "+from.value()+" for "+lasts.value()+".")
	}, append(rows, reason)...).note = func(width int) []string { return s.banNote(p, width) }
}

// banNote says whom else a ban of p would touch.
func (s *roomScreen) banNote(p view.Person, width int) []string {
	if latest, listed := withID(visitors(s.status), p.ID); listed {
		p = latest
	}
	address, neighbours := "their address", s.status.Neighbours(p)
	if p.Address.IsValid() && !s.hidden {
		address = p.Address.String()
	}
	if len(neighbours) == 0 {
		return draw.Paragraph("This keeps out everybody who comes from "+address+".", draw.Quiet, width)
	}
	return draw.Paragraph("! Others share "+address+": "+plain.List(neighbours)+
		". They stay for now, but nobody new can join from there.", draw.Warn, width)
}
