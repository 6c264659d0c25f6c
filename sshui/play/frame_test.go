package play

import (
	"fmt"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"sallyport/match/client"
	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

// A blankGame draws nothing, which leaves the session's own share of a frame.
type blankGame struct{ Game }

func (blankGame) Draw(*canvas.Canvas, *Scene) {}
func (blankGame) Release()                    {}
func (blankGame) Columns() (_, _ string)      { return "SCORE", "DEATHS" }
func (blankGame) Controls(*Scene) []Control {
	return []Control{{"wasd", "move"}, {"x", "stop"}, {"←→", "turn"}, {"space", "fire"}, {"m", "map"}}
}

// fullRoom returns the owner's session in a room of two teams, with every seat taken.
func fullRoom(width, height int) *session {
	s := &session{screen: &screen{terminal: &rig{width: width, height: height}}}
	s.game = activeGame{Game: blankGame{}, ready: true}
	c := client.New(protocol.Hello{}, &s.game, func([]byte) {})
	s.visit = visit{phase: inRoom, client: c, code: "K7QX2", origin: time.Now()}
	s.invite = "http://play.example/room/K7QX2"
	c.Welcome = protocol.Welcome{Mode: []byte("teams"), Arena: []byte("bazaar"), Features: ^protocol.FeatureReplay}
	c.Owner.HostToken, c.Room.Arena = []byte("token"), c.Welcome.Arena
	c.Settings.Rows = []protocol.Setting{{Name: "chat", Value: "on"}}
	c.Scores = protocol.Scores{Seconds: 300, Count: protocol.MaxSeats, Winner: protocol.NoSeat}
	c.People = protocol.People{You: 1, Teams: []protocol.Team{{Name: "red"}, {Name: "blue"}}, Awaited: protocol.MaxSeats}
	for i, seat := range []protocol.Seat{0, 2, 4, 6, 1, 3, 5, 7} {
		name := fmt.Sprint("Олена ", seat)
		c.Scores.Rows[i] = protocol.ScoreRow{Seat: seat, Name: []byte(name)}
		c.People.Rows = append(c.People.Rows, protocol.Person{ID: uint16(seat) + 1, Seat: seat, Name: name})
		c.Standings.Rows = append(c.Standings.Rows, protocol.Standing{Name: name})
	}
	s.updateNames()
	return s
}

var scenes = []struct {
	name    string
	arrange func(*session)
}{
	{"playing", func(*session) {}},
	{"scores", func(s *session) { s.open(scoreboardOverlay) }},
	{"help", func(s *session) { s.open(helpOverlay) }},
	{"menu", func(s *session) { s.open(menuOverlay) }},
	{"result", func(s *session) { s.visit.client.Scores.Over = true }},
	{"warm-up", func(s *session) { s.visit.client.People.Waiting, s.overlay = true, scoreboardOverlay }},
	{"chat", func(s *session) {
		s.visit.client.Chat = protocol.Chat{From: 2, Text: []byte("well played")}
		s.addChat()
		s.startChatting()
		s.handle(uv.PasteEvent{Content: "thanks"})
	}},
}

// BenchmarkFrame draws what the session lays over a game, at 80 x 24.
func BenchmarkFrame(b *testing.B) {
	for _, scene := range scenes {
		b.Run(scene.name, func(b *testing.B) {
			s := fullRoom(80, 24)
			scene.arrange(s)
			b.ReportAllocs()
			for b.Loop() {
				s.draw()
			}
		})
	}
}
