package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// arenaScreen picks the arena on which a room starts again.
type arenaScreen struct {
	room    *roomScreen
	offered []*arenas.Arena
	chosen  int
	inPlay  string
	votes   map[string]int
}

func newArenaScreen(room *roomScreen) *arenaScreen {
	offered := room.arenasFor(room.status)
	return &arenaScreen{room: room, offered: offered, chosen: max(slices.Index(offered, room.arenaOf(room.status)), 0)}
}

func (*arenaScreen) title() string { return "arena" }

func (s *arenaScreen) actions() []action {
	return append(
		s.room.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.offered)) }),
		on(keyEnter, s.start(), func() {
			name := s.offered[s.chosen].Name
			s.room.do(lobby.Action{Verb: lobby.Restart, Arena: name}, "Started again on "+plain.Text(name)+".")
			s.room.leave(s)
		}))
}

func (s *arenaScreen) start() string {
	switch status := s.room.status; {
	case status.Over:
		return "play it next, whatever the votes"
	case status.Gathering:
		return "gather on it"
	}
	return "start again on it, with no scores"
}

func (s *arenaScreen) refresh() bool {
	before, votes := s.inPlay, s.votes
	s.inPlay, s.votes = s.room.status.Arena, s.room.status.Votes()
	return s.inPlay != before || !maps.Equal(votes, s.votes)
}

func (s *arenaScreen) view(width, height int) []string {
	const listWidth = 28
	var lines []string
	for i, a := range s.offered {
		note := ""
		if votes := s.votes[a.Name]; votes > 0 {
			note = draw.Good(describe.Counted(votes, "vote"))
		} else if a.Name == s.inPlay {
			note = draw.Quiet("in play")
		}
		lines = append(lines, draw.Spread(choice(plain.Text(a.Name), i == s.chosen), note, listWidth-draw.FrameWidth))
	}
	list := draw.Panel("Arenas", "", draw.Scroll(lines, s.chosen, height-draw.FrameHeight), listWidth, height)
	return draw.Beside(list, s.room.arenaPanel(s.room.status.Mode, s.offered[s.chosen], width-listWidth, height))
}

// arenaFor returns the first of a mode's arenas that is meant for so many players, or else its largest. With no number,
// the room may fill all its seats.
func arenaFor(mode *match.Mode, players int) *arenas.Arena {
	players = cmp.Or(players, protocol.MaxSeats)
	return slices.MaxFunc(mode.Arenas, func(a, b *arenas.Arena) int {
		return min(a.Players, players) - min(b.Players, players)
	})
}

// arenasFor returns the arenas of a room's mode. A room on another node may have a mode that this one lacks, and is
// then offered its own arena alone.
func (c *console) arenasFor(room *view.Room) []*arenas.Arena {
	if offered := c.backend.Runner.Mode(room.Mode).Arenas; offered != nil {
		return offered
	}
	return []*arenas.Arena{unknownArena(room.Arena)}
}

// arenaOf returns the arena in play, which on another node may be one that this one lacks.
func (c *console) arenaOf(room *view.Room) *arenas.Arena {
	for _, arena := range c.arenasFor(room) {
		if arena.Name == room.Arena {
			return arena
		}
	}
	return unknownArena(room.Arena)
}

// unknownArena stands for one of which only the name is known. It is drawn as an empty floor.
func unknownArena(name string) *arenas.Arena {
	return &arenas.Arena{Name: name, Width: 1, Height: 1, Cells: []arenas.Cell{arenas.Floor}}
}

func (c *console) arenaPanel(mode string, a *arenas.Arena, width, height int) []string {
	sketch := c.preview(c.backend.Runner.Mode(mode), a)
	p := newPlan(sketch.Ground, fmt.Sprintf("%s, up to %d players", describe.Size(a), a.Players), width, height)
	return p.with(p.figures(sketch.Marks, 0))
}

// preview returns an arena as a match would begin on it. Only the game knows that, as it may add walls of its own.
func (c *console) preview(mode match.Mode, a *arenas.Arena) *lobby.Sketch {
	const players = 2 // the fewest that make a match
	if !slices.Contains(mode.Arenas, a) {
		return &lobby.Sketch{Ground: a}
	}
	if c.previews[a] == nil {
		game := mode.Start(match.Params{Arena: a, Goal: 1, Rules: mode.Rules})
		for seat := range protocol.Seat(players) {
			game.Join(seat, match.Score{})
		}
		person := func(m match.Mark) bool {
			return m.Kind == match.MarkPlayer || m.Kind == match.MarkToken || m.Kind == match.MarkFallen
		}
		c.previews[a] = &lobby.Sketch{
			Ground: cmp.Or(game.Ground(), a), Marks: slices.DeleteFunc(game.AppendMarks(nil), person),
		}
	}
	return c.previews[a]
}
