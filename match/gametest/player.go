package gametest

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"time"

	"sallyport/match"
	"sallyport/match/client"
	"sallyport/protocol"
)

// A player is a real client, at the end of a link that is slow and now and then stalls.
type player struct {
	match.Member
	client   *client.Client
	up, down link
	isBot    bool

	// What they had when they left.
	score       match.Score
	matchNumber int
}

// newPlayer returns one of the mode's bots, who play well enough to reach all of its rules, or else a masher.
func (r *run) newPlayer() *player {
	random := rand.New(rand.NewPCG(r.random.Uint64(), 2))
	p := &player{up: link{random: random}, down: link{random: random}}
	p.Name, p.To = "tester", &p.down
	binary.LittleEndian.PutUint64(p.Token[:], random.Uint64())
	mind := struct{ client.Game }{&masher{random: random, run: r}}
	p.client = client.New(protocol.Hello{}, &mind, p.up.Send)
	if bot := r.match.Settings().Mode.Bot; bot != nil && random.IntN(2) == 0 {
		mind.Game, p.isBot = bot(match.Normal, random.Uint64(), &p.client.Scores), true
	}
	return p
}

func (p *player) pull(m *match.Match, tick int) {
	for _, msg := range p.up.arrived(tick) {
		var input protocol.Input
		if input.Decode(msg) != nil { // another kind of message
			continue
		}
		if refusal := m.Input(&p.Member, &input); refusal != nil {
			fail("the game refuses a command of %s: %s", p.kind(), refusal.Text)
		}
	}
}

func (p *player) advance(tick int) {
	now := time.Duration(tick) * protocol.TickDuration
	for _, msg := range p.down.arrived(tick) {
		if len(msg) > protocol.MaxServerMessage {
			fail("a message of type %d has %d bytes, which no client takes", protocol.TypeOf(msg), len(msg))
		}
		if err := p.client.Receive(now, msg); err != nil {
			fail("%s cannot read what it is sent: %w", p.kind(), err)
		}
	}
	p.client.Advance(now)
}

func (p *player) kind() string {
	if p.isBot {
		return "its own bot"
	}
	return "a player"
}

// A link carries messages one way, in order.
type link struct {
	random  *rand.Rand
	now     int
	waiting []packet
}

type packet struct {
	due int
	msg []byte
}

func (l *link) Send(msg []byte) {
	const lossOneIn, longestStall = 150, 45
	due := l.now + 2 + l.random.IntN(3)
	if l.random.IntN(lossOneIn) == 0 {
		due += l.random.IntN(longestStall)
	}
	l.waiting = append(l.waiting, packet{due, slices.Clone(msg)})
}

func (l *link) arrived(now int) (messages [][]byte) {
	for l.now = now; len(l.waiting) > 0 && l.waiting[0].due <= now; l.waiting = l.waiting[1:] {
		messages = append(messages, l.waiting[0].msg)
	}
	return messages
}

// A masher knows nothing of the game. It changes a byte of its command now and then, to anything that the game takes.
type masher struct {
	random  *rand.Rand
	run     *run
	command protocol.Command
}

func (*masher) Start(*protocol.Welcome) error     { return nil }
func (*masher) Snapshot(*protocol.Snapshot) error { return nil }
func (*masher) Event(protocol.Tick, []byte) error { return nil }

func (m *masher) Command(uint32, protocol.Moment) protocol.Command {
	changed := m.command
	telling := []byte{0, 1, 2, 127, 128, 255, 1 << m.random.IntN(8), byte(m.random.Uint32())}
	changed[m.random.IntN(len(changed))] = telling[m.random.IntN(len(telling))]
	if m.random.IntN(2) == 0 && m.run.game.Check(changed) == nil {
		m.command = changed
	}
	return m.command
}
