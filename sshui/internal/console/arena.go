package console

import (
	"fmt"
	"slices"

	"sallyport/arenas"
	"sallyport/lobby"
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
}

func newArenaScreen(room *roomScreen) *arenaScreen {
	offered := room.arenasFor(room.status)
	return &arenaScreen{room: room, offered: offered, chosen: max(slices.Index(offered, room.arenaOf(room.status)), 0)}
}

func (*arenaScreen) title() string { return "arena" }

func (s *arenaScreen) actions() []action {
	return append(
		s.room.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.offered)) }),
		on("enter", "start again on it, with no scores", func() {
			name := s.offered[s.chosen].Name
			s.room.do(lobby.Action{Verb: lobby.Restart, Arg: name}, "Started again on "+plain.Text(name)+".")
			s.room.leave(s)
		}))
}

func (s *arenaScreen) refresh() bool {
	before := s.inPlay
	s.inPlay = s.room.status.Arena
	return s.inPlay != before
}

func (s *arenaScreen) view(width, height int) []string {
	const listWidth = 28
	var lines []string
	for i, a := range s.offered {
		note := ""
		if a.Name == s.inPlay {
			note = draw.Quiet("in play")
		}
		lines = append(lines, draw.Spread(choice(plain.Text(a.Name), i == s.chosen), note, listWidth-draw.FrameWidth))
	}
	list := draw.Panel("Arenas", "", draw.Scroll(lines, s.chosen, height-draw.FrameHeight), listWidth, height)
	return draw.Beside(list, arenaPanel(s.offered[s.chosen], width-listWidth, height))
}

// arenasFor returns the arenas of a room's mode. A room on another node may have a mode that this one lacks, and is
// then offered its own arena alone.
func (c *console) arenasFor(room *lobby.Status) []*arenas.Arena {
	for _, mode := range c.lobby.Modes() {
		if mode.Name == room.Mode {
			return mode.Arenas
		}
	}
	return []*arenas.Arena{unknownArena(room.Arena)}
}

// arenaOf returns the arena in play, which on another node may be one that this one lacks.
func (c *console) arenaOf(room *lobby.Status) *arenas.Arena {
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

func arenaPanel(a *arenas.Arena, width, height int) []string {
	note := fmt.Sprintf("%s, up to %d players", describe.Size(a), a.Players)
	return newPlan(a, note, width, height).panel
}
