package console

import (
	"errors"
	"slices"

	"sallyport/lobby"
	"sallyport/sshui/internal/draw"
)

func (c *console) copy(what, text string) {
	c.painter.Copy(text)
	c.tell("Copied the " + what + ", if your terminal allows it.")
}

// inviteScreen shows a room's invite link to a phone's camera.
type inviteScreen struct {
	*console
	link     string
	inverted bool
}

func (*inviteScreen) title() string { return "invite" }

func (*inviteScreen) refresh() bool { return false }

func (s *inviteScreen) actions() []action {
	return []action{
		on(keyCopy, "copy", func() { s.copy("invite link", s.link) }),
		on(keyInvert, "invert[, for a light terminal]", func() { s.inverted = !s.inverted }),
	}
}

func (s *inviteScreen) view(width, height int) []string {
	if s.hidden {
		return draw.Middle([]string{draw.Quiet(hiddenLink)}, width, height)
	}
	link := draw.Paragraph(s.link, draw.Link, width)
	code := draw.QR(s.link, width, height-len(link), s.inverted)
	if code == nil {
		code = draw.Paragraph("The QR code needs a larger window.", draw.Warn, width)
	}
	return draw.Middle(append(code, link...), width, height)
}

// secretScreen shows what controls a room. It has no frame, so that a link on two lines can still be selected.
type secretScreen struct {
	room    *roomScreen
	secrets // empty until they are known
}

type secrets struct{ link, token string }

func secretsOf(attending *lobby.Console) (secrets, error) {
	token := attending.HostToken()
	if token == "" {
		return secrets{}, errors.New("the room's node does not answer")
	}
	return secrets{attending.HostLink(), token}, nil
}

func (s *roomScreen) showSecrets() {
	s.secrets.forget()
	s.push(&secretScreen{room: s})
}

func (*secretScreen) title() string { return "host link" }

func (s *secretScreen) refresh() bool {
	before := s.secrets
	s.secrets, _ = s.room.secrets.latest()
	return s.secrets != before
}

func (s *secretScreen) actions() []action {
	if s.token == "" {
		return nil
	}
	return []action{
		on(keyCopy, "copy", func() { s.room.copy("host link", s.link) }),
		on(keyReset, "reset[ the token]", func() {
			s.room.confirm("New host token", "Replace the host token? The old link stops working, and whoever "+
				"claimed the room with it loses the room.", func() {
				s.room.do(lobby.Action{Verb: lobby.Rekey}, "The room has a new host token.")
				s.room.secrets.forget()
			})
		}),
	}
}

func (s *secretScreen) view(width, height int) []string {
	if s.token == "" {
		return draw.Middle([]string{draw.Quiet(asking)}, width, height)
	}
	if s.room.hidden {
		return draw.Middle([]string{draw.Quiet(hiddenLink)}, width, height)
	}
	return draw.Centre(slices.Concat(
		draw.Paragraph("Keep these to yourself: they control the room.", draw.Warn, width),
		[]string{"", "To host from a browser, open"},
		draw.Paragraph(s.link, draw.Link, width),
		[]string{""},
		draw.Wrap("To get back without a key, run "+s.room.backend.SSH+", press C and paste", width),
		[]string{draw.Link(s.token)},
	), width, height)
}
