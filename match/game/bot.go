package game

import (
	"math/rand/v2"
	"slices"

	"sallyport/match"
	"sallyport/match/client"
	"sallyport/protocol"
)

// A View is what a bot knows: no more than a player in its seat is told. Each bot has its own.
type View struct {
	Seat         Seat
	Setup, State []byte        // to be read with wire.NewReader
	Tick         protocol.Tick // the tick of State
	Skill        match.Skill
	Random       *rand.Rand // for whatever the bot leaves to chance
	Memory       any        // whatever think left in it; nil at the start of a match
}

// Bot returns what goes into Mode.Bot, for bots whose every command comes from think.
func Bot(think func(*View) Command) func(match.Skill, uint64, *protocol.Scores) client.Game {
	return func(skill match.Skill, seed uint64, _ *protocol.Scores) client.Game {
		return &bot{View{Skill: skill, Random: rand.New(rand.NewPCG(seed, 0))}, think}
	}
}

type bot struct {
	view  View
	think func(*View) Command
}

func (b *bot) Start(welcome *protocol.Welcome) error {
	b.view.Seat, b.view.Setup, b.view.Memory = welcome.Seat, slices.Clone(welcome.Setup), nil
	return nil
}

func (b *bot) Snapshot(snapshot *protocol.Snapshot) error {
	b.view.Tick, b.view.State = snapshot.Tick, append(b.view.State[:0], snapshot.State...)
	return nil
}

func (*bot) Event(protocol.Tick, []byte) error { return nil }

func (b *bot) Command(uint32, protocol.Moment) Command { return b.think(&b.view) }
