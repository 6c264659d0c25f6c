package game

import (
	"slices"

	"sallyport/match"
	"sallyport/match/client"
	"sallyport/protocol"
)

// A View is what a bot knows: no more than a player in its seat is told.
type View struct {
	Seat         Seat
	Setup, State []byte
	Skill        match.Skill
}

// Bot returns what goes into Mode.Bot, for bots whose every command comes from think.
func Bot(think func(View) Command) func(match.Skill, uint64, *protocol.Scores) client.Game {
	return func(skill match.Skill, _ uint64, _ *protocol.Scores) client.Game {
		return &bot{View{Skill: skill}, think}
	}
}

type bot struct {
	view  View
	think func(View) Command
}

func (b *bot) Start(welcome *protocol.Welcome) error {
	b.view.Seat, b.view.Setup = welcome.Seat, slices.Clone(welcome.Setup)
	return nil
}

func (b *bot) Snapshot(snapshot *protocol.Snapshot) error {
	b.view.State = append(b.view.State[:0], snapshot.State...)
	return nil
}

func (*bot) Event(protocol.Tick, []byte) error { return nil }

func (b *bot) Command(uint32, protocol.Moment) Command { return b.think(b.view) }
