package console

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// peopleScreen lists who is in a room, and who has just left. The lobby gives their addresses to operators only.
type peopleScreen struct {
	room   *roomScreen
	people []lobby.Visitor
	known  bool
	picked string // a name, so that the cursor stays on a person when others come and go
}

func (s *roomScreen) showPeople() {
	s.people.forget()
	s.push(&peopleScreen{room: s})
}

func (*peopleScreen) title() string { return "people" }

func (s *peopleScreen) refresh() bool {
	before, knew := s.people, s.known
	s.people, s.known = s.room.people.latest()
	if len(before) == 0 && len(s.people) > 0 {
		s.picked = s.people[0].Name
	}
	return s.known != knew || !reflect.DeepEqual(before, s.people)
}

func (s *peopleScreen) actions() []action {
	if len(s.people) == 0 {
		return nil
	}
	listed := mapped(s.people, func(v lobby.Visitor) string { return v.Name })
	moves := s.room.moves("pick", func(by int) { s.picked = step(listed, s.picked, by) })
	switch i := slices.Index(listed, s.picked); {
	case i < 0:
		return moves
	case s.people[i].Left:
		return slices.Concat(moves, []action{on(keyBan, "ban", func() { s.room.askBan(s.picked) })},
			s.room.refuse(plain.Text(s.picked)+" has left, and can only be banned.", personKeys...))
	default:
		return append(moves, s.room.personActions(s.picked, s.people[i].Muted)...)
	}
}

func (s *peopleScreen) view(width, height int) []string {
	var rows [][]string
	chosen := 0
	for i, v := range s.people {
		marks, address := describe.Watcher(v.Line, v.Muted), draw.Quiet("hidden")
		if v.Left {
			marks = draw.Quiet("has left")
		} else if !v.Watching {
			p, _ := s.room.player(v.Name)
			marks = strings.TrimSpace("playing " + describe.Marks(lobby.Player{Team: p.Team, Muted: v.Muted}))
		}
		if v.Address.IsValid() && !s.room.hidden {
			address = v.Address.String()
		}
		if v.Name == s.picked {
			chosen = i
		}
		name := choice(plain.Text(v.Name), v.Name == s.picked)
		if v.Alias != "" {
			name += draw.Quiet(" (" + plain.Text(v.Alias) + ")")
		}
		rows = append(rows, []string{name, marks, address, plain.List(v.Neighbours)})
	}
	empty := "Nobody is here."
	if !s.known {
		empty = asking
	}
	columns := []draw.Column{
		{Heading: "  NAME", Width: draw.Widest(rows, 0, 18, width/2)}, {Width: draw.Widest(rows, 1, 8, width)},
		{Heading: "ADDRESS", Width: draw.Widest(rows, 2, len("ADDRESS"), width)}, {Heading: "SAME ADDRESS"},
	}
	columns[3].Width = max(width-draw.FrameWidth-draw.TableWidth(columns), 1)
	return listPanel("People", "", empty, columns, rows, chosen, width, height)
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
func (s *roomScreen) personActions(name string, muted bool) []action {
	all := []action{
		on(keyKick, "kick", func() { s.askKick(name) }),
		on(keyBan, "ban", func() { s.askBan(name) }),
	}
	if s.status.Relay != nil {
		return all
	}
	direct := func(k key, does string, verb lobby.Verb, arg, done string) {
		all = append(all, on(k, does, func() { s.do(lobby.Action{Verb: verb, Arg: arg}, plain.Text(name)+done) }))
	}
	if muted {
		direct(keyMute, "unmute", lobby.Unmute, name, " can chat again.")
	} else {
		direct(keyMute, "mute[ in the chat]", lobby.Mute, name, " is muted.")
	}
	if p, seated := s.player(name); seated && len(s.status.Teams) > 0 {
		teams := s.status.Teams
		to := teams[(protocol.TeamOf(protocol.Seat(p.Seat), len(teams))+1)%len(teams)].Name
		direct(keyTeam, "move to "+plain.Text(to), lobby.Team, name+" "+to, " is now in "+plain.Text(to)+".")
	}
	return append(all, s.refuse("Only a player in a match of teams can change sides.", keyTeam)...)
}

func (s *roomScreen) askKick(name string) {
	reason := reasonRow()
	s.ask("Kick "+plain.Text(name), "kick", func() bool {
		return s.do(lobby.Action{Verb: lobby.Kick, Arg: name, Reason: reason.value()}, "Kicked "+plain.Text(name)+".")
	}, reason).note = says("They read any reason, and can come back unless the room is locked.", draw.Quiet)
}

func lengthRow() (r *row, length func() time.Duration) {
	const day = 24 * time.Hour
	r = pick("For", []string{"10 minutes", "1 hour", "1 day", "1 week", "30 days"}, "1 day")
	return r, func() time.Duration {
		return []time.Duration{10 * time.Minute, time.Hour, day, 7 * day, 30 * day}[r.chosen]
	}
}

func (s *roomScreen) askBan(name string) {
	people, err := s.room.RecentVisitors(s.actor)
	if s.failed(err) {
		return
	}
	s.people.take(people, nil)
	lasts, length := lengthRow()
	from := pick("From", []string{"this room", "the server"}, "")
	rows := []*row{lasts}
	if s.actor.Operator {
		rows = append(rows, from)
	}
	reason := reasonRow()
	s.ask("Ban "+plain.Text(name), "ban", func() bool {
		verb := []lobby.Verb{lobby.Ban, lobby.BanEverywhere}[from.chosen]
		return s.do(lobby.Action{Verb: verb, Arg: name, For: length(), Reason: reason.value()},
			"Banned "+plain.Text(name)+" from "+from.value()+" for "+lasts.value()+".")
	}, append(rows, reason)...).note = func(width int) []string { return s.banNote(name, width) }
}

// banNote says whom else a ban of name would touch.
func (s *roomScreen) banNote(name string, width int) []string {
	people, _ := s.people.latest() // askBan has had an answer
	i := slices.IndexFunc(people, func(v lobby.Visitor) bool { return v.Name == name })
	if i < 0 {
		return draw.Paragraph(plain.Text(name)+" has left.", draw.Warn, width)
	}
	address := "their address"
	if people[i].Address.IsValid() && !s.hidden {
		address = people[i].Address.String()
	}
	if len(people[i].Neighbours) == 0 {
		return draw.Paragraph("This keeps out everybody who comes from "+address+".", draw.Quiet, width)
	}
	return draw.Paragraph("! Others share "+address+": "+plain.List(people[i].Neighbours)+
		". They stay for now, but nobody new can join from there.", draw.Warn, width)
}
