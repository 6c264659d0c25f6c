package play

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

const (
	// So many messages are kept, to be read again while typing. Each shows by itself for a while.
	maxChatKept, chatShowTime = 30, 12 * time.Second
	// chatRows is the most that chat takes of the view, unless the player is typing.
	chatRows = 4
)

// A chat is what people have said, and whom the player does not want to read.
type chat struct {
	said      []message
	hiddenAll bool
	hidden    map[uint16]bool // by ID
}

type message struct {
	from  uint16
	name  span
	text  string
	until time.Duration
}

// canChat reports whether the room has chat, and the player wants it.
func (s *session) canChat() bool { return s.visit.isOn("chat") && !s.chat.hiddenAll && !s.replaying() }

func (s *session) startChatting() {
	s.startTyping(field{
		prompt: "Say:", maxLength: protocol.MaxChat, maxBytes: protocol.MaxChat,
		submit: func(text string) { s.visit.control(protocol.ActionChat, text) },
	})
}

func (s *session) addChat() {
	c := s.visit.client
	m := message{c.Chat.From, quiet(nameToShow(string(c.Chat.Name))), safe(c.Chat.Text), s.now() + chatShowTime}
	for _, p := range c.People.Rows {
		if p.ID == m.from && p.Seat != protocol.NoSeat {
			m.name = span{s.scene.Names[p.Seat], s.scene.Color(p.Seat)}
		}
	}
	s.chat.said = append(s.chat.said[max(len(s.chat.said)-maxChatKept+1, 0):], m)
}

// drawChat writes the newest message in row bottom, and older ones above it.
func (s *session) drawChat(bottom, rows int) {
	if !s.canChat() {
		return
	}
	for _, m := range slices.Backward(s.chat.said) {
		if s.chat.hidden[m.from] || m.until < s.scene.Now && s.field == nil {
			continue
		}
		for _, l := range slices.Backward(m.lines(&s.canvas)) {
			if rows--; rows < 0 {
				return
			}
			l.draw(&s.canvas, 0, bottom)
			bottom--
		}
	}
}

// lines indents all but the first, so that no message can pass for the start of another.
func (m message) lines(c *canvas.Canvas) (lines []line) {
	name := span{" " + canvas.Shorten(m.name.text, c.Width/3) + ": ", m.name.ink}
	for row := range strings.SplitSeq(ansi.Wrap(m.text, c.Width-canvas.Width(name.text)-1, ""), "\n") {
		lines = append(lines, line{name, normal(row + " ")})
		name.text = padded("", canvas.Width(name.text))
	}
	return lines
}
